// Plays a game at random, to find script errors, and then looks for fewer steps that cause each.
#pragma once

#include "ags/stand_in/play/session.h"

namespace ccs::stand_in {

struct Finding {
  Diagnostic error;
  std::vector<std::string> steps;  // As a test would have them.
  // It enters a room or gets an item in a way that the game may never allow.
  bool takes_short_cut = false;
};

struct Exploration {
  std::uint32_t steps = 0;
  std::uint32_t games = 0;
  std::set<int> rooms{};
  bool ran_out_of_time = false;
  std::optional<Diagnostic> interruption{};
};

struct ExplorerOptions {
  std::uint64_t seed;
  std::uint32_t steps;
  // After this it takes no new step, and after twice this it shortens no finding.
  std::optional<std::chrono::seconds> time;
  std::function<Result<void>(Player&)> play_new_game;
  std::function<void(const Finding&)> report;  // Once for each place and kind of error.
};

Exploration explore(const ExplorerOptions& options);

}  // namespace ccs::stand_in
