// Matches the modules of a save with those of `ccs run`. A module is named by its path, but it is
// still the same when that is spelt differently, in another folder, or once it is compiled.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ccscript/diagnostic.h"
#include "ccscript/saves.h"

namespace ccs::tools {

using Renames = std::map<std::string, std::string>;

// Relative paths depend on the folder of the run. If only its folders tell a save's modules apart,
// this gives a text that names it, to put at the end of the host's bytes. Else it is empty.
std::string note_of_folder(const std::vector<std::string>& modules);

// Gives the user's renames, and one more for each module that has another path now. Fails if it is
// not certain which module's state is which.
Result<Renames> rename_moved_modules(const SaveSummary& save, std::vector<std::string> linked,
                                     Renames renames);

}  // namespace ccs::tools
