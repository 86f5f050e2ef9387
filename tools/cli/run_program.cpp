#include "support/os/process.h"
#include "tools/cli/command.h"

namespace ccs::tools {

int run_program(const CommandInfo& program, std::span<const CommandInfo> commands, int argc,
                const char* const* argv) {
  return run_arguments(program, commands, program_arguments(argc, argv), nullptr);
}

}  // namespace ccs::tools
