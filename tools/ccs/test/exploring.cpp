#include "tools/ccs/test/exploring.h"

#include <fmt/core.h>

#include "ags/stand_in/play/explorer.h"
#include "support/wording.h"

namespace ccs::tools {

std::string explore_game(const TestRunner& runner, const std::string& project,
                         std::optional<std::uint32_t> steps, TestSession& session) {
  constexpr std::uint32_t kDefaultSteps = 2000;
  constexpr std::chrono::seconds kDefaultTime{30};
  const std::uint64_t seed = runner.options.random_seed.value_or(0);
  std::size_t found = 0;
  const auto report = [&](const stand_in::Finding& finding) {
    TestResult result{project, fmt::format("test_finding_{}", ++found), {finding.error}};
    if (seed != 0) result.output += fmt::format("// With --seed {}.\n", seed);
    if (finding.takes_short_cut)
      result.output += "// Play.EnterRoom or Play.Give may do what the game never allows.\n";
    result.output += fmt::format("void {}() {{\n", result.name);
    for (const std::string& step : finding.steps) result.output += fmt::format("  {};\n", step);
    result.output += "}\n";
    result.is_output_script = true;
    session.add(result);
  };
  const stand_in::Exploration done = stand_in::explore(
      {seed, steps.value_or(kDefaultSteps), steps ? std::nullopt : std::optional(kDefaultTime),
       [&](stand_in::Player& player) { return runner.play(player); }, report});
  if (done.interruption) {
    session.add({project, "explore", {*done.interruption}});
  } else if (found == 0) {
    session.add({project, "explore"});
  }
  return fmt::format(
      "{} in {}, through {} of {}{}\n", count_of(done.steps, "step"), count_of(done.games, "game"),
      done.rooms.size(),
      count_of(std::max(runner.game->setup.rooms.size(), done.rooms.size()), "room"),
      done.ran_out_of_time
          ? fmt::format("; stopped after {} seconds, as there is no --steps", kDefaultTime.count())
          : "");
}

}  // namespace ccs::tools
