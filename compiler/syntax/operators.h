// The operators, and how tightly each binds in each dialect.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ccscript/compiler.h"

namespace ccs::compiler {

// The operators between operands come first. `None` stands for the plain `=`.
// clang-format off
enum class Operator : std::uint8_t {
  Multiply, Divide, Modulo, Add, Subtract, ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor,
  Equal, NotEqual, Greater, Less, GreaterEqual, LessEqual, And, Or,
  Negate, Plus, Not, Complement, Increment, Decrement, None
};
// clang-format on

struct OperatorInfo {
  std::string_view spelling;
  // A lower level binds tighter.
  std::uint8_t ags3_level;
  std::uint8_t ags4_level;
};

// clang-format off
inline constexpr std::array<OperatorInfo, 25> kOperators = {{
    {"*",   2, 2}, {"/",   3, 2}, {"%",   4, 2},
    {"+",   5, 3}, {"-",   5, 3},
    {"<<",  6, 4}, {">>",  7, 4},
    {"&",   8, 5},
    {"|",   9, 6}, {"^",  10, 6},
    {"==", 11, 7}, {"!=", 12, 7}, {">",  13, 7}, {"<", 14, 7}, {">=", 15, 7}, {"<=", 16, 7},
    {"&&", 17, 8},
    {"||", 18, 9},
    // In AGS 3, a minus before an operand binds as loosely as one between two.
    {"-",   5, 1}, {"+",   1, 1}, {"!",   1, 1}, {"~",  1, 1}, {"++",  1, 1}, {"--",  1, 1},
    {"",    0, 0}}};
// clang-format on

constexpr const OperatorInfo& info(Operator op) { return kOperators[static_cast<std::size_t>(op)]; }
constexpr std::string_view spelling(Operator op) { return info(op).spelling; }
constexpr int level(Operator op, Dialect dialect) {
  return dialect == Dialect::Ags3 ? info(op).ags3_level : info(op).ags4_level;
}

constexpr bool is_prefix(Operator op) { return op >= Operator::Negate && op != Operator::None; }
constexpr bool is_step(Operator op) {
  return op == Operator::Increment || op == Operator::Decrement;
}
constexpr bool is_equality(Operator op) {
  return op == Operator::Equal || op == Operator::NotEqual;
}
constexpr bool is_comparison(Operator op) {
  return op >= Operator::Equal && op <= Operator::LessEqual;
}
constexpr bool is_logical(Operator op) { return op == Operator::And || op == Operator::Or; }

constexpr bool binds_before(Operator earlier, Operator later, Dialect dialect, bool left_to_right) {
  const int difference = level(later, dialect) - level(earlier, dialect);
  return difference > 0 || (difference == 0 && (left_to_right || dialect != Dialect::Ags3));
}

// Whether `a first (b second c)` is always `(a first b) second c`, but for the rounding of floats.
constexpr bool associates(Operator first, Operator second) {
  switch (first) {
    case Operator::Add: return second == Operator::Add || second == Operator::Subtract;
    // -(a * b) is (-a) * b.
    case Operator::Negate: return second <= Operator::Modulo;
    case Operator::Multiply:
    case Operator::BitAnd:
    case Operator::BitOr:
    case Operator::BitXor:
    case Operator::And:
    case Operator::Or: return second == first;
    default: return false;
  }
}

}  // namespace ccs::compiler
