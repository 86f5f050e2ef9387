#include "compiler/emit/foreign_types.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace ccs::compiler {
namespace {

bool is_anything(const Type& type) { return has_any(type.qualifiers, Qualifier::ManagedBase); }

// As in "Button:GUIControl".
std::string lineage_of(const Type& type) {
  std::string names(type.name);
  for (const Type* base = type.parent; base != nullptr && !is_anything(*base);
       base = base->parent) {
    (names += ':') += base->name;
  }
  return names;
}

std::string word_for_pointer(const Type& pointer) {
  const Type& target = *pointer.element;
  if (pointer.is_string_object()) return "String";
  if (is_foreign_struct(target)) return '*' + lineage_of(target);
  // Such as Point, which scripts make too.
  if (target.location.is_foreign() && !target.holds_handles && !is_anything(target)) {
    return fmt::format("={}:{}", target.size, target.name);
  }
  return '?' + std::string(target.name);
}

}  // namespace

bool is_built_in(const Type& type) {
  // These have fields, and older API headers do not mark them.
  static constexpr auto kUnmarked = std::to_array<std::string_view>(
      {"AudioClip", "Character", "Dialog", "File", "GUI", "GameState", "Hotspot", "InventoryItem",
       "Mouse", "Object", "Region", "System"});
  return has_any(type.qualifiers, Qualifier::Builtin) ||
         (type.location.is_api() && std::ranges::count(kUnmarked, type.name) != 0);
}

bool is_foreign_struct(const Type& type) {
  return type.is(TypeKind::Struct) && type.is_managed() && type.location.is_foreign() &&
         !has_any(type.qualifiers, Qualifier::InternalString | Qualifier::ManagedBase) &&
         (is_built_in(type) || !type.location.is_api() || type.size == 0);
}

Relatives find_relatives(std::span<const Unit* const> units) {
  Relatives relatives;
  for (const Unit* unit : units) {
    for (const Type* type : unit->types) {
      if (!type->is(TypeKind::Struct) || !type->is_managed() || !type->complete) continue;
      for (const Type* at = type; at != nullptr && !is_anything(*at); at = at->parent)
        relatives.emplace(at->id, type);
    }
  }
  return relatives;
}

bool leads_to_transient(const Type& handle, std::span<const std::string> lasting_types,
                        const Relatives& relatives) {
  std::vector<const Type*> pending{&handle};
  std::unordered_set<const Type*> seen;
  std::unordered_set<const Type*> pointed_to;
  while (!pending.empty()) {
    const Type& type = innermost(*pending.back());
    const bool is_pointed_to = &type != pending.back();
    pending.pop_back();
    if (is_pointed_to && pointed_to.insert(&type).second) {
      const auto [first, last] = relatives.equal_range(type.id);
      std::for_each(first, last, [&](const auto& entry) { pending.push_back(entry.second); });
    }
    if (is_anything(type) && &type == &innermost(handle)) return true;
    if (is_foreign_struct(type) && std::ranges::count(lasting_types, type.name) == 0) return true;
    if (!type.holds_handles || !seen.insert(&type).second) continue;
    if (type.parent != nullptr) pending.push_back(type.parent);
    for (const Field* field = type.first_holder; field != nullptr; field = field->next_holder) {
      pending.push_back(field->type);
    }
  }
  return false;
}

std::string word_for(const Type& type) {
  switch (type.kind) {
    case TypeKind::Void: return "void";
    case TypeKind::Float: return "float";
    case TypeKind::Integer:
      if (type.name == "bool") return "bool";
      return type.size == kWordSize ? "int" : std::string(type.name);
    case TypeKind::ConstString: return "text";
    case TypeKind::OldString:
    case TypeKind::TextBuffer: return "buffer";
    case TypeKind::Pointer: return word_for_pointer(type);
    case TypeKind::DynamicArray: return word_for(*type.element) + "[]";
    case TypeKind::Struct:
      if (is_foreign_struct(type)) return fmt::format("&{}:{}", type.size, lineage_of(type));
      [[fallthrough]];
    default: return '?' + std::string(innermost(type).name);
  }
}

std::string signature_of(const Function& function) {
  std::string words = "call " + word_for(*function.type);
  if (function.takes_object()) {
    // A dynamic array has a length, but no struct.
    const Type* pointer = function.owner->pointer;
    words += " this" + word_for(pointer != nullptr ? *pointer : *function.owner);
  }
  for (const Parameter& parameter : function.parameters)
    (words += ' ') += word_for(*parameter.type);
  return function.is_variadic ? words + " ..." : words;
}

}  // namespace ccs::compiler
