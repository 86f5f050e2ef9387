// The time limit bounds one call, but scripts also decide how many calls a frame has: by waiting in
// many tasks, or by firing many events at many listeners. So such a series of calls gets a multiple
// of the limit, and the rest of it waits for the next frame.
#pragma once

#include <chrono>

#include "ccscript/engine.h"

namespace ccs {

class TimeAllowance {
 public:
  explicit TimeAllowance(Engine& engine) : engine_(engine) { renew(); }

  void renew() {
    limit_ = engine_.time_limit();
    if (limit_.count() > 0) began_ = std::chrono::steady_clock::now();
  }
  // Never, if the engine has no time limit. The clock is then not read.
  bool is_spent() const {
    constexpr int kLimitsAllowed = 10;  // So a few calls that hit the limit delay no others.
    return limit_.count() > 0 &&
           (std::chrono::steady_clock::now() - began_) / kLimitsAllowed > limit_;
  }

 private:
  Engine& engine_;
  std::chrono::nanoseconds limit_{};
  std::chrono::steady_clock::time_point began_;
};

}  // namespace ccs
