// Decides which functions AGS's engine must find, and in which stub.
#pragma once

#include <span>
#include <vector>

#include "ags/bundle/bundle.h"
#include "ags/project/build_plan.h"

namespace ccs::project {

// The objects for AGS's engine, and the list of its modules. `game` has its imports and
// its package. Throws an Error.
std::vector<GameFile> make_stubs(const BuildPlan& plan, std::span<const Script> scripts,
                                 const bundle::Bundle& game, const BuildOptions& options);

}  // namespace ccs::project
