// The ways in which checked statements can end.
#pragma once

#include "compiler/check/checked_tree.h"

namespace ccs::compiler {

struct Flow {
  bool finishes = true;  // Its end can be reached. No call of AbortGame or QuitGame(0) returns.
  bool breaks = false;   // So can a `break` that leads out of it.
  bool returns = false;  // AGS 4 thinks that it always does, as it overlooks `break`.
};

Flow flow_of(const checked::Block& block);

}  // namespace ccs::compiler
