#include "compiler/check/replacements.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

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

struct OldName {
  std::string_view owner;  // Empty for a global.
  const Replacements* row;
  std::string_view member;
  bool is_shared;
};
using OldNames = std::multimap<std::string_view, OldName>;

void add_old_names(OldNames& all, std::string_view list, const Replacements& row,
                   std::string_view member) {
  const bool is_shared = std::ranges::count(list, ',') > std::ranges::count(list, '.');
  while (!list.empty()) {
    std::string_view name = take_until(list, ',');
    std::string_view owner;
    if (name.find('.') != std::string_view::npos) {
      owner = take_until(name, '.');
      if (owner.empty()) owner = row.owner;
    }
    all.emplace(name, OldName{owner, &row, member, is_shared});
  }
}

// An editor asks about every name that it shows.
OldNames read_old_names() {
  OldNames all;
  for (const Replacements& row : kReplacements) {
    if (row.owner.empty()) {
      add_old_names(all, row.names, row, {});
      continue;
    }
    for (std::string_view words = row.names; !words.empty();) {
      std::string_view list = take_until(words, ' ');
      const std::string_view member = take_until(list, '=');
      add_old_names(all, list, row, member);
    }
  }
  return all;
}

bool belongs_to(const OldName& old, const Type* owner) {
  if (owner == nullptr) return old.owner.empty();
  while (owner != nullptr && owner->name != old.owner) owner = owner->parent;
  return owner != nullptr;
}

const Type* find_api_struct(const Unit& unit, std::string_view name) {
  const Identifier* identifier = unit.names.find(name);
  const Symbol* symbol = identifier != nullptr ? identifier->global : nullptr;
  return symbol != nullptr && symbol->kind == SymbolKind::Type && symbol->is_api() ? symbol->type
                                                                                   : nullptr;
}

const Symbol* find_api_member(const Unit& unit, std::string_view owner, std::string_view member) {
  const Identifier* name = unit.names.find(member);
  if (name == nullptr) return nullptr;
  for (const Type* type = find_api_struct(unit, owner); type != nullptr; type = type->parent) {
    if (const auto* entry = unit.members.find({type->id, name->key.data()})) return entry->symbol;
  }
  return nullptr;
}

}  // namespace

Replacement replacement_for(const Unit& unit, const Type* owner, std::string_view name) {
  static const OldNames kOldNames = read_old_names();
  for (auto [entry, end] = kOldNames.equal_range(name); entry != end; ++entry) {
    const OldName& old = entry->second;
    const auto& [home, names, advice] = *old.row;
    if (!belongs_to(old, owner)) continue;
    if (home.empty()) {
      // Outside AGS the name never existed.
      if (find_api_struct(unit, "Character") != nullptr) return {.advice = std::string(advice)};
    } else if (const Symbol* member = find_api_member(unit, home, old.member)) {
      return {member, old.is_shared, fmt::format("use '{}.{}' instead", home, old.member)};
    }
  }
  return {};
}

}  // namespace ccs::compiler
