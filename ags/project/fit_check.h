// Finds what would keep a build's objects from running in a game that the Editor has packed.
#pragma once

#include <span>

#include "ags/project/build_plan.h"
#include "ccscript/script.h"

namespace ccs::project {

// `options` has a packed game. `scripts` is as for check_imports.
Diagnostics check_fit(const Game& game, const BuildPlan& plan,
                      std::span<const std::optional<Script>> scripts, const BuildOptions& options);

}  // namespace ccs::project
