#include "compiler/check/expressions.h"

#include "compiler/check/conversions.h"
#include "compiler/check/delegates.h"
#include "compiler/check/enum_uses.h"
#include "compiler/check/type_names.h"

namespace ccs::compiler {
namespace {

using checked::Value;

const Value* check_number(Context& context, const syntax::Number& number, Range range) {
  if (number.form == syntax::NumberForm::OnlyNegative) {
    context.report(Problem::InvalidLiteral, range, "this number fits in an int only after a minus");
    return context.error(range);
  }
  return context.literal(number.bits,
                         number.form == syntax::NumberForm::Float ? &kFloatType : &kIntType, range);
}

const Value* check_this(Context& context, Range range) {
  if (context.current_struct() == nullptr || !context.function->function->takes_object()) {
    context.report(Problem::NeedsObject, range, "there is no 'this' {}",
                   context.current_struct() != nullptr ? "in a static method" : "outside a method");
    return context.error(range);
  }
  return context.value(checked::ThisPlace{}, &context.definition_of(*context.current_struct()),
                       range);
}

const Value* check_cast(Context& context, const syntax::Cast& node, Range range) {
  const Value* operand = check_convertible(context, *node.operand);
  const Type* type = dynamic_array_of(context, resolve_type(context, *node.type), node.type->range,
                                      node.type->dynamic_dimensions);
  if (operand->is_error() || type->is_error()) return context.literal(0, type, range);
  if (converts(context, *operand->type, *type) || operand->type->is_delegate() ||
      type->is_delegate()) {
    const Value* converted = convert(context, operand, *type);
    if (const auto* literal = converted->as<checked::Literal>()) {
      return context.literal(literal->bits, type, range);
    }
    return context.value(checked::Retyped{converted}, type, range);
  }
  if (operand->type->is(TypeKind::Pointer) && type->is(TypeKind::Pointer)) {
    return context.value(checked::Downcast{operand}, type, range);
  }
  const Report report = context.report(Problem::InvalidCast, range,
                                       "'as' cannot turn '{}' into '{}'", *operand->type, *type);
  if (operand->type->is_number() && type->is_number()) {
    report.hint("convert it with {}()", type->is(TypeKind::Float) ? "IntToFloat" : "FloatToInt");
  }
  return context.error(range);
}

const Value* check_new_array(Context& context, const syntax::NewArray& node, Range range) {
  const Type* named = resolve_name(context, node.element->name);
  const Type* type = dynamic_array_of(context, named->is_managed() ? named->pointer : named, range,
                                      node.element->dynamic_dimensions + 1);
  if (named->is(TypeKind::Struct) && !named->is_managed())
    context.require(Feature::StructArrays, range);
  const Value* size = convert(context, check_value(context, *node.size), kIntType);
  note_array_size(context, *node.size);
  if (size->type != &kIntType && !size->is_error())
    context.require(Feature::AnyArraySize, size->range);
  if (!type->is_error() && type->element->size == 0) {
    context
        .report(Problem::InvalidNew, range, "there is no array of '{}', as it has no fields",
                *named)
        .note(named->location, "it is declared here");
  }
  return context.value(checked::NewArray{size}, type, range);
}

struct Checker {
  Context& context;
  const syntax::Expression& whole;
  Range range = whole.range;

  const Value* operator()(const syntax::Invalid& /*node*/) const { return context.error(range); }
  const Value* operator()(const syntax::Number& node) const {
    return check_number(context, node, range);
  }
  const Value* operator()(const syntax::Text& node) const {
    return context.value(checked::Text{context.unit.arena.copy(node.bytes)}, &kConstStringType,
                         range);
  }
  const Value* operator()(const syntax::Null& /*node*/) const {
    return context.literal(0, &kNullType, range);
  }
  const Value* operator()(const syntax::This& /*node*/) const { return check_this(context, range); }
  const Value* operator()(const syntax::Reference& /*node*/) const {
    return check_name(context, whole);
  }
  const Value* operator()(const syntax::Member& /*node*/) const {
    return check_name(context, whole);
  }
  const Value* operator()(const syntax::Index& node) const {
    return check_index(context, node, range);
  }
  const Value* operator()(const syntax::Call& node) const {
    return check_call(context, node, range);
  }
  const Value* operator()(const syntax::Unary& node) const {
    return is_step(node.op) ? check_step(context, node, range, true)
                            : check_prefix(context, node, range);
  }
  const Value* operator()(const syntax::Binary& /*node*/) const {
    return check_binary(context, whole);
  }
  const Value* operator()(const syntax::Conditional& node) const {
    return check_conditional(context, node, range);
  }
  const Value* operator()(const syntax::Cast& node) const {
    return check_cast(context, node, range);
  }
  const Value* operator()(const syntax::NewObject& node) const {
    return check_new(context, node, range);
  }
  const Value* operator()(const syntax::NewArray& node) const {
    return check_new_array(context, node, range);
  }
  const Value* operator()(const syntax::Assignment& node) const {
    return check_assignment(context, node, range);
  }
  const Value* operator()(const syntax::BraceList& /*node*/) const {
    context.report(Problem::InvalidInitializer, range,
                   "a list in braces can only initialize a global array or struct");
    return context.error(range);
  }
};

}  // namespace

const Value* check_place(Context& context, const syntax::Expression& expression) {
  return use_function(context, std::visit(Checker{context, expression}, expression.form), false);
}

const Value* check_value(Context& context, const syntax::Expression& expression) {
  return use_function(context, check_convertible(context, expression), false);
}

const Value* check_convertible(Context& context, const syntax::Expression& expression) {
  const Value* value = std::visit(Checker{context, expression}, expression.form);
  if (!value->type->is_managed()) return value;
  return context.value(checked::Retyped{value}, value->type->pointer, value->range);
}

}  // namespace ccs::compiler
