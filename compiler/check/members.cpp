#include "compiler/check/members.h"

#include "compiler/check/conversions.h"
#include "compiler/check/delegates.h"
#include "compiler/check/expressions.h"
#include "compiler/check/missing_names.h"
#include "compiler/check/portability.h"
#include "compiler/check/scope.h"

namespace ccs::compiler {
namespace {

using checked::Value;

void check_access(Context& context, const Symbol& member, const Value* object, Range range) {
  if (!member.has(Qualifier::Protected) || is_this(object)) return;
  const Type* inside = context.current_struct();
  if (object == nullptr && inside != nullptr && derives_from(*inside, *member.owner)) {
    return context.warn(Unportable::ProtectedThroughType, range, member.name);
  }
  const bool enforced = member.kind != SymbolKind::Function || context.has(Feature::StrictAccess);
  context
      .report(enforced ? Problem::InaccessibleMember : Problem::UnenforcedAccess, range,
              "'{}' is protected, and so only to be reached through 'this'", member)
      .note(member.location, "it is declared here");
}

// `object` is null where the member is reached through its type.
Selection select_found(Context& context, const Symbol& member, const Value* object,
                       const syntax::Name& name) {
  context.note(name, &member);
  if (!is_usable_at(context, member, name.range)) {
    report_early_use(context, name, member);
  } else if (!is_visible(context, member, name.range)) {
    context.warn(Unportable::LaterMethod, name.range, member.name);
  }
  if (object == nullptr && !member.has(Qualifier::Static)) {
    context
        .report(Problem::NeedsObject, name.range, "'{}' is not static, so it needs an object",
                member)
        .note(member.location, "it is declared here");
    return {};
  }
  check_access(context, member, object, name.range);
  return {&member, object};
}

Selection select_member(Context& context, const Type& owner, const Value* object,
                        const syntax::Name& name) {
  const Symbol* member = find_member(context, owner, name.text(), &name.range);
  if (member == nullptr) member = find_member(context, owner, name.text());
  if (member != nullptr) return select_found(context, *member, object, name);

  const Type& definition = context.definition_of(owner);
  if (definition.complete) {
    report_unknown_member(context, definition, name);
  } else {
    context
        .report(Problem::IncompleteType, name.range, "the members of '{}' are not declared", owner)
        .note(owner.location, "it is only declared ahead, here");
  }
  return {};
}

void check_hidden_member(Context& context, const syntax::Name& name, const Symbol& global,
                         const Symbol& member) {
  // `f(this T*)` often passes its work on to a plain function `f`.
  if (member.kind == SymbolKind::Function) return;
  context
      .report(Problem::GlobalHidesMember, name.range,
              "this is the global '{}', not the member '{}'", global, member)
      .note(global.location, "the global is declared here")
      .hint("for the member, write '{}.{}'",
            context.function->function->takes_object() ? "this" : member.owner->name, name.text());
}

Selection select_name(Context& context, const syntax::Name& name) {
  Identifier& identifier = *name.identifier;
  if (identifier.local != nullptr) {
    identifier.local->is_used = true;
    context.note(name, identifier.local->symbol);
    return {identifier.local->symbol};
  }
  const Type* inside = context.current_struct();
  const Symbol* member =
      inside != nullptr ? find_member(context, *inside, name.text(), &name.range) : nullptr;
  const bool implied = member != nullptr && context.has(Feature::ImplicitThis);

  if (const Symbol* global = identifier.global) {
    const bool usable = is_usable_at(context, *global, name.range);
    if (usable || !implied) {
      if (!usable) report_early_use(context, name, *global);
      if (implied && global->kind != SymbolKind::Type)
        check_hidden_member(context, name, *global, *member);
      identifier.global_is_used = true;
      context.note(name, global);
      return {global};
    }
  }
  if (member == nullptr) {
    if (identifier.fallback == nullptr) report_unknown_name(context, name);
    context.note(name, identifier.fallback);
    return {identifier.fallback};
  }
  context.require(Feature::ImplicitThis, name.range);
  const Value* self = context.function->function->takes_object()
                          ? context.value(checked::ThisPlace{}, inside, name.range)
                          : nullptr;
  return select_found(context, *member, self, name);
}

Selection select_length(Context& context, const Value* array, const syntax::Name& name) {
  const Attribute* length = context.unit.totals.array_length;
  if (name.text() == length->name && array->type->is(TypeKind::DynamicArray)) {
    context.note(name, length);
    return {length, array};
  }
  const Report report = context.report(Problem::UnknownMember, name.range,
                                       "'{}' has no member '{}'", *array->type, name.text());
  if (array->type->is(TypeKind::DynamicArray)) {
    report.hint("the only member of a dynamic array is 'Length'");
  } else if (name.text() == length->name && array->type->is(TypeKind::Array)) {
    report.hint("only a dynamic array has a length; this one always has {} elements",
                array->type->count);
  }
  return {};
}

// Says whether a name follows the '.', as one always does unless there is an index.
bool note_receiver(Context& context, const syntax::Member& member, const Type& type,
                   const Value* object) {
  if (context.index == nullptr) return true;
  using enum NameIndex::Receiver::Kind;
  const auto kind_of_object = is_this(object) ? This : Object;
  context.index->receivers.push_back({member.object->range.end, &context.definition_of(type),
                                      object != nullptr ? kind_of_object : TypeName});
  return static_cast<bool>(member.name);
}

// What stands before '.' or '['.
const Value* check_prefix_of_path(Context& context, const syntax::Expression& expression) {
  if (expression.as<syntax::Call>() != nullptr)
    context.require(Feature::CallChains, expression.range);
  return check_place(context, expression);
}

void check_constant_index(Context& context, const Type& array, const Value& index) {
  const auto* literal = index.as<checked::Literal>();
  if (literal == nullptr || index.is_error()) return;
  const Problem problem =
      context.has(Feature::CheckedConstants) ? Problem::InvalidIndex : Problem::CertainFailure;
  if (literal->bits < 0) {
    context.report(problem, index.range, "the index {} is negative", literal->bits);
  } else if (array.is(TypeKind::Array) &&
             static_cast<std::uint32_t>(literal->bits) >= array.count) {
    context.report(problem, index.range,
                   "the index {} is past the last element of '{}', which is {}", literal->bits,
                   array, array.count - 1);
  }
}

}  // namespace

const Value* value_of(Context& context, const Selection& selection, Range range) {
  const auto& [symbol, object] = selection;
  if (symbol == nullptr || symbol->type->is_error()) return context.error(range);
  if (const auto* local = symbol->as<LocalVariable>()) {
    return context.value(checked::LocalPlace{local}, symbol->type, range);
  }
  if (const auto* global = symbol->as<Global>()) {
    return context.value(checked::GlobalPlace{global}, symbol->type, range);
  }
  if (const auto* field = symbol->as<Field>()) {
    return context.value(checked::FieldPlace{object, field}, symbol->type, range);
  }
  if (const auto* constant = symbol->as<Constant>()) {
    return context.value(checked::Literal{constant->bits, constant->enumeration}, symbol->type,
                         range);
  }
  const auto* attribute = symbol->as<Attribute>();
  if (attribute != nullptr && !attribute->is_indexed) {
    return context.value(checked::AttributeAccess{attribute, object, nullptr}, symbol->type, range);
  }
  const std::string_view reason = attribute != nullptr ? "an indexed attribute, and needs '[...]'"
                                  : symbol->kind == SymbolKind::Function
                                      ? "a function; call it with '()'"
                                      : "a type, not a value";
  context.report(Problem::NotAValue, range, "'{}' is {}", *symbol, reason)
      .note(symbol->location, "it is declared here");
  return context.error(range);
}

Selection select(Context& context, const syntax::Expression& expression) {
  const auto* member = expression.as<syntax::Member>();
  if (member == nullptr) return select_name(context, expression.as<syntax::Reference>()->name);

  const Value* object = nullptr;
  if (const auto* reference = member->object->as<syntax::Reference>()) {
    const Selection first = select_name(context, reference->name);
    if (first.symbol != nullptr && first.symbol->kind == SymbolKind::Type) {
      if (!note_receiver(context, *member, *first.symbol->type, nullptr)) return {};
      return select_member(context, *first.symbol->type, nullptr, member->name);
    }
    object = value_of(context, first, member->object->range);
  } else {
    object = check_prefix_of_path(context, *member->object);
  }
  const Type& type = object->type->is(TypeKind::Pointer) ? *object->type->element : *object->type;
  if (type.is_error() || !note_receiver(context, *member, type, object)) return {};
  if (!type.is(TypeKind::Struct)) return select_length(context, object, member->name);
  return select_member(context, type, object, member->name);
}

const Value* check_name(Context& context, const syntax::Expression& whole) {
  const auto [symbol, object] = select(context, whole);
  if (symbol != nullptr && symbol->kind == SymbolKind::Function && !symbol->type->is_error()) {
    return refer_to_function(context, *symbol->as<Function>(), object, whole.range);
  }
  return value_of(context, {symbol, object}, whole.range);
}

const Value* check_index(Context& context, const syntax::Index& node, Range range) {
  const Selection selection = is_name(*node.array) ? select(context, *node.array) : Selection();
  const Value* index = convert(context, check_value(context, *node.index), kIntType);
  const Attribute* attribute =
      selection.symbol != nullptr ? selection.symbol->as<Attribute>() : nullptr;
  if (attribute != nullptr && attribute->is_indexed) {
    return context.value(checked::AttributeAccess{attribute, selection.object, index},
                         attribute->type, range);
  }

  const Value* array = is_name(*node.array) ? value_of(context, selection, node.array->range)
                                            : check_prefix_of_path(context, *node.array);
  if (array->is_error()) return context.error(range);
  if (!array->type->is_array()) {
    const Report report =
        context.report(Problem::NotAnArray, array->range,
                       "'{}' is not an array, so it takes no index", *array->type);
    if (array->type->is_string_object()) report.hint("for a character, write '.Chars[...]'");
    return context.error(range);
  }
  check_constant_index(context, *array->type, *index);
  if (context.checks_portability) check_portable_index(context, node, *array);
  return context.value(checked::ElementPlace{array, index}, array->type->element, range);
}

}  // namespace ccs::compiler
