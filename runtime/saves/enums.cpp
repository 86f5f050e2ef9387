#include "runtime/saves/enums.h"

#include <fmt/core.h>

#include <unordered_map>
#include <unordered_set>

namespace ccs::saves {

Renumbering find_renumbering(const Layout& was, const Layout& is) {
  std::unordered_map<std::string_view, std::int32_t> now;
  for (const auto& [name, value, is_alias, is_dropped] : is.enumerators) now.emplace(name, value);

  std::unordered_map<std::int32_t, std::set<std::int32_t>> successors;
  std::unordered_set<std::string_view> old_names;
  bool has_moved = false;
  for (const auto& [name, value, is_alias, is_dropped] : was.enumerators) {
    old_names.insert(name);
    if (is_alias) continue;
    std::set<std::int32_t>& numbers = successors[value];
    const auto found = now.find(name);
    if (found == now.end()) continue;
    numbers.insert(found->second);
    has_moved |= found->second != value;
  }

  Renumbering renumbering;
  for (const auto& [value, numbers] : successors) {
    if (numbers.size() != 1) {
      renumbering[value] = std::nullopt;
    } else if (*numbers.begin() != value) {
      renumbering[value] = *numbers.begin();
    }
  }
  // A new name may well be given to 0, or to a combination of flags that have kept their values.
  for (const auto& [name, value, is_alias, is_dropped] : is.enumerators) {
    if (!successors.contains(value) && (old_names.contains(name) || (has_moved && value != 0)))
      renumbering[value] = std::nullopt;
  }
  return renumbering;
}

std::optional<std::string> describe_renumbering(const Layout& was, const Renumbering& renumbering,
                                                const std::set<std::string_view>& sizes) {
  for (const auto& [name, value, is_alias, is_dropped] : was.enumerators) {
    const auto moved = renumbering.find(value);
    if (moved == renumbering.end() || is_alias || sizes.contains(name)) continue;
    if (is_dropped && !moved->second) continue;
    const std::optional<std::int32_t> now = moved->second;
    return now ? fmt::format("'{}' was {} and is now {}", name, value, *now)
               : fmt::format("{} no longer means '{}'", value, name);
  }
  return std::nullopt;
}

}  // namespace ccs::saves
