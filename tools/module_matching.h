// Matches the modules of a save with those of `ccs run`. A module is named by its path, but it is
// still the same when that is spelt differently, in another folder, or once it is compiled.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ccscript/diagnostic.h"

namespace ccs::tools {

using Renames = std::map<std::string, std::string>;

// Gives the user's renames, and one more for each module that has another path now. Fails if it is
// not certain which module's state is which.
Result<Renames> rename_moved_modules(const std::vector<std::string>& saved,
                                     std::vector<std::string> linked, Renames renames);

}  // namespace ccs::tools
