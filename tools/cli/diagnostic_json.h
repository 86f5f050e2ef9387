// Diagnostics for other programs to read. docs/commands.md gives the fields.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "ccscript/diagnostic.h"
#include "ccscript/library.h"

namespace ccs::tools {

// One JSON object on one line, with its newline.
std::string to_json(const Diagnostic& diagnostic);
std::string to_json(LogLevel level, std::string_view message);
std::string to_json(std::initializer_list<std::pair<const char*, std::string_view>> fields);

}  // namespace ccs::tools
