// Tells the imports that the plugin must supply from those that another script does.
#pragma once

#include <span>
#include <vector>

#include "ags/bundle/bundle.h"
#include "ags/project/build_plan.h"

namespace ccs::project {

// Leaves only the names in the scripts' imports, and gives those that no script defines. Throws an
// Error that lists what cannot work on our VM, and warns of what may not.
std::vector<bundle::BundledImport> take_externals(const Game& game, const BuildPlan& plan,
                                                  std::span<Script> scripts,
                                                  const BuildOptions& options,
                                                  Diagnostics& warnings);

}  // namespace ccs::project
