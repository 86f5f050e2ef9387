// Makes the files with which a packed game runs its scripts on our VM.
#pragma once

#include <optional>
#include <vector>

#include "ags/project/build_plan.h"

namespace ccs::project {

// `scripts` has the code for the plugin of every unit. The options have `vm` and `packed_game`.
Result<std::vector<GameFile>> make_vm_files(const Game& game, const BuildPlan& plan,
                                            std::vector<std::optional<Script>> scripts,
                                            const BuildOptions& options, Diagnostics& warnings);

}  // namespace ccs::project
