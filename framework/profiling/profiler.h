// Counts a run exactly, through the engine's hooks. The clock is read at every call, return and
// line, and the time since the last reading goes to the function, the chain of calls and the line
// that were running. Time in which no script runs is not counted.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "ccscript/debugging.h"
#include "framework/profiling/profile.h"

namespace ccs {

class Profiler final : public Hooks {
 public:
  const Profile& profile() const { return profile_; }

  // The bound function that is running waits for the player, so its time is not the script's.
  void note_blocking() {
    if (!calls_.empty()) calls_.back().is_blocked = true;
  }
  // For a run that ends within a call.
  void end_calls();

  void on_enter(const CodeSite& function, bool is_resumed) override;
  void on_leave(const CodeSite& function) noexcept override;
  void on_line(const CodeSite& line) override;
  void on_allocation(std::string_view type, std::size_t bytes) override;

 private:
  static constexpr std::uint32_t kNoLine = UINT32_MAX;

  struct Call {
    std::uint32_t function;
    std::uint32_t chain;
    std::uint32_t line;
    Profile::Time began;
    bool is_blocked = false;
  };

  void charge_elapsed_time();
  Profile::Site& site_for(const CodeSite& code);

  Profile profile_;
  std::vector<Call> calls_;
  std::vector<std::uint32_t> open_calls_;  // Of each function, so that a recursion counts once.
  std::chrono::steady_clock::time_point last_reading_;
};

}  // namespace ccs
