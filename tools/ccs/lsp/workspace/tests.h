// What test files see besides the scripts that they test, as `ccs test` gives it to them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ags/project/build_plan.h"
#include "tools/ccs/lsp/workspace/workspace.h"

namespace ccs::lsp {

// Whether it is a header, and not a test's own.
bool is_module_header(const std::string& path);

// Adds the slots for `Assert` and, under the stand-in for AGS's engine, for `Play` and the names of
// the rooms. Gives an empty slot that is placed as a test's should be. `game` is null without the
// stand-in.
Workspace::Slot add_test_api(std::vector<Workspace::Slot>& slots, std::optional<std::size_t> after,
                             const project::BuildPlan* game, Dialect dialect);

}  // namespace ccs::lsp
