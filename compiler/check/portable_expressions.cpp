// What AGS refuses in an expression as it is written, which the checked tree no longer shows.
#include <cstdlib>
#include <limits>
#include <string>
#include <vector>

#include "compiler/check/portability.h"

namespace ccs::compiler {
namespace {

// Each operator and operand of what may be a constant.
std::vector<const syntax::Expression*> parts_of(const syntax::Expression& whole) {
  std::vector<const syntax::Expression*> parts = {&whole};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const syntax::Expression& part = *parts[i];
    if (const auto* unary = part.as<syntax::Unary>()) {
      parts.push_back(unary->operand);
    } else if (const auto* binary = part.as<syntax::Binary>()) {
      parts.insert(parts.end(), {binary->left, binary->right});
    } else if (const auto* choice = part.as<syntax::Conditional>()) {
      parts.insert(parts.end(), {choice->condition, choice->if_false});
      if (choice->if_true != nullptr) parts.push_back(choice->if_true);
    }
  }
  return parts;
}

}  // namespace

void check_portable_constant(Context& context, const syntax::Expression& expression) {
  for (const syntax::Expression* part : parts_of(expression)) {
    if (part->as<syntax::Cast>() != nullptr) context.warn(Unportable::ConstantCast, part->range);
  }
}

void check_early_constant(Context& context, const syntax::Expression& expression) {
  for (const syntax::Expression* part : parts_of(expression)) {
    const auto* reference = part->as<syntax::Reference>();
    const Symbol* symbol = reference != nullptr ? reference->name.identifier->global : nullptr;
    const Constant* constant = symbol != nullptr ? symbol->as<Constant>() : nullptr;
    if (part->as<syntax::Member>() != nullptr ||
        (constant != nullptr && constant->enumeration == nullptr)) {
      context.warn(Unportable::EarlyConstant, part->range, context.excerpt(part->range));
    }
  }
}

std::string_view spelling_of_default(const Context& context, const syntax::Expression& value) {
  const auto* number = value.as<syntax::Number>();
  if (number == nullptr || number->form == syntax::NumberForm::Decimal) return {};
  return context.excerpt(value.range);
}

// AGS 4 tests the magnitudes of the operands, so it never reaches the least int.
void check_portable_folding(Context& context, Operator op, const checked::Value& left,
                            const checked::Value& right, Range range) {
  constexpr std::int64_t kLeast = std::numeric_limits<std::int32_t>::min();
  constexpr std::int64_t kBits = 32;
  if (!right.type->is(TypeKind::Integer)) return;
  const std::int64_t a = left.as<checked::Literal>()->bits;
  const std::int64_t b = right.as<checked::Literal>()->bits;
  if (a == 0 || b == 0) return;
  if ((op == Operator::Add && a + b == kLeast) || (op == Operator::Subtract && a - b == kLeast) ||
      (op == Operator::Multiply && a * b == kLeast)) {
    context.warn(Unportable::ConstantOverflow, range, std::to_string(kLeast));
  } else if (op == Operator::Modulo && a == kLeast && b == -1) {
    context.warn(Unportable::ConstantOverflow, range, "0");
  } else if (op == Operator::ShiftLeft && b > 0 && std::abs(a) >> (-b & (kBits - 1)) != 0) {
    context.warn(Unportable::ConstantOverflow, range,
                 std::to_string(static_cast<std::int32_t>(a << (b % kBits))));
  }
}

// AGS 4 reads the first entry of an array's list as an expression, to see whether it is an index.
void check_portable_initializer(Context& context, const Type& type,
                                const syntax::Expression& initializer) {
  if (initializer.parenthesized) context.warn(Unportable::EnclosedInitializer, initializer.range);
  const auto* list = initializer.as<syntax::BraceList>();
  if (list == nullptr || !type.is(TypeKind::Array)) return;
  const syntax::Item* first = list->items.first;
  if (first == nullptr) {
    context.warn(Unportable::EmptyList, initializer.range);
  } else if (first->label == nullptr && first->value->as<syntax::BraceList>() != nullptr) {
    context.warn(Unportable::NestedList, first->range);
  }
}

void check_portable_index(Context& context, const syntax::Index& node,
                          const checked::Value& array) {
  const auto* call = array.as<checked::Call>();
  if (call != nullptr && call->function->owner != nullptr) {
    context.warn(Unportable::IndexOfMethod, array.range);
  } else if (node.follows_comma && !array.type->is(TypeKind::Array)) {
    context.warn(Unportable::CommaInIndex, node.index->range);
  }
}

void check_portable_statement(Context& context, const syntax::Expression& expression) {
  if (!context.checks_portability) return;
  const syntax::Expression* first = &expression;
  while (!first->parenthesized) {
    if (const auto* binary = first->as<syntax::Binary>()) {
      first = binary->left;
    } else if (const auto* step = first->as<syntax::Unary>(); step != nullptr && step->is_postfix) {
      first = step->operand;
    } else {
      return;
    }
  }
  context.warn(Unportable::EnclosedStatement, first->range);
}

}  // namespace ccs::compiler
