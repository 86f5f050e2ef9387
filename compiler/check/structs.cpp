#include "compiler/check/structs.h"

#include <algorithm>
#include <limits>

#include "compiler/base/limits.h"
#include "compiler/check/attributes.h"
#include "compiler/check/constants.h"
#include "compiler/check/enum_uses.h"
#include "compiler/check/functions.h"
#include "compiler/check/scope.h"
#include "compiler/check/type_names.h"

namespace ccs::compiler {
namespace {

constexpr Qualifier kStructQualifiers = Qualifier::InternalString | Qualifier::Autoptr |
                                        Qualifier::Builtin | Qualifier::Managed |
                                        Qualifier::ManagedBase;
// These pass to the variables that follow a body.
constexpr Qualifier kVariableQualifiers = kAnyImport | Qualifier::Readonly;

// What may stand before a struct or an enum, apart from a struct's own qualifiers.
Qualifier outer_qualifiers(const Context& context, const syntax::Declaration* variables) {
  if (variables != nullptr) return kVariableQualifiers;
  return context.has(Feature::ImportedTypes) ? kAnyImport : Qualifier::None;
}

Qualifier struct_qualifiers(Context& context, const syntax::Struct& definition) {
  const syntax::Qualifiers& written = definition.qualifiers;
  check_qualifiers(context, written,
                   kStructQualifiers | outer_qualifiers(context, definition.variables), "a struct");
  Qualifier set = written.set & kStructQualifiers;
  if (written.has(Qualifier::ManagedBase)) set = set | Qualifier::Managed;
  for (const auto& [qualifier, needed] : {std::pair{Qualifier::InternalString, Qualifier::Autoptr},
                                          std::pair{Qualifier::Autoptr, Qualifier::Managed}}) {
    if (has_any(set, qualifier) && !has_any(set, needed)) {
      context.report(Problem::InvalidQualifier, written.range, "'{}' needs '{}' as well",
                     spelling(qualifier), spelling(needed));
      set = set | needed;
    }
  }
  return set;
}

// The declaration that this one completes or repeats, or null.
const Symbol* declared_ahead(Context& context, const Type& type, const syntax::Name& name) {
  const Symbol* earlier = name.identifier->global;
  if (earlier == nullptr || earlier->kind != SymbolKind::Type || earlier->type->complete)
    return nullptr;
  const Qualifier compared = Qualifier::Autoptr | Qualifier::Builtin | Qualifier::Managed;
  const auto different =
      static_cast<Qualifier>(bits(type.qualifiers) ^ bits(earlier->type->qualifiers)) & compared;
  if (different != Qualifier::None && !context.has(Feature::LooseForwardStructs)) {
    context
        .report(Problem::ConflictingDeclaration, name.range, "'{}' is {}'{}' here", type,
                has_any(type.qualifiers, different) ? "" : "not ", spelling(different))
        .note(earlier->location, "the earlier declaration is here");
  }
  return earlier;
}

// At most one struct has each of the qualifiers `internalstring` and `managedbase`.
void claim_role(Context& context, const Type& type, Qualifier role, const Type*& holder) {
  if (!has_any(type.qualifiers, role)) return;
  if (holder != nullptr && holder->id != type.id) {
    context
        .report(Problem::InvalidQualifier, type.location.range, "'{}' is already the '{}' struct",
                *holder, spelling(role))
        .note(holder->location, "it is declared here");
  } else {
    holder = &type;
  }
}

void claim_roles(Context& context, const Type& type) {
  Totals& totals = context.unit.totals;
  if (has_any(type.qualifiers, Qualifier::ManagedBase) && totals.managed_base == nullptr &&
      totals.first_managed != nullptr && totals.first_managed != totals.string_struct) {
    context
        .report(Problem::InvalidQualifier, type.location.range,
                "the 'managedbase' struct must come before all other managed structs")
        .note(totals.first_managed->location, "this one comes earlier");
  }
  claim_role(context, type, Qualifier::InternalString, totals.string_struct);
  claim_role(context, type, Qualifier::ManagedBase, totals.managed_base);
}

// Empty if the struct can extend the parent.
std::string_view obstacle_to_extending(const Type& type, const Type& parent) {
  if (!parent.complete) return "which is not yet defined";
  if (has_any(type.qualifiers, Qualifier::ManagedBase)) return "as it is the 'managedbase' struct";
  if (type.is_managed() != parent.is_managed()) return "as only one of them is managed";
  if (has_any(parent.qualifiers, Qualifier::Builtin) &&
      !has_any(type.qualifiers, Qualifier::Builtin)) {
    return "which is built in; give that one extender methods instead";
  }
  return {};
}

void set_parent(Context& context, Type& type, const syntax::Name& written) {
  const Type* parent = written ? resolve_struct(context, written) : nullptr;
  if (parent != nullptr) {
    if (const std::string_view obstacle = obstacle_to_extending(type, *parent); !obstacle.empty()) {
      context
          .report(Problem::InvalidParent, written.range, "'{}' cannot extend '{}', {}", type,
                  *parent, obstacle)
          .note(parent->location, "it is declared here");
    }
    if (!parent->complete || nests_too_deeply(context, parent->depth + 1, written.range)) return;
    type.size = parent->size;
    type.holds_handles = parent->holds_handles;
    type.depth = parent->depth + 1;
  } else if (const Type* base = context.unit.totals.managed_base;
             type.is_managed() && base != nullptr && base->id != type.id) {
    parent = base;
  }
  type.parent = parent;
}

bool check_field_type(Context& context, const Type& owner, const Type& type, Range range) {
  const Type* element = &type;
  while (element->is(TypeKind::Array)) element = element->element;
  if (element->is_handle() && owner.is_managed()) context.require(Feature::NestedHandles, range);
  if (!element->is_block()) return true;

  if (!element->complete || (element->is(TypeKind::Struct) && derives_from(owner, *element))) {
    context.report(Problem::InvalidType, range, "'{}' cannot contain a '{}'", owner, *element);
  } else if (has_any(element->qualifiers, Qualifier::Builtin)) {
    context.report(Problem::InvalidType, range, "'{}' is built in, so it cannot be a field",
                   *element);
  } else if (!nests_too_deeply(context, type.depth + 1, range)) {
    context.require(Feature::NestedStructs, range);
    return true;
  }
  return false;
}

void declare_field(Context& context, Type& owner, const Type* declared,
                   const syntax::Declaration& declaration, const syntax::Declarator& declarator) {
  const syntax::Name& name = declarator.name;
  check_qualifiers(
      context, declaration.qualifiers,
      Qualifier::Readonly | Qualifier::Protected | Qualifier::WriteProtected | Qualifier::Const,
      "a field");
  if (declarator.initializer != nullptr) {
    context.report(Problem::InvalidInitializer, declarator.initializer->range,
                   "a field cannot have an initial value; it starts as 0");
  }
  // AGS 4 allows an old string here even if they are turned off.
  if (declared->is_raw_text() && context.has(Feature::NestedStructs)) declared = &kTextBufferType;
  const Type* type = storage_type(context, declared, declaration, declarator);
  if (!check_field_type(context, owner, *type, name.range)) type = &kErrorType;
  if (owner.size + type->size > kMaxDataSize) {
    context.report(Problem::DataTooLarge, name.range, "this makes '{}' larger than {} MiB", owner,
                   kMaxDataSize / kMebibyte);
    type = &kErrorType;
  }
  if (!check_new_member(context, owner, name)) return;

  Field* field = context.make(Field{
      {SymbolKind::Field, name.text(), type, without(declaration.qualifiers.set, Qualifier::Static),
       context.at(name.range), &owner},
      owner.size});
  set_member(context, field);
  owner.fields.append(field);
  if (type->is_error()) return;
  owner.size += type->size;
  owner.holds_handles |= type->holds_handles;
  owner.has_dynamic_array |= type->is(TypeKind::DynamicArray);
  if (type->is_block()) owner.depth = std::max(owner.depth, type->depth + 1);
}

void declare_members(Context& context, Type& owner, const syntax::Declaration& declaration) {
  if (declaration.qualifiers.has(Qualifier::Attribute))
    return declare_attributes(context, declaration, &owner);
  if (declares_constants(context, declaration)) {
    for (const syntax::Declarator& declarator : declaration.declarators) {
      const Constant* constant = make_constant(context, declaration, declarator, &owner);
      if (check_new_member(context, owner, declarator.name)) set_member(context, constant);
    }
    return;
  }
  const Type* type = resolve_type(context, declaration.type, declaration.qualifiers);
  for (const syntax::Declarator& declarator : declaration.declarators) {
    if (declarator.has_parameters) {
      declare_function(context, type, declaration, declarator, &owner);
    } else {
      declare_field(context, owner, type, declaration, declarator);
    }
  }
}

// Leaving a scope then costs nothing for the other fields.
void link_holders(Type& type) {
  const Field** link = &type.first_holder;
  for (Field* field = type.fields.first; field != nullptr; field = field->next) {
    if (field->type->holds_handles) *std::exchange(link, &field->next_holder) = field;
  }
}

}  // namespace

void declare_struct(Context& context, const syntax::Struct& definition) {
  const syntax::Name& name = definition.name;
  Type& type = context.make_struct({.kind = TypeKind::Struct,
                                    .name = name.text(),
                                    .qualifiers = struct_qualifiers(context, definition),
                                    .complete = false,
                                    .location = context.at(name.range)});

  Symbol* symbol = context.type_symbol(&type);
  if (const Symbol* ahead = declared_ahead(context, type, name)) {
    type.id = ahead->type->id;
    symbol->first_declared = ahead->first_declared;
    name.identifier->global = symbol;
    context.note_declared(*symbol, definition.has_body);
  } else {
    type.id = context.new_type_id();
    if (!definition.has_body) context.note_declared(*symbol, false);
    declare_global(context, name, symbol);
  }
  context.unit.types.push_back(&type);
  claim_roles(context, type);
  set_parent(context, type, definition.parent);

  if (!definition.has_body) {
    if (!type.is_managed()) context.require(Feature::LooseForwardStructs, name.range);
    return;
  }
  for (const syntax::Declaration& member : definition.members)
    declare_members(context, type, member);
  type.size = round_to_words(type.size);
  type.complete = true;
  link_holders(type);
  if (type.is_managed() && context.unit.totals.first_managed == nullptr) {
    context.unit.totals.first_managed = &type;
  }
}

void declare_enum(Context& context, const syntax::Enum& definition) {
  check_qualifiers(context, definition.qualifiers, outer_qualifiers(context, definition.variables),
                   "an enum");
  Type* type = context.make(Type{.kind = TypeKind::Integer,
                                 .size = kWordSize,
                                 .name = definition.name.text(),
                                 .id = context.new_type_id(),
                                 .element = &kIntType,
                                 .location = context.at(definition.name.range)});
  context.unit.types.push_back(type);
  declare_global(context, definition.name, context.type_symbol(type));

  const auto values = context.unit.arena.make_array<const Constant*>(definition.values.size);
  auto next = values.begin();
  std::int32_t value = 0;
  for (const syntax::Declarator& item : definition.values) {
    const Constant* named =
        item.initializer != nullptr ? enum_value_named(*item.initializer) : nullptr;
    if (named != nullptr)
      context.unit.related_enums.insert(std::minmax(type->id, named->enumeration->id));
    if (item.initializer != nullptr) {
      value = check_constant(context, *item.initializer, kIntType).value_or(1);
    } else if (value == std::numeric_limits<std::int32_t>::max()) {
      if (context.has(Feature::CheckedConstants)) {
        context.report(Problem::InvalidConstant, item.name.range,
                       "the value of '{}' does not fit in an int", item.name.text());
      }
      value = std::numeric_limits<std::int32_t>::min();
    } else {
      ++value;
    }
    *next = context.make(Constant{{SymbolKind::Constant, item.name.text(), &kIntType,
                                   Qualifier::None, context.at(item.name.range)},
                                  value,
                                  type,
                                  named != nullptr && named->enumeration == type});
    declare_global(context, item.name, *next++);
  }
  if (values.empty()) return;
  const auto [least, greatest] = std::ranges::minmax(values, {}, &Constant::bits);
  type->values = values;
  type->least_value = least->bits;
  type->greatest_value = greatest->bits;
  // Defining one value by another puts no number into any variable.
  context.unit.enums_used_as_numbers.erase(type->id);
}

}  // namespace ccs::compiler
