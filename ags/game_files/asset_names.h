// The names under which AGS's engine looks for a game's data and scripts, in any letter case.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/ascii.h"

namespace ccs::game_files {

// AGS's engine takes the first that it finds.
inline constexpr std::array<std::string_view, 2> kDataNames = {"game28.dta", "ac2game.dta"};
inline constexpr std::string_view kModuleListName = "scriptmodules.lst";

inline bool is_data_name(std::string_view name) {
  const std::string lower = ascii::lower(name);
  return lower == kDataNames[0] || lower == kDataNames[1];
}

// N, for "roomN" and that extension.
inline std::optional<std::int32_t> room_number(std::string_view name, std::string_view extension) {
  constexpr std::string_view kStart = "room";
  const std::string lower = ascii::lower(name);
  if (lower == "intro.crm" && extension == ".crm") return 0;  // Before AGS 2.7.
  if (!lower.starts_with(kStart) || !lower.ends_with(extension)) return std::nullopt;
  const std::string digits =
      lower.substr(kStart.size(), lower.size() - kStart.size() - extension.size());
  const std::optional<std::int32_t> number = ascii::parse_number(digits);
  return number && *number >= 0 && std::to_string(*number) == digits ? number : std::nullopt;
}

// Whether an object of this name replaces a script without being listed as a script module.
inline bool is_loaded_by_name(std::string_view name) {
  const std::string lower = ascii::lower(name);
  return lower == "globalscript.o" || lower == "__dialogscripts.o" || lower == "dialogscripts.o" ||
         lower == "dialogscript.o" || room_number(name, ".o");
}

}  // namespace ccs::game_files
