// Stands in for command_line.cpp when the build links a command a second time. The program then
// writes its man page and completions into the current folder, and so needs no flag for that.
#include "tools/cli/describe/description.h"

namespace ccs::tools {
namespace {

int write_files(const Description& program) {
  Console console;
  try {
    console.write(program.name + ".1", man_page(program));
    console.write(program.name + ".bash", bash_completion(program));
    console.write(program.name + ".zsh", zsh_completion(program));
    console.write(program.name + ".fish", fish_completion(program));
  } catch (const Failure& failure) {
    console.report(failure.diagnostics);
    return static_cast<int>(failure.status);
  }
  return 0;
}

}  // namespace

int run_program(const CommandInfo& program, int /*argc*/, const char* const* /*argv*/) {
  return write_files(describe(program));
}

int run_program(const char* name, const char* summary, std::span<const CommandInfo> commands,
                int /*argc*/, const char* const* /*argv*/) {
  return write_files(describe({name, summary, nullptr}, commands));
}

}  // namespace ccs::tools
