// Finds what would keep a build's objects from running in a game that the Editor has packed.
#pragma once

#include "ags/project/checks/game_code.h"

namespace ccs::project {

// `options` has a packed game.
Diagnostics check_fit(const GameCode& code, const BuildOptions& options);

}  // namespace ccs::project
