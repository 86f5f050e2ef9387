// What a build of a game would report, from files that are checked already. It shares nothing that
// changes with its workspace, so it can run while the author types on.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "ags/project/build_plan.h"
#include "compiler/analysis/checked_file.h"

namespace ccs::lsp {

struct GameCheck {
  // For each unit, its object and what that was made from. They pass from one check to the next.
  struct Objects {
    std::vector<std::optional<Script>> scripts;
    std::vector<std::weak_ptr<const analysis::CheckedFile>> sources;
  };

  Diagnostics run() const;

  std::shared_ptr<const project::Game> game;
  BuildOptions options;
  project::BuildPlan plan;  // With the editor's texts.
  std::shared_ptr<Objects> objects;
  // For each unit. Null if its text could not be had.
  std::vector<std::shared_ptr<const analysis::CheckedFile>> scripts{};
  Diagnostics of_files{};
};

}  // namespace ccs::lsp
