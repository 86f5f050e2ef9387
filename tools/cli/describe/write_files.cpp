// Stands in for tools/cli/run_program.cpp when the build links a command a second time. The
// program then writes its man page and completions into the current folder, and so needs no flag
// for that.
#include "tools/cli/describe/description.h"

namespace ccs::tools {
namespace {

int write_files(const CLI::App& program) {
  Console console;
  try {
    console.write(program.get_name() + ".1", man_page(program));
    console.write(program.get_name() + ".bash", bash_completion(program));
    console.write(program.get_name() + ".zsh", zsh_completion(program));
    console.write(program.get_name() + ".fish", fish_completion(program));
  } catch (const Failure& failure) {
    console.report(failure.diagnostics);
    return static_cast<int>(failure.status);
  }
  return 0;
}

}  // namespace

int run_program(const CommandInfo& program, std::span<const CommandInfo> commands, int /*argc*/,
                const char* const* /*argv*/) {
  return write_files(*Description(program, commands).app);
}

}  // namespace ccs::tools
