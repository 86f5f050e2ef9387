// Tells a script whose tag is lost, to a slip or a merge conflict, from a plain source file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ccscript/diagnostic.h"

namespace ccs::framework {

// For a text in which find_metadata() finds no tag. The error points at what only an entry would
// have: something like a tag, or else the definition of a phase.
std::optional<Diagnostic> find_lost_tag(const std::string& path, std::string_view text);

}  // namespace ccs::framework
