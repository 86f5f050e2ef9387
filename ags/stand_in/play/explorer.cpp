// Steps are kept as their text, which means the same in every game. To take one again is to find it
// among the choices, so a list with some steps left out is still one that a player could take.
#include "ags/stand_in/play/explorer.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "ags/stand_in/play/choices.h"

namespace ccs::stand_in {
namespace {

using StepTexts = std::vector<std::string>;

constexpr std::uint32_t kLongestGame = 100;  // In steps.
constexpr int kMostReplays = 100;            // For each finding.

class ReplayingPlayer final : public Player {
 public:
  explicit ReplayingPlayer(StepTexts steps) : steps_(std::move(steps)) {}

  std::optional<Step> next_step(Session& session) override {
    if (session.world().has_ended) return std::nullopt;
    session.restart_time_limit();
    const std::vector<Step> choices = list_choices(session.world(), true);
    while (next_ < steps_.size()) {
      const auto found = std::ranges::find(choices, steps_[next_++], &Step::spelling);
      if (found == choices.end()) continue;
      taken.push_back(found->spelling());
      return *found;
    }
    return std::nullopt;
  }

  StepTexts taken;

 private:
  StepTexts steps_;
  std::size_t next_ = 0;
};

std::string kind_and_place(const Diagnostic& error) {
  return fmt::format("{} {}:{}", error.id, error.place.file, error.place.line);
}

bool is_short_cut(const std::string& step) {
  return step.starts_with("Play.EnterRoom") || step.starts_with("Play.Give");
}

class Explorer final : public Player {
 public:
  explicit Explorer(const ExplorerOptions& options) : options_(options), random_(options.seed) {}

  Exploration run() && {
    while (!is_over()) {
      taken_.clear();
      ++done_.games;
      if (const std::optional<Diagnostic> error = play(*this)) examine(*error);
      if (taken_.empty()) break;  // Every game would end as this has.
    }
    return std::move(done_);
  }

  std::optional<Step> next_step(Session& session) override {
    World& world = session.world();
    for (const auto& [number, visit] : world.visited) done_.rooms.insert(number);
    if (world.has_ended || taken_.size() == kLongestGame || is_over()) return std::nullopt;
    session.restart_time_limit();
    // Every other game keeps to what a player can do.
    const std::vector<Step> choices = list_choices(world, done_.games % 2 == 0);
    const Step& step = pick(choices, world);
    ++tries_[key_of(step, world)];
    ++done_.steps;
    taken_.push_back(step.spelling());
    return step;
  }

 private:
  bool has_used_time(int times) const {
    return options_.time && std::chrono::steady_clock::now() - began_ > *options_.time * times;
  }

  bool is_over() {
    if (done_.steps == options_.steps || done_.interruption) return true;
    done_.ran_out_of_time = has_used_time(1);
    return done_.ran_out_of_time;
  }

  // Gives the game's error, if any.
  std::optional<Diagnostic> play(Player& player) {
    const Result<void> played = options_.play_new_game(player);
    if (played) return std::nullopt;
    const Diagnostic& error = played.diagnostics().front();
    if (!is(error, Problem::Interrupted)) return error;
    done_.interruption = error;
    return std::nullopt;
  }

  static std::string key_of(const Step& step, const World& world) {
    const Thing* target = step.arguments.back().thing();
    if (step.verb == "Choose") return world.options_shown->spelling() + step.spelling();
    const bool is_of_room = target != nullptr && target->parent == nullptr;
    return is_of_room ? fmt::format("{} {}", *world.room_number, step.spelling()) : step.spelling();
  }

  // What has seldom been tried is more likely, and so are the game's own handlers.
  const Step& pick(const std::vector<Step>& choices, const World& world) {
    constexpr std::uint64_t kWeight = 1 << 16, kPreference = 4;
    std::vector<std::uint64_t> sums;
    for (const Step& step : choices) {
      const bool is_plain = step.verb == "PressKey" || step.verb == "Give";
      const auto tried = tries_.find(key_of(step, world));
      const std::uint64_t tries = tried != tries_.end() ? tried->second : 0;
      sums.push_back((sums.empty() ? 0 : sums.back()) + 1 +
                     kWeight * (is_plain ? 1 : kPreference) / (1 + tries));
    }
    const auto place = std::ranges::upper_bound(sums, random_() % sums.back()) - sums.begin();
    return choices[static_cast<std::size_t>(place)];
  }

  // Says whether the same error has come, and then keeps the steps that were taken.
  bool try_steps(StepTexts steps, Finding& finding) {
    if (done_.interruption || has_used_time(2)) return false;
    ReplayingPlayer player(std::move(steps));
    const std::optional<Diagnostic> error = play(player);
    if (!error || kind_and_place(*error) != kind_and_place(finding.error)) return false;
    finding = {*error, std::move(player.taken)};
    return true;
  }

  // Leaves out ever smaller runs of steps.
  void shorten(Finding& finding, int replays) {
    for (auto length = std::ssize(finding.steps) - 1; length > 0 && replays > 0; length /= 2) {
      for (std::ptrdiff_t at = 0; at + length < std::ssize(finding.steps) && replays-- > 0;) {
        StepTexts fewer = finding.steps;
        fewer.erase(fewer.begin() + at, fewer.begin() + at + length);
        if (!try_steps(std::move(fewer), finding)) at += length;
      }
    }
  }

  void examine(const Diagnostic& error) {
    constexpr int kReplaysOfAHang = 8;
    if (!known_.insert(kind_and_place(error)).second) return;
    Finding finding{error, taken_};
    shorten(finding, is(error, Problem::TimeLimit) ? kReplaysOfAHang : kMostReplays);
    finding.takes_short_cut = std::ranges::any_of(finding.steps, is_short_cut);
    options_.report(finding);
  }

  const ExplorerOptions& options_;
  std::mt19937_64 random_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  Exploration done_;
  StepTexts taken_;
  std::map<std::string, std::uint32_t> tries_;
  std::set<std::string> known_;
};

}  // namespace

Exploration explore(const ExplorerOptions& options) { return Explorer(options).run(); }

}  // namespace ccs::stand_in
