// Measures out one time slice. The tiers count steps down in a word of the arena, and ask here
// only when that reaches 0, so the clock is seldom read.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "ccscript/tasks.h"
#include "vm/base/word.h"

namespace ccs {

class SliceMeter {
 public:
  // These give the steps to take before asking again. 0 means that the slice is over.
  Word begin(const TimeSlice& slice) {
    steps_left_ = slice.steps != 0 ? slice.steps : UINT64_MAX;
    is_timed_ = slice.time > std::chrono::nanoseconds::zero();
    began_ = is_timed_ ? Clock::now() : Clock::time_point();
    granted_ = 0;
    return grant();
  }
  Word go_on(const TimeSlice& slice) {
    steps_left_ -= granted_;
    granted_ = std::min(granted_, kMostBetweenReadings);
    return is_timed_ && Clock::now() - began_ >= slice.time ? granted_ = 0 : grant();
  }

 private:
  using Clock = std::chrono::steady_clock;

  static constexpr Word kMostBetweenReadings = 128;

  // Readings start close together, in case each step is slow.
  Word grant() {
    const Word wanted = is_timed_ ? 2 * granted_ + 1 : UINT32_MAX;
    return granted_ = static_cast<Word>(std::min<std::uint64_t>(wanted, steps_left_));
  }

  std::uint64_t steps_left_ = 0;
  Word granted_ = 0;
  bool is_timed_ = false;
  Clock::time_point began_{};
};

}  // namespace ccs
