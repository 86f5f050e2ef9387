// The settings list each rename as it was made. A restore needs the name that things have today.
#pragma once

#include <map>
#include <span>
#include <string>

#include "ccscript/script.h"

namespace ccs::project {

// Follows each name through later renames. Throws Error for one that ends at a name which the
// scripts lack, as players would lose that value.
std::map<std::string, std::string> resolve_renames(
    const std::map<std::string, std::string>& renames, std::span<const Script> scripts);

}  // namespace ccs::project
