#include "compiler/check/replacements.h"

#include <algorithm>
#include <array>

#include "compiler/check/scope.h"

namespace ccs::compiler {
namespace {

struct Replacements {
  std::string_view owner;  // Empty for what was removed.
  std::string_view names;
  std::string_view advice;
};

constexpr auto kReplacements = std::to_array<Replacements>({
#define CCS_REPLACED(owner, members) {owner, members, {}},
#define CCS_REMOVED(names, advice) {{}, names, advice},
#include "compiler/check/replacements.def"
#undef CCS_REPLACED
#undef CCS_REMOVED
});

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

// Whether the list of old names has this one. `home` is the struct that a leading dot stands for.
bool lists(std::string_view names, std::string_view home, const Type* owner,
           std::string_view name) {
  while (!names.empty()) {
    std::string_view member = take_until(names, ',');
    if (owner == nullptr && member == name) return true;
    const std::string_view type = take_until(member, '.');
    for (const Type* base = owner; base != nullptr && member == name; base = base->parent) {
      if (base->name == (type.empty() ? home : type)) return true;
    }
  }
  return false;
}

const Type* find_api_struct(const Context& context, std::string_view name) {
  const Identifier* identifier = context.unit.names.find(name);
  const Symbol* symbol = identifier != nullptr ? identifier->global : nullptr;
  return symbol != nullptr && symbol->kind == SymbolKind::Type && symbol->is_api() ? symbol->type
                                                                                   : nullptr;
}

bool api_has(const Context& context, std::string_view owner, std::string_view member) {
  const Type* type = find_api_struct(context, owner);
  const Identifier* name = context.unit.names.find(member);
  return type != nullptr && name != nullptr && find_member(context, *type, name->key) != nullptr;
}

}  // namespace

std::string replacement_for(const Context& context, const Type* owner, std::string_view name) {
  for (auto [home, names, advice] : kReplacements) {
    if (home.empty()) {
      // Outside AGS the name never existed.
      if (lists(names, home, owner, name) && find_api_struct(context, "Character") != nullptr)
        return std::string(advice);
      continue;
    }
    while (!names.empty()) {
      std::string_view old_names = take_until(names, ' ');
      const std::string_view member = take_until(old_names, '=');
      if (lists(old_names, home, owner, name) && api_has(context, home, member))
        return fmt::format("use '{}.{}' instead", home, member);
    }
  }
  return {};
}

}  // namespace ccs::compiler
