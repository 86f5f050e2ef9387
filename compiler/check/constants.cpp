#include "compiler/check/constants.h"

#include <bit>
#include <cmath>

#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/portability.h"
#include "compiler/check/type_names.h"

namespace ccs::compiler {
namespace {

using checked::Literal;
using checked::Value;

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

template <typename Number>
Number calculate(Operator op, Number a, Number b) {
  switch (op) {
    case Operator::Add: return a + b;
    case Operator::Subtract: return a - b;
    case Operator::Multiply: return a * b;
    default: return a / b;
  }
}

// In 64 bits, so that the caller can see an overflow. Shifts work as they do at run time.
std::int64_t calculate_integer(Operator op, std::int32_t a, std::int32_t b) {
  constexpr std::int32_t kShiftMask = 31;
  switch (op) {
    case Operator::Modulo: return std::int64_t{a} % b;
    case Operator::ShiftLeft: return a << (b & kShiftMask);
    case Operator::ShiftRight: return a >> (b & kShiftMask);
    case Operator::BitAnd: return a & b;
    case Operator::BitOr: return a | b;
    case Operator::BitXor: return a ^ b;
    default: return calculate<std::int64_t>(op, a, b);
  }
}

const Value* refuse(Context& context, Range range, std::string_view reason) {
  context.report(Problem::InvalidConstant, range, "this constant expression {}", reason);
  return context.error(range);
}

const Value* fold_floats(Context& context, Operator op, float a, float b, Range range) {
  if (is_comparison(op)) return context.literal(compare(op, a, b) ? 1 : 0, &kIntType, range);
  if (op == Operator::Divide && b == 0) return refuse(context, range, "divides by zero");
  const float result = calculate(op, a, b);
  if (!std::isfinite(result)) return refuse(context, range, "does not fit in a float");
  return context.literal(std::bit_cast<std::int32_t>(result), &kFloatType, range);
}

const Value* fold_integers(Context& context, Operator op, std::int32_t a, std::int32_t b,
                           Range range) {
  if (is_comparison(op)) return context.literal(compare(op, a, b) ? 1 : 0, &kIntType, range);
  if ((op == Operator::Divide || op == Operator::Modulo) && b == 0) {
    return refuse(context, range, "divides by zero");
  }
  if ((op == Operator::ShiftLeft || op == Operator::ShiftRight) && b < 0) {
    return refuse(context, range, "shifts by a negative count");
  }
  const std::int64_t result = calculate_integer(op, a, b);
  if (!std::in_range<std::int32_t>(result)) return refuse(context, range, "does not fit in an int");
  return context.literal(static_cast<std::int32_t>(result), &kIntType, range);
}

// One literal or name, perhaps after a minus.
bool is_plain(const syntax::Expression& expression) {
  const auto* unary = expression.as<syntax::Unary>();
  const bool negated = unary != nullptr && unary->op == Operator::Negate;
  const syntax::Expression& operand = negated ? *unary->operand : expression;
  return !expression.parenthesized && !operand.parenthesized &&
         operand.as<syntax::Binary>() == nullptr && operand.as<syntax::Unary>() == nullptr;
}

}  // namespace

const Value* fold(Context& context, Operator op, const Value& left, const Value& right,
                  Range range) {
  const std::int32_t a = left.as<Literal>()->bits;
  const std::int32_t b = right.as<Literal>()->bits;
  return right.type->is(TypeKind::Float)
             ? fold_floats(context, op, std::bit_cast<float>(a), std::bit_cast<float>(b), range)
             : fold_integers(context, op, a, b, range);
}

const Value* check_constant(Context& context, const syntax::Expression& expression) {
  if (!is_plain(expression) && !context.require(Feature::ConstantExpressions, expression.range)) {
    return context.error(expression.range);
  }
  if (context.checks_portability) check_portable_constant(context, expression);
  const Value* value = check_value(context, expression);
  if (value->is_error() || value->as<Literal>() != nullptr) return value;
  const Report report = context.report(Problem::NotConstant, expression.range,
                                       "this must be a number that is known when compiling");
  if (value->is_place() && !context.has(Feature::Constants)) {
    report.hint(
        "constants need AGS 4; in AGS 3, 'const' makes a variable, so use #define or an enum");
  }
  return context.error(expression.range);
}

std::optional<std::int32_t> check_constant(Context& context, const syntax::Expression& expression,
                                           const Type& type) {
  const Value* value = convert(context, check_constant(context, expression), type);
  if (value->is_error()) return std::nullopt;
  return value->as<Literal>()->bits;
}

bool declares_constants(const Context& context, const syntax::Declaration& declaration) {
  const Symbol* type = declaration.type.name.identifier->global;
  return context.has(Feature::Constants) && declaration.qualifiers.has(Qualifier::Const) &&
         !declaration.qualifiers.has(Qualifier::Attribute) && type != nullptr &&
         (type->type == &kIntType || type->type == &kFloatType) && declaration.body == nullptr;
}

const Constant* make_constant(Context& context, const syntax::Declaration& declaration,
                              const syntax::Declarator& declarator, const Type* owner) {
  const syntax::Name& name = declarator.name;
  Constant constant{{SymbolKind::Constant, name.text(), &kErrorType, Qualifier::Static,
                     context.at(name.range), owner}};
  if (&declarator == declaration.declarators.first) {
    check_qualifiers(context, declaration.qualifiers,
                     owner != nullptr ? Qualifier::Const | Qualifier::Static : Qualifier::Const,
                     "a constant");
  }
  const Type* type = resolve_type(context, declaration.type);
  if (declarator.initializer == nullptr || !declarator.dimensions.empty() || declarator.owner ||
      declaration.type.dynamic_dimensions > 0 || declaration.no_loop_check) {
    context
        .report(Problem::InvalidDeclaration, name.range,
                "a constant is one number, given as 'const {} {} = ...'", *type, name.text())
        .hint("for a variable that cannot be assigned, write 'readonly'");
  } else if (const auto bits = check_constant(context, *declarator.initializer, *type)) {
    constant.type = type;
    constant.bits = *bits;
  }
  return context.make(constant);
}

}  // namespace ccs::compiler
