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

void note_number(Context& context, const Value& value) { note(context, value.enumeration()); }

void note_conversion(Context& context, const Value& value, const Type& to) {
  const bool are_arrays = to.is(TypeKind::DynamicArray) && value.type->is(TypeKind::DynamicArray);
  const Type& source = innermost(*value.type);
  const Type& target = are_arrays ? innermost(to) : to;
  const Type* from = are_arrays && source.is_enum() ? &source : value.enumeration();
  if (from == &target) return;
  note(context, from);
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

void note_array_size(Context& context, const syntax::Expression& size) {
  const auto* reference = size.as<syntax::Reference>();
  if (reference == nullptr || reference->name.identifier->local != nullptr) return;
  const Symbol* symbol = reference->name.identifier->global;
  const Constant* constant = symbol != nullptr ? symbol->as<Constant>() : nullptr;
  if (constant != nullptr && constant->enumeration != nullptr &&
      constant->bits == constant->enumeration->greatest_value) {
    context.unit.enum_sizes[constant->enumeration->id] = constant;
  }
}

}  // namespace ccs::compiler
