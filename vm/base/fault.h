// A fault stops the running script. It travels as an exception, so that a check that passes costs
// one branch; Machine::call catches it and adds the place and the call stack.
#pragma once

#include <cstdint>
#include <string>

#include "support/diagnostics.h"

namespace ccs {

struct Fault {
  Problem problem;
  std::string message;
};

// All tiers raise these, and must word them alike.
[[noreturn]] void raise_null_pointer();
[[noreturn]] void raise_null_string();
[[noreturn]] void raise_division_by_zero();
[[noreturn]] void raise_negative_root(float value);
[[noreturn]] void raise_index_out_of_range(std::int64_t index, std::uint32_t length);

}  // namespace ccs
