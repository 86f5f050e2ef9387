#include <array>

#include "tools/ccs/commands.h"

int main(int argc, char** argv) {
  using namespace ccs::tools;
  const std::array commands = {
      kRunCommand,     kTestCommand,   kHostCommand,     kReplCommand,   kDebugCommand,
      kCompileCommand, kBuildCommand,  kCheckCommand,    kLspCommand,    kPlayCommand,
      kPackCommand,    kFmtCommand,    kDocCommand,      kLinkCommand,   kDisasmCommand,
      kInspectCommand, kUnpackCommand, kPackagesCommand, kExportCommand,
  };
  return run_program({"ccs", "Compiles, links and runs AGS Script.", nullptr}, commands, argc,
                     argv);
}
