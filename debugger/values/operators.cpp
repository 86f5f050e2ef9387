#include "debugger/values/operators.h"

#include "debugger/refusal.h"

namespace ccs::debugger {
namespace {

using compiler::Operator;

template <typename Number>
bool compare(Operator op, Number a, Number b) {
  switch (op) {
    case Operator::Equal: return a == b;
    case Operator::NotEqual: return a != b;
    case Operator::Greater: return a > b;
    case Operator::Less: return a < b;
    case Operator::GreaterEqual: return a >= b;
    default: return a <= b;
  }
}

Word calculate(Operator op, Word a, Word b) {
  if (b == 0 && (op == Operator::Divide || op == Operator::Modulo)) raise_division_by_zero();
  switch (op) {
    case Operator::Multiply: return a * b;
    case Operator::Divide: return divide(a, b);
    case Operator::Modulo: return modulo(a, b);
    case Operator::Add: return a + b;
    case Operator::Subtract: return a - b;
    case Operator::ShiftLeft: return shift_left(a, b);
    case Operator::ShiftRight: return shift_right(a, b);
    case Operator::BitAnd: return a & b;
    case Operator::BitOr: return a | b;
    default: return a ^ b;
  }
}

float calculate(Operator op, float a, float b) {
  if (b == 0 && op == Operator::Divide) raise_division_by_zero();
  switch (op) {
    case Operator::Multiply: return a * b;
    case Operator::Divide: return a / b;
    case Operator::Add: return a + b;
    case Operator::Subtract: return a - b;
    default: refuse("'{}' does not take a float", compiler::spelling(op));
  }
}

bool is_number(Sort sort) { return sort == Sort::Integer || sort == Sort::Float; }

// AGS 3 declares `cEgo` as the struct itself, and compares its address with pointers.
bool is_address(Sort sort) { return sort != Sort::Void && !is_number(sort); }

bool are_same(Values& values, const TypedValue& left, const TypedValue& right) {
  const auto first = values.reader.text_of(left);
  const auto second = values.reader.text_of(right);
  return first && second ? *first == *second : left.word == right.word;
}

}  // namespace

TypedValue apply(Values& values, Operator op, const TypedValue& operand) {
  if (op == Operator::Not) return values.truth(!values.is_true(operand));
  if (values.sort_of(operand) == Sort::Float && op != Operator::Complement)
    return values.real(op == Operator::Negate ? to_word(-as_float(operand.word)) : operand.word);
  const Word word = values.convert(operand, Sort::Integer);
  return values.integer(op == Operator::Negate ? 0 - word : op == Operator::Plus ? word : ~word);
}

TypedValue apply(Values& values, Operator op, const TypedValue& left, const TypedValue& right) {
  const Sort first = values.sort_of(left);
  const Sort second = values.sort_of(right);
  if (compiler::is_equality(op) && is_address(first) && is_address(second))
    return values.truth(are_same(values, left, right) == (op == Operator::Equal));
  if (!is_number(first) || !is_number(second)) {
    refuse("'{}' does not take {} and {}", compiler::spelling(op), values.reader.spell_type(left),
           values.reader.spell_type(right));
  }
  if (first == Sort::Integer && second == Sort::Integer) {
    return compiler::is_comparison(op)
               ? values.truth(compare(op, as_int(left.word), as_int(right.word)))
               : values.integer(calculate(op, left.word, right.word));
  }
  const float a = as_float(values.convert(left, Sort::Float));
  const float b = as_float(values.convert(right, Sort::Float));
  return compiler::is_comparison(op) ? values.truth(compare(op, a, b))
                                     : values.real(to_word(calculate(op, a, b)));
}

}  // namespace ccs::debugger
