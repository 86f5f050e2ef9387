#include "vm/base/fault.h"

#include <fmt/core.h>

namespace ccs {

void raise_null_pointer() { throw Fault{Problem::NullPointer, "the pointer is null"}; }

void raise_null_string() { throw Fault{Problem::NullString, "the String is null"}; }

void raise_division_by_zero() { throw Fault{Problem::DivisionByZero, "division by zero"}; }

void raise_negative_root(float value) {
  throw Fault{Problem::InvalidArgument,
              fmt::format("Maths.Sqrt: {} is negative, and has no square root", value)};
}

void raise_index_out_of_range(std::int64_t index, std::uint32_t length) {
  if (length == 0) throw Fault{Problem::IndexOutOfRange, "the array has no elements"};
  throw Fault{
      Problem::IndexOutOfRange,
      fmt::format("index {} is outside the array, which runs from 0 to {}", index, length - 1)};
}

}  // namespace ccs
