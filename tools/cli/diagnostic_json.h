// Diagnostics for other programs to read. docs/commands.md gives the fields.
#pragma once

#include <string>
#include <string_view>

#include "ccscript/diagnostic.h"
#include "ccscript/library.h"

namespace ccs::tools {

// One JSON object on one line, with its newline.
std::string to_json(const Diagnostic& diagnostic);
std::string to_json(LogLevel level, std::string_view message);

}  // namespace ccs::tools
