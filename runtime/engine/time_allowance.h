// The time limit bounds one call, but scripts also decide how many calls a frame has: by waiting in
// many tasks, or by firing many events at many listeners. So such a series of calls gets a multiple
// of the limit, and the rest of it waits for the next frame.
#pragma once

#include <chrono>

namespace ccs {

class Engine;

class TimeAllowance {
 public:
  explicit TimeAllowance(Engine& engine) : engine_(engine) { renew(); }

  void renew();
  // Never, if the engine has no time limit. The clock is then not read.
  bool is_spent() const;

 private:
  Engine& engine_;
  std::chrono::nanoseconds limit_{};
  std::chrono::steady_clock::time_point began_;
};

}  // namespace ccs
