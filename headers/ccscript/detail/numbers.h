// Converts numbers between the types of C++ and those of script, and throws the Error
// "out-of-range" for one that does not fit. A type whose values all fit is not tested.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <string>
#include <type_traits>

#include "ccscript/diagnostic.h"

namespace ccs::detail {

// The integers that a type holds, both ends included.
struct Bounds {
  std::int32_t least = std::numeric_limits<std::int32_t>::min();
  std::int32_t most = std::numeric_limits<std::int32_t>::max();

  template <typename T>
  constexpr bool contain(T value) const {
    if constexpr (std::is_signed_v<T>) {
      return value >= least && value <= most;
    } else {
      return value <= static_cast<std::uint32_t>(most);  // No type starts above 0.
    }
  }
};

inline constexpr Bounds kScriptChar{0, 255};

// The ints that the integer type T accepts from script.
template <typename T>
constexpr Bounds bounds_of() {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_same_v<T, char>) {
    return {-128, 255};  // It is a byte, which scripts write both ways.
  } else if constexpr (sizeof(T) < sizeof(std::int32_t)) {
    return {Limits::min(), Limits::max()};
  } else if constexpr (sizeof(T) > sizeof(std::int32_t) && std::is_unsigned_v<T>) {
    return {.least = 0};
  } else {
    return {};  // An unsigned type of 32 bits keeps them all, as a colour or a hash needs.
  }
}

[[noreturn]] inline void throw_out_of_range(const std::string& message) {
  throw Error({{Severity::Error, "out-of-range", message}});
}

// A function of its own, so that a conversion which succeeds needs no frame for the message.
template <typename T>
[[noreturn]] void throw_outside(Bounds bounds, T value, const char* type) {
  throw_out_of_range(std::to_string(value) + " does not fit " + type + ", which holds " +
                     std::to_string(bounds.least) + " to " + std::to_string(bounds.most));
}

[[noreturn]] inline void throw_beyond_float(double value) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%g", value);
  throw_out_of_range(std::string(digits.data()) + " does not fit the script's float");
}

template <typename T>
T from_script_int(std::int32_t value) {
  constexpr Bounds kBounds = bounds_of<T>();
  if constexpr (kBounds.least != Bounds().least) {
    if (!kBounds.contain(value)) throw_outside(kBounds, value, "the host's type");
  }
  return static_cast<T>(value);
}

template <typename T>
constexpr bool fits_script_int(T value) {
  if constexpr (sizeof(T) > sizeof(std::int32_t)) return Bounds().contain(value);
  return true;
}

template <typename T>
std::int32_t to_script_int(T value) {
  if (!fits_script_int(value)) throw_outside({}, +value, "the script's int");
  return static_cast<std::int32_t>(value);
}

// Precision may be lost, but a finite number never becomes infinite.
template <typename T>
float to_script_float(T value) {
  const auto rounded = static_cast<float>(value);
  if constexpr (!std::is_same_v<T, float>) {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    if ((rounded == kInfinity || rounded == -kInfinity) && static_cast<T>(rounded) != value) {
      throw_beyond_float(static_cast<double>(value));
    }
  }
  return rounded;
}

}  // namespace ccs::detail
