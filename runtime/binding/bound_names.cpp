#include "runtime/binding/bound_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

namespace ccs {
namespace {

// The library's types show only by their members.
bool is_library_type(const BindingContext& context, std::string_view name) {
  const std::string prefix = std::string(name) + "::";
  return context.bindings.has_builtin(
      [&](std::string_view member) { return member.starts_with(prefix); });
}

template <typename List>
bool has_named(const List& list, std::string_view name) {
  return std::ranges::any_of(list, [&](const auto& item) { return item.name == name; });
}

template <typename Pairs>
bool has_first(const Pairs& pairs, std::string_view name) {
  return std::ranges::any_of(pairs, [&](const auto& pair) { return pair.first == name; });
}

// These three say what has the name, and give empty text if nothing has.

std::string declaration_named(const Declarations& declarations, std::string_view name) {
  if (has_named(declarations.types, name)) return "a type";
  if (has_named(declarations.delegates, name)) return "a delegate type";
  for (const EnumDeclaration& declared : declarations.enums) {
    if (declared.name == name) return "an enum";
    if (has_first(declared.enumerators, name)) return "a value of the enum " + declared.name;
  }
  return {};
}

std::string symbol_named(const BindingContext& context, std::string_view name, NameFor use) {
  const auto entry = context.env.program.resolve(name);
  if (!entry) return {};
  const Symbol& symbol = *entry->symbol;
  // What an owner replaced could not come back when the owner goes.
  const bool may_replace = context.bindings.owner == nullptr;
  if (symbol.owner != nullptr)
    return may_replace ? "" : "an export of " + symbol.owner->script.name;
  if (symbol.kind == Symbol::Kind::Variable) return "a variable";

  const bool is_of_library = context.bindings.is_builtin(symbol.value);
  const bool is_default = is_of_library || context.bindings.details_of(symbol.value).is_default;
  if (is_default && may_replace && use == NameFor::Function) return {};
  return is_of_library ? "a function of the library" : "a function that is bound already";
}

std::string member_named(const TypeDeclaration& type, std::string_view name) {
  if (has_first(type.fields, name)) return "a field of " + type.name;
  if (has_named(type.attributes, name)) return "an attribute of " + type.name;
  if (has_named(type.functions, name)) return "a method of " + type.name;
  for (const AttributeDeclaration& attribute : type.attributes) {
    if (!name.ends_with(attribute.name)) continue;
    if (name == attribute.getter_name() ||
        (!attribute.is_readonly && name == attribute.setter_name())) {
      return fmt::format("an accessor of {}.{}", type.name, attribute.name);
    }
  }
  return {};
}

void refuse_if_taken(std::string_view name, const std::string& holder) {
  if (!holder.empty()) detail::refuse_binding(name, "the name is taken by " + holder);
}

}  // namespace

void require_free_name(const BindingContext& context, std::string_view name, NameFor use) {
  refuse_if_taken(name, declaration_named(context.declarations(), name));
  refuse_if_taken(name, symbol_named(context, name, use));
  if ((use != NameFor::Type || context.bindings.owner != nullptr) &&
      is_library_type(context, name)) {
    refuse_if_taken(name, "a type of the library");
  }
}

void require_free_member(const BindingContext& context, const TypeDeclaration& type,
                         std::string_view name) {
  for (const TypeDeclaration& other : context.declarations().types) {
    if (type.is_a(other) || other.is_a(type)) refuse_if_taken(name, member_named(other, name));
  }
}

bool is_library_function(const BindingContext& context, std::string_view name) {
  return context.bindings.has_builtin([&](std::string_view other) { return other == name; });
}

}  // namespace ccs
