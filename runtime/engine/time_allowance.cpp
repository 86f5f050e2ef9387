#include "runtime/engine/time_allowance.h"

#include "runtime/engine/engine_state.h"

namespace ccs {

void TimeAllowance::renew() {
  limit_ = EngineState::of(engine_).env.time_limit;
  if (limit_.count() > 0) began_ = std::chrono::steady_clock::now();
}

bool TimeAllowance::is_spent() const {
  // So a few calls that run into the limit do not yet delay the others.
  constexpr int kLimitsAllowed = 10;
  return limit_.count() > 0 &&
         (std::chrono::steady_clock::now() - began_) / kLimitsAllowed > limit_;
}

}  // namespace ccs
