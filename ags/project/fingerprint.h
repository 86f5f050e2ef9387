// Sums up what an object is made from, so that a build can tell whether it is still current.
#pragma once

#include <cstdint>
#include <vector>

#include "ags/project/build_plan.h"

namespace ccs::project {

// One for each of the plan's units. Folders do not count, so a project can move.
std::vector<std::uint64_t> fingerprints(const BuildPlan& plan, const CompileOptions& options,
                                        std::string_view code_page);

}  // namespace ccs::project
