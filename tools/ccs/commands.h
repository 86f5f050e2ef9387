// The commands of `ccs`, each defined in a file of its own. main.cpp lists them.
#pragma once

#include "tools/cli/command.h"

namespace ccs::tools {

extern const CommandInfo kRunCommand;
extern const CommandInfo kTestCommand;
extern const CommandInfo kHostCommand;
extern const CommandInfo kDebugCommand;
extern const CommandInfo kCompileCommand;
extern const CommandInfo kBuildCommand;
extern const CommandInfo kPackCommand;
extern const CommandInfo kFmtCommand;
extern const CommandInfo kDocCommand;
extern const CommandInfo kCheckCommand;
extern const CommandInfo kLspCommand;
extern const CommandInfo kPlayCommand;
extern const CommandInfo kLinkCommand;
extern const CommandInfo kDisasmCommand;
extern const CommandInfo kInspectCommand;
extern const CommandInfo kUnpackCommand;
extern const CommandInfo kReplCommand;
extern const CommandInfo kPackagesCommand;
extern const CommandInfo kExportCommand;

}  // namespace ccs::tools
