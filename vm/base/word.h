// Values have no tags: an int, a float, an address and a handle are all 32 bits. This file holds
// the arithmetic that C++ leaves undefined, so that every tier gives the same answer.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace ccs {

using Word = std::uint32_t;

// An offset into the arena. A handle is the address of its object, and 0 is null.
using Address = Word;

constexpr std::int32_t as_int(Word word) { return static_cast<std::int32_t>(word); }
constexpr float as_float(Word word) { return std::bit_cast<float>(word); }

constexpr Word to_word(std::int32_t value) { return static_cast<Word>(value); }
constexpr Word to_word(float value) { return std::bit_cast<Word>(value); }
constexpr Word to_word(bool value) { return value ? 1 : 0; }

// What an ordering of two floats gives.
constexpr Word float_truth(bool value) { return value ? to_word(1.0F) : 0; }

// What x86-64 makes of an invalid operation, such as infinity minus infinity. Other processors
// leave the sign clear, and scripts can see that.
inline constexpr Word kInvalidFloat = 0xFFC00000;

// The result of an operation on two floats, with the NaN that x86-64 would give.
constexpr Word with_x86_nan(float result, Word a, Word b, Word invalid = kInvalidFloat) {
  constexpr Word kMagnitude = 0x7FFFFFFF, kInfinity = 0x7F800000, kQuiet = 0x00400000;
  const auto is_nan = [](Word word) { return (word & kMagnitude) > kInfinity; };
  if (!is_nan(to_word(result))) [[likely]] {
    return to_word(result);
  }
  if (is_nan(a)) return a | kQuiet;
  return is_nan(b) ? b | kQuiet : invalid;
}

// The same, for the processor's own arithmetic.
[[gnu::always_inline]] constexpr Word float_result(float result, [[maybe_unused]] Word a,
                                                   [[maybe_unused]] Word b) {
#if defined(__x86_64__) || defined(_M_X64)
  return to_word(result);
#else
  return with_x86_nan(result, a, b);
#endif
}

// The divisor is not 0. Dividing the least int by -1 wraps.
constexpr Word divide(Word a, Word b) {
  return as_int(b) == -1 ? 0 - a : to_word(as_int(a) / as_int(b));
}
constexpr Word modulo(Word a, Word b) {
  return as_int(b) == -1 ? 0 : to_word(as_int(a) % as_int(b));
}

constexpr Word shift_left(Word a, Word count) { return a << (count % 32); }
constexpr Word shift_right(Word a, Word count) { return to_word(as_int(a) >> (count % 32)); }

// These give the least int for NaN and for what does not fit, as AGS does on x86.
inline std::int32_t truncate_to_int(float value) {
  constexpr float kLimit = 2147483648.0F;
  return std::abs(value) < kLimit ? static_cast<std::int32_t>(value)
                                  : std::numeric_limits<std::int32_t>::min();
}
inline std::int32_t floor_to_int(float value) {
  const std::int32_t whole = truncate_to_int(value);
  const bool was_raised =
      static_cast<float>(whole) > value && whole != std::numeric_limits<std::int32_t>::min();
  return whole - (was_raised ? 1 : 0);
}

}  // namespace ccs
