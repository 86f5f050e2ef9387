#include "compiler/check/enum_uses.h"

namespace ccs::compiler {
namespace {

using checked::Value;

void note(Context& context, const Type* enumeration) {
  if (enumeration != nullptr && enumeration->can_be_renumbered())
    context.unit.enums_used_as_numbers.insert(enumeration->id);
}

// A literal such as 0 or -1 that stands for "none" stays what it is when the names move.
bool is_sentinel(const Value& value, const Type& enumeration) {
  const auto* literal = value.as<checked::Literal>();
  return literal != nullptr && value.enumeration() == nullptr &&
         (literal->bits == 0 || literal->bits < enumeration.least_value ||
          literal->bits > enumeration.greatest_value);
}

}  // namespace

void note_number(Context& context, const Value& value) {
  // `&&` and `||` may give an operand as their result. A chain nests to the left.
  const Value* rest = &value;
  for (const auto* node = rest->as<checked::Binary>(); node != nullptr;
       node = rest->as<checked::Binary>()) {
    if (node->opcode != Opcode::Jz && node->opcode != Opcode::Jnz) break;
    note_number(context, *node->right);
    if (node->opcode == Opcode::Jz) return;
    rest = node->left;
  }
  note(context, rest->enumeration());
}

void note_conversion(Context& context, const Value& value, const Type& to) {
  const bool are_arrays = to.is(TypeKind::DynamicArray) && value.type->is(TypeKind::DynamicArray);
  const Type& source = innermost(*value.type);
  const Type& target = are_arrays ? innermost(to) : to;
  const Type* from = are_arrays && source.is_enum() ? &source : value.enumeration();
  if (from == &target) return;
  note(context, from);
  note_number(context, value);
  if (target.is_enum() && !is_sentinel(value, target)) note(context, &target);
}

void note_operands(Context& context, Operator op, const Value& left, const Value& right) {
  if (!is_comparison(op)) {
    note_number(context, left);
    note_number(context, right);
  } else if (const Type* enumeration = left.enumeration()) {
    note_conversion(context, right, *enumeration);
  } else if (right.enumeration() != nullptr) {
    note_conversion(context, left, *right.enumeration());
  }
}

const Constant* enum_value_named(const syntax::Expression& expression) {
  const auto* reference = expression.as<syntax::Reference>();
  if (reference == nullptr || reference->name.identifier->local != nullptr) return nullptr;
  const Symbol* symbol = reference->name.identifier->global;
  const Constant* constant = symbol != nullptr ? symbol->as<Constant>() : nullptr;
  return constant != nullptr && constant->enumeration != nullptr ? constant : nullptr;
}

void note_array_size(Context& context, const syntax::Expression& size) {
  const Constant* constant = enum_value_named(size);
  if (constant != nullptr && constant->bits == constant->enumeration->greatest_value) {
    context.unit.enum_sizes[constant->enumeration->id] = constant;
  }
}

}  // namespace ccs::compiler
