// Hosts know nothing of Fault, so it becomes an Error wherever the host's code could catch it.
#pragma once

#include "support/diagnostics.h"
#include "vm/base/fault.h"

namespace ccs {

template <typename Action>
decltype(auto) with_faults_as_errors(Action action) {
  try {
    return action();
  } catch (const Fault& fault) {
    throw_error(fault.problem, fault.message);
  }
}

}  // namespace ccs
