#include "vm/base/fault.h"

#include <fmt/core.h>

#include <array>

namespace ccs {

std::string_view id_of(FaultKind kind) {
  static constexpr std::array kIds = {
#define CCS_DIAGNOSTIC(name, id) id,
#include "vm/diagnostics.def"
#undef CCS_DIAGNOSTIC
  };
  return kIds[static_cast<std::size_t>(kind)];
}

void raise_null_pointer() { throw Fault{FaultKind::NullPointer, "the pointer is null"}; }

void raise_null_string() { throw Fault{FaultKind::NullString, "the String is null"}; }

void raise_division_by_zero() { throw Fault{FaultKind::DivisionByZero, "division by zero"}; }

void raise_negative_root(float value) {
  throw Fault{FaultKind::InvalidArgument,
              fmt::format("Maths.Sqrt: {} is negative, and has no square root", value)};
}

void raise_index_out_of_range(std::int64_t index, std::uint32_t length) {
  if (length == 0) throw Fault{FaultKind::IndexOutOfRange, "the array has no elements"};
  throw Fault{
      FaultKind::IndexOutOfRange,
      fmt::format("index {} is outside the array, which runs from 0 to {}", index, length - 1)};
}

}  // namespace ccs
