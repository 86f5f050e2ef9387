// The checks that need more than one script. They read the plan and the objects, so those of an
// earlier build do as well as new ones. None reports what follows from a script that failed, or
// from a file that is missing.
#pragma once

#include <optional>
#include <span>

#include "ags/project/build_plan.h"
#include "ccscript/script.h"

namespace ccs::project {

// `scripts` has an entry for each of the plan's units, which is empty for one that failed.
Diagnostics check_game(const Game& game, const BuildPlan& plan,
                       std::span<const std::optional<Script>> scripts, const BuildOptions& options);

}  // namespace ccs::project
