// What an expression can read, and perhaps set.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "debugger/values/functions.h"

namespace ccs::debugger {

// See foreign_places.h.
struct ForeignPlace {
  Word offset = 0;
  std::uint32_t count = 0;  // 0 unless it is an array.
  std::uint32_t stride = 0;
  std::optional<LayoutId> number{};  // The type of a field, which its function does not tell.
};

// A value that a function gets.
struct Attribute {
  std::string name;
  Callee getter;
  std::string setter;  // There may be no such function.
  bool is_indexed = false;
  std::optional<TypedValue> object{};  // Nothing if it is static.
  std::optional<TypedValue> index{};
  std::optional<ForeignPlace> foreign{};
};

using Operand = std::variant<TypedValue, Attribute>;

}  // namespace ccs::debugger
