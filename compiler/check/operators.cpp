#include "compiler/check/operators.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <vector>

#include "compiler/base/changes.h"
#include "compiler/check/constants.h"
#include "compiler/check/conversions.h"
#include "compiler/check/delegates.h"
#include "compiler/check/enum_uses.h"
#include "compiler/check/expressions.h"
#include "compiler/check/portability.h"
#include "compiler/check/precedence_traps.h"

namespace ccs::compiler {
namespace {

using checked::Literal;
using checked::Value;

struct Opcodes {
  Opcode for_integers;
  std::optional<Opcode> for_floats{};
};

// In the order of Operator.
constexpr std::array<Opcodes, 16> kOpcodesOfOperators = {{
    {Opcode::MulReg, Opcode::FMulReg},
    {Opcode::DivReg, Opcode::FDivReg},
    {Opcode::ModReg},
    {Opcode::AddReg, Opcode::FAddReg},
    {Opcode::SubReg, Opcode::FSubReg},
    {Opcode::ShiftLeft},
    {Opcode::ShiftRight},
    {Opcode::BitAnd},
    {Opcode::BitOr},
    {Opcode::XorReg},
    {Opcode::IsEqual, Opcode::IsEqual},
    {Opcode::NotEqual, Opcode::NotEqual},
    {Opcode::Greater, Opcode::FGreater},
    {Opcode::LessThan, Opcode::FLessThan},
    {Opcode::Gte, Opcode::FGte},
    {Opcode::Lte, Opcode::FLte},
}};

bool counts_as_integer(const Context& context, const Type& type) {
  return type.is(TypeKind::Integer) ||
         (type.is(TypeKind::Void) && context.has(Feature::LooseOperands));
}

bool addresses_compare(const Context& context, const Type& a, const Type& b) {
  const bool loose = context.has(Feature::LooseOperands);
  const auto is_address = [&](const Type& type) {
    return type.is_handle() || type.is_raw_text() || (loose && type.is_block());
  };
  if (a.is(TypeKind::Null)) return b.is(TypeKind::Null) || is_address(b);
  if (b.is(TypeKind::Null)) return is_address(a);
  if (a.kind != b.kind || a.is_text() || b.is_text() || a.is_delegate() || b.is_delegate())
    return false;
  if (a.is(TypeKind::Array)) return loose && same_type(*a.element, *b.element);
  if (a.is(TypeKind::Struct)) return loose && (derives_from(a, b) || derives_from(b, a));
  return a.is_handle() && (context.has(Feature::UnrelatedComparisons) || converts(context, a, b) ||
                           converts(context, b, a));
}

std::optional<Opcode> find_opcode(const Context& context, Operator op, const Type& a,
                                  const Type& b) {
  const Opcodes& opcodes = kOpcodesOfOperators[static_cast<std::size_t>(op)];
  if (counts_as_integer(context, a) && counts_as_integer(context, b)) return opcodes.for_integers;
  if (a.is(TypeKind::Float) && b.is(TypeKind::Float)) return opcodes.for_floats;
  if (!is_equality(op)) return std::nullopt;
  if (a.is_text() && b.is_text()) {
    return op == Operator::Equal ? Opcode::StringsEqual : Opcode::StringsNotEq;
  }
  if (addresses_compare(context, a, b)) return opcodes.for_integers;
  return std::nullopt;
}

bool is_zero(const Value& value) {
  const auto* literal = value.as<Literal>();
  if (literal == nullptr) return false;
  return value.type->is(TypeKind::Float) ? std::bit_cast<float>(literal->bits) == 0
                                         : literal->bits == 0;
}

bool both_constant(const Context& context, const Value& left, const Value& right) {
  return context.has(Feature::ConstantExpressions) && left.as<Literal>() != nullptr &&
         right.as<Literal>() != nullptr;
}

const Value* logical_not(Context& context, const Value* operand, Range range) {
  return context.value(checked::Unary{Opcode::NotReg, operand}, &kIntType, range);
}

bool is_zero_or_one(const Value& value) {
  if (const auto* unary = value.as<checked::Unary>()) return unary->opcode == Opcode::NotReg;
  const auto* binary = value.as<checked::Binary>();
  return binary != nullptr && binary->opcode >= Opcode::IsEqual && binary->opcode <= Opcode::Lte;
}

const Value* as_zero_or_one(Context& context, const Value* value) {
  if (is_zero_or_one(*value)) return value;
  return logical_not(context, logical_not(context, value, value->range), value->range);
}

const Value* check_logical_operand(Context& context, Operator op, const Value* operand) {
  const Type& type = *operand->type;
  if (type.is_error() || counts_as_integer(context, type)) return operand;
  if (type.is_block() && !type.is_raw_text()) {
    context.report(Problem::InvalidOperands, operand->range, "'{}' does not apply to '{}'",
                   spelling(op), type);
  } else if (!type.is(TypeKind::DynamicArray)) {
    context.require(Feature::AnyLogicalOperands, operand->range);
  }
  // An address must not end up in an int.
  return type.is_number() || operand->as<Literal>() != nullptr ? operand
                                                               : as_zero_or_one(context, operand);
}

const Value* apply_logical(Context& context, Operator op, const Value* left, const Value* right,
                           Range range) {
  left = check_logical_operand(context, op, left);
  right = check_logical_operand(context, op, right);
  if (left->is_error() || right->is_error()) return context.error(range);
  if (both_constant(context, *left, *right)) {
    const Value& result = is_zero(*left) == (op == Operator::And) ? *left : *right;
    const std::int32_t truth = is_zero(result) ? 0 : 1;
    if (!result.type->is(TypeKind::Integer)) {
      context.warn(Unportable::ConstantTruth, range, truth != 0 ? "true" : "false");
    }
    return context.literal(result.type->is(TypeKind::Float) ? truth : result.as<Literal>()->bits,
                           &kIntType, range);
  }
  if (!context.has(Feature::OperandAsResult)) right = as_zero_or_one(context, right);
  return context.value(checked::Binary{op == Operator::And ? Opcode::Jz : Opcode::Jnz, left, right},
                       &kIntType, range);
}

bool delegates_compare(const Context& context, Operator op, const Type& a, const Type& b) {
  return is_equality(op) && a.is_delegate() && b.is_delegate() &&
         (converts(context, a, b) || converts(context, b, a));
}

const Value* apply(Context& context, const syntax::Binary& node, const Value* left,
                   const Value* right, Range range) {
  // A function's name stands for a delegate only where it is compared with one.
  const auto takes_function = [&](const Value& other) {
    return is_equality(node.op) &&
           (other.is_error() || (other.type->is_delegate() && !is_function(other)));
  };
  const bool right_takes_function = takes_function(*right);
  right = use_function(context, right, takes_function(*left));
  left = use_function(context, left, right_takes_function);
  if (delegates_compare(context, node.op, *left->type, *right->type)) {
    const Value* equal = compare_delegates(context, left, right, range);
    return node.op == Operator::Equal ? equal : logical_not(context, equal, range);
  }
  if (is_logical(node.op)) return apply_logical(context, node.op, left, right, range);
  const std::optional<Opcode> opcode =
      choose_opcode(context, node.op, *left, *right, node.operator_range);
  if (!opcode) return context.error(range);
  if (both_constant(context, *left, *right) && right->type->is_number()) {
    if (context.checks_portability) check_portable_folding(context, node.op, *left, *right, range);
    return fold(context, node.op, *left, *right, range);
  }
  const bool is_float = right->type->is(TypeKind::Float) && !is_comparison(node.op);
  return context.value(checked::Binary{*opcode, left, right}, is_float ? &kFloatType : &kIntType,
                       range);
}

// Null unless the operand is an integer literal, which has rules of its own.
const Value* check_negative_literal(Context& context, const syntax::Expression& operand,
                                    Range range) {
  const auto* number = operand.as<syntax::Number>();
  if (number == nullptr || operand.parenthesized) return nullptr;
  if (number->form == syntax::NumberForm::Hexadecimal && context.has(Feature::UnsignedHex)) {
    context
        .report(Problem::IgnoredMinus, range, "AGS 3 ignores a minus before a hexadecimal literal")
        .hint("write -({})", context.excerpt(operand.range));
  } else if (number->form != syntax::NumberForm::OnlyNegative) {
    if (number->form == syntax::NumberForm::Hexadecimal) {
      warn_of_change(context.reporter, range,
                     "AGS 4 obeys a minus before a hexadecimal literal, and AGS 3 ignores it")
          .hint("remove the minus, or write -({}) if it is meant", context.excerpt(operand.range));
    }
    return nullptr;
  }
  return context.literal(number->bits, &kIntType, range);
}

void check_prefix_form(Context& context, const syntax::Unary& node, Range range) {
  if (node.op == Operator::Plus || node.op == Operator::Complement) {
    context.require(Feature::NewOperators, {range.begin, node.operand->range.begin});
  }
  const auto* inner = node.operand->as<syntax::Unary>();
  if (inner != nullptr && inner->is_postfix && !node.operand->parenthesized) {
    context.warn(Unportable::PrefixBeforeStep, range, context.excerpt(node.operand->range));
  }
  if (inner != nullptr && inner->op == node.op && !node.operand->parenthesized &&
      context.reporter.options().left_to_right) {
    context.require(Feature::RepeatedPrefixes, range);
  }
}

// There is no instruction for either: -a is 0 - a, and ~a is -1 - a.
const Value* subtract_from(Context& context, std::int32_t bits, const Value* operand, Range range) {
  note_number(context, *operand);
  const bool is_float = operand->type->is(TypeKind::Float);
  const Value* minuend = context.literal(bits, is_float ? &kFloatType : &kIntType, range);
  const auto* literal = operand->as<Literal>();
  if (literal != nullptr && (context.has(Feature::CheckedConstants) ||
                             literal->bits != std::numeric_limits<std::int32_t>::min())) {
    return fold(context, Operator::Subtract, *minuend, *operand, range);
  }
  return context.value(
      checked::Binary{is_float ? Opcode::FSubReg : Opcode::SubReg, minuend, operand}, minuend->type,
      range);
}

// The type that both branches of a `?:` convert to, or null.
const Type* common_type(const Context& context, const Type& a, const Type& b) {
  if (a.is_block() || b.is_block()) return nullptr;
  if (converts(context, b, a)) return &a;
  return converts(context, a, b) ? &b : nullptr;
}

const Value* check_choice(Context& context, const syntax::Conditional& node, Range range) {
  if (node.condition->as<syntax::Conditional>() == nullptr) {
    context.require(Feature::NewOperators, {node.condition->range.end, node.if_false->range.begin});
  }
  const syntax::Conditional* before = chained_before(node);
  const Value* condition = before != nullptr ? check_choice(context, *before, node.condition->range)
                                             : check_value(context, *node.condition);
  const Value* if_true =
      node.if_true != nullptr ? check_convertible(context, *node.if_true) : condition;
  const Value* if_false = check_convertible(context, *node.if_false);
  const auto may_be_delegate = [](const Value* value) {
    return value->type->is_delegate() || value->type->is(TypeKind::Null) || value->is_error();
  };
  const bool chooses_delegate = may_be_delegate(if_true) && may_be_delegate(if_false);
  if_true = as_string_object(context, use_function(context, if_true, chooses_delegate));
  if_false = as_string_object(context, use_function(context, if_false, chooses_delegate));
  if (condition->is_error() || if_true->is_error() || if_false->is_error())
    return context.error(range);

  if (condition->type->is_block() && !condition->type->is_raw_text()) {
    context.report(Problem::InvalidCondition, condition->range, "'{}' cannot be a condition",
                   *condition->type);
    return context.error(range);
  }
  const Type* type = common_type(context, *if_true->type, *if_false->type);
  if (type == nullptr) {
    context.report(Problem::TypeMismatch, {if_true->range.begin, if_false->range.end},
                   "the two results have no type in common: '{}' and '{}'", *if_true->type,
                   *if_false->type);
    return context.error(range);
  }
  note_operands(context, node.if_true != nullptr ? Operator::Equal : Operator::Or, *if_true,
                *if_false);
  if (condition->as<Literal>() != nullptr) {
    if (const auto* chosen = (is_zero(*condition) ? if_false : if_true)->as<Literal>()) {
      return context.value(*chosen, type, range);
    }
  }
  if (node.if_true == nullptr) {
    return context.value(checked::Binary{Opcode::Jnz, if_true, if_false}, type, range);
  }
  const Type* enumeration = (if_true->enumeration() != nullptr ? if_true : if_false)->enumeration();
  return context.value(checked::Conditional{condition, if_true, if_false, enumeration}, type,
                       range);
}

// `warned` if a warning about grouping already covers the operations outside parentheses.
const Value* check_operations(Context& context, const syntax::Expression& whole, bool warned) {
  // A long sum nests to the left, so that side is walked in a loop.
  std::vector<const syntax::Expression*>& spine = context.operator_spine;
  const std::size_t outer = spine.size();
  const syntax::Expression* first = &whole;
  std::size_t enclosed = std::numeric_limits<std::size_t>::max();  // Where parentheses start.
  while (const auto* node = first->as<syntax::Binary>()) {
    if (first->parenthesized) enclosed = std::min(enclosed, spine.size());
    spine.push_back(first);
    first = node->left;
  }

  const Value* result = check_convertible(context, *first);
  while (spine.size() > outer) {
    const syntax::Expression& expression = *spine.back();
    spine.pop_back();
    const syntax::Binary& node = *expression.as<syntax::Binary>();
    const bool covered = (warned && spine.size() < enclosed) || check_grouping(context, node);
    const bool continues =
        !node.right->parenthesized && node.right->as<syntax::Binary>() != nullptr;
    const Value* right = continues ? check_operations(context, *node.right, covered)
                                   : check_convertible(context, *node.right);
    result = apply(context, node, result, right, expression.range);
  }
  return result;
}

}  // namespace

std::optional<Opcode> choose_opcode(Context& context, Operator op, const Value& left,
                                    const Value& right, Range range) {
  if (left.is_error() || right.is_error()) return std::nullopt;
  const Type& a = *left.type;
  const Type& b = *right.type;
  const std::optional<Opcode> opcode = find_opcode(context, op, a, b);
  if (!opcode) {
    const Report report =
        context.report(Problem::InvalidOperands, range, "'{}' does not apply to '{}' and '{}'",
                       spelling(op), a, b);
    if (a.is_number() && b.is_number() && a.kind != b.kind) {
      report.hint("ints and floats never mix; convert one with IntToFloat() or FloatToInt()");
    } else if (op == Operator::Add && (a.is_text() || b.is_text())) {
      report.hint("join text with Append() or String.Format()");
    } else if (is_equality(op) && (is_zero(left) || is_zero(right)) &&
               (a.is_handle() || b.is_handle())) {
      report.hint("compare a pointer with 'null'");
    }
    return std::nullopt;
  }
  note_operands(context, op, left, right);
  if ((op == Operator::Divide || op == Operator::Modulo) && is_zero(right) &&
      !both_constant(context, left, right)) {
    context.report(Problem::CertainFailure, range, "this divides by zero");
  }
  return opcode;
}

const Value* check_binary(Context& context, const syntax::Expression& whole) {
  return check_operations(context, whole, false);
}

const Value* check_prefix(Context& context, const syntax::Unary& node, Range range) {
  check_prefix_form(context, node, range);
  if (node.op == Operator::Negate) {
    if (const Value* literal = check_negative_literal(context, *node.operand, range))
      return literal;
    check_grouping(context, node, range);
  }
  const Value* operand = check_value(context, *node.operand);
  const Type& type = *operand->type;
  if (type.is_error()) return operand;

  const bool takes_floats = node.op == Operator::Negate || node.op == Operator::Plus;
  const bool tests_array = node.op == Operator::Not && type.is(TypeKind::DynamicArray) &&
                           context.has(Feature::LooseOperands);
  if (!counts_as_integer(context, type) && !(takes_floats && type.is(TypeKind::Float)) &&
      !tests_array) {
    const Report report = context.report(Problem::InvalidOperands, range,
                                         "'{}' does not apply to '{}'", spelling(node.op), type);
    if (node.op == Operator::Not && type.is_handle()) {
      report.hint("write '{} == null'", context.excerpt(operand->range));
    }
    return context.error(range);
  }
  switch (node.op) {
    case Operator::Negate: return subtract_from(context, 0, operand, range);
    case Operator::Complement: return subtract_from(context, -1, operand, range);
    case Operator::Plus:
      return operand->is_place() ? context.value(checked::Retyped{operand}, &type, range) : operand;
    default:
      return operand->as<Literal>() != nullptr
                 ? context.literal(is_zero(*operand) ? 1 : 0, &kIntType, range)
                 : logical_not(context, operand, range);
  }
}

const Value* check_conditional(Context& context, const syntax::Conditional& node, Range range) {
  check_grouping(context, node);
  return check_choice(context, node, range);
}

}  // namespace ccs::compiler
