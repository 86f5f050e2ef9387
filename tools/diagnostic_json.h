// Diagnostics for other programs to read. docs/commands.md gives the fields.
#pragma once

#include <string>

#include "ccscript/diagnostic.h"

namespace ccs::tools {

// One JSON object on one line, with its newline.
std::string to_json(const Diagnostic& diagnostic);

}  // namespace ccs::tools
