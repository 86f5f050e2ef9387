// `=`, the operators such as `+=`, and `++` and `--`.
#include <bit>

#include "compiler/check/conversions.h"
#include "compiler/check/enum_mixing.h"
#include "compiler/check/expressions.h"
#include "compiler/check/members.h"
#include "compiler/check/operators.h"
#include "compiler/check/scope.h"
#include "compiler/check/temporaries.h"
#include "compiler/check/type_names.h"

namespace ccs::compiler {
namespace {

using checked::Value;

// The variable, field or attribute that the target is, or is an element of.
Selection assigned_symbol(const Value& target) {
  const Value* whole = &target;
  while (const auto* element = whole->as<checked::ElementPlace>()) whole = element->array;
  if (const auto* local = whole->as<checked::LocalPlace>()) return {local->variable};
  if (const auto* global = whole->as<checked::GlobalPlace>()) return {global->variable};
  if (const auto* field = whole->as<checked::FieldPlace>()) return {field->field, field->object};
  if (const auto* access = target.as<checked::AttributeAccess>())
    return {access->attribute, access->object};
  return {};
}

// `directly` is false for the struct that holds the field being assigned.
bool check_guards(Context& context, const Value& target, Range range, bool directly) {
  const auto [symbol, object] = assigned_symbol(target);
  if (symbol == nullptr) return true;
  const bool readonly = symbol->has(Qualifier::Readonly);
  const bool guarded = symbol->has(Qualifier::WriteProtected) && !is_this(object);
  if (readonly || guarded) {
    const bool enforced = context.has(Feature::StrictAccess) ||
                          (directly && (guarded || symbol->kind != SymbolKind::Field));
    context
        .report(enforced ? Problem::NotAssignable : Problem::UnenforcedAccess, range, "'{}' {}",
                *symbol, readonly ? "is read-only" : "is only to be written through 'this'")
        .note(symbol->location, "it is declared here");
    return !enforced;
  }
  const bool is_part = symbol->kind == SymbolKind::Field && object->type->is(TypeKind::Struct);
  return !is_part || check_guards(context, *object, range, false);
}

const Value* check_target(Context& context, const syntax::Expression& expression) {
  const Value* target = check_place(context, expression);
  if (target->is_error()) return target;
  if (!target->is_place() && target->as<checked::AttributeAccess>() == nullptr) {
    context.report(Problem::NotAssignable, target->range,
                   "only a variable, field or attribute can be assigned");
  } else if (target->type->is(TypeKind::Struct) || target->type->is(TypeKind::Array)) {
    context
        .report(Problem::NotAssignable, target->range, "'{}' cannot be assigned as a whole",
                *target->type)
        .hint("assign its {} one by one", target->type->is_array() ? "elements" : "fields");
  } else if (target->type->is(TypeKind::TextBuffer) &&
             !context.require(Feature::TextAssignment, target->range)) {
    return context.error(target->range);
  } else if (check_guards(context, *target, target->range, true) &&
             check_write_is_kept(context, *target)) {
    return target;
  }
  return context.error(target->range);
}

// `Foo* p = ...`, where Foo is no type, has been parsed as a product.
bool recover_declaration(Context& context, const syntax::Expression& target) {
  const auto* product = target.as<syntax::Binary>();
  if (product == nullptr || product->op != Operator::Multiply) return false;
  const auto* type = product->left->as<syntax::Reference>();
  const auto* variable = product->right->as<syntax::Reference>();
  if (type == nullptr || variable == nullptr || type->name.identifier->local != nullptr ||
      type->name.identifier->global != nullptr) {
    return false;
  }
  const Symbol placeholder{SymbolKind::Constant, variable->name.text(),
                           resolve_name(context, type->name)};
  declare_local(context, variable->name, context.make(Constant{placeholder}));
  return true;
}

const Value* assign(Context& context, const Value* target, const Value* value, Range range) {
  const Symbol* symbol = assigned_symbol(*target).symbol;
  const bool copies_text = target->type->is(TypeKind::OldString) && target->is_place() &&
                           context.has(Feature::TextAssignment);
  if (copies_text)
    target = context.value(checked::Retyped{target}, &kTextBufferType, target->range);
  if (target->as<checked::AttributeAccess>() != nullptr)
    check_enum_mixing(context, *value, *target->type, symbol->location);
  value = convert(context, value, *target->type, symbol != nullptr ? symbol->location : Location());
  return context.value(checked::Assignment{target, value}, &kVoidType, range);
}

}  // namespace

const Value* check_assignment(Context& context, const syntax::Assignment& node, Range range) {
  if (recover_declaration(context, *node.target)) return context.error(range);
  const Value* target = check_target(context, *node.target);
  if (node.op == Operator::None) {
    return assign(context, target, check_convertible(context, *node.value), range);
  }

  const Value* value = check_value(context, *node.value);
  if (node.op == Operator::Modulo) context.require(Feature::NewOperators, node.operator_range);
  const std::optional<Opcode> opcode =
      choose_opcode(context, node.op, *target, *value, node.operator_range);
  if (!opcode) return context.error(range);
  const bool twice = target->has_effects && context.has(Feature::TargetTwice);
  return context.value(checked::Update{*opcode, false, twice, target, value}, &kVoidType, range);
}

const Value* check_step(Context& context, const syntax::Unary& node, Range range,
                        bool value_is_used) {
  if (value_is_used || !node.is_postfix) context.require(Feature::StepExpressions, range);
  const Value* target = check_target(context, *node.operand);
  if (target->is_error()) return target;

  const bool is_float = target->type->is(TypeKind::Float);
  if (!target->type->is_number() || (is_float && !context.has(Feature::FloatSteps))) {
    const Report report =
        context.report(Problem::InvalidOperands, range, "'{}' does not apply to '{}'",
                       spelling(node.op), *target->type);
    if (is_float) report.hint("write '{}= 1.0'", spelling(node.op).front());
    return context.error(range);
  }
  const Value* one =
      context.literal(is_float ? std::bit_cast<std::int32_t>(1.0F) : 1, target->type, range);
  const Operator op = node.op == Operator::Increment ? Operator::Add : Operator::Subtract;
  const std::optional<Opcode> opcode = choose_opcode(context, op, *target, *one, range);
  return context.value(checked::Update{opcode.value_or(Opcode::AddReg),
                                       value_is_used && node.is_postfix, false, target, one},
                       value_is_used ? target->type : &kVoidType, range);
}

}  // namespace ccs::compiler
