// Values have no tags: an int, a float, an address and a handle are all 32 bits. This file holds
// the arithmetic that C++ leaves undefined, so that every engine gives the same answer.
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
