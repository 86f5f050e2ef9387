// Finds the imports that would stop the game from starting, or a room from loading.
#pragma once

#include <span>

#include "ags/project/build_plan.h"
#include "ccscript/script.h"

namespace ccs::project {

// Warns once of each name that a script uses and that nothing defines. `scripts` has an entry for
// each of the plan's units, which is empty for one that failed.
Diagnostics check_imports(const BuildPlan& plan, std::span<const std::optional<Script>> scripts);

// Where the script, which was made from `source`, first uses the import with this index.
Place place_of_use(const Script& script, const SourceFile& source, std::size_t import);

}  // namespace ccs::project
