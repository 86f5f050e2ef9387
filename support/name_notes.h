// Facts that saves and debuggers need, and for which the records of rtti and sctoc have no field.
// Each is a text that follows a name in the block's table of names. No record points to it, so AGS
// never reads it. docs/object-format.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "ccscript/reflection.h"
#include "support/ascii.h"

namespace ccs::notes {

// How each note begins.
inline constexpr std::string_view kDimensions = "[";
inline constexpr std::string_view kSignature = "(";
inline constexpr std::string_view kEnum = "@enum ";
inline constexpr std::string_view kReadonly = "@readonly";
inline constexpr std::string_view kValue = "@value ";
inline constexpr std::string_view kAlias = "@alias ";
inline constexpr std::string_view kNumber = "@number";
inline constexpr std::string_view kSize = "@size ";
inline constexpr std::string_view kPending = "@pending";
inline constexpr std::string_view kConstant = "@constant ";

inline bool is_note(std::string_view text) {
  return text.starts_with('@') || text.starts_with(kDimensions) || text.starts_with(kSignature);
}

// Calls `visit` with each note of the name at this offset that begins with `mark`, less the mark.
// Gives the number of bytes that all the name's notes take.
template <typename Visit>
std::size_t for_each(const NameTable& names, std::uint32_t name, std::string_view mark,
                     Visit visit) {
  std::size_t size = 0;
  for (std::string_view text = names.at(name);; size += text.size() + 1) {
    name += static_cast<std::uint32_t>(text.size()) + 1;
    text = names.at(name);
    if (!is_note(text)) return size;
    if (text.starts_with(mark)) visit(text.substr(mark.size()));
  }
}

// The first such note. Notes that are no list come before those that are, so few are looked at.
inline std::optional<std::string_view> find(const NameTable& names, std::uint32_t name,
                                            std::string_view mark) {
  constexpr int kMostBeforeLists = 3;
  std::string_view text = names.at(name);
  for (int i = 0; i < kMostBeforeLists; ++i) {
    name += static_cast<std::uint32_t>(text.size()) + 1;
    text = names.at(name);
    if (text.starts_with(mark)) return text.substr(mark.size());
    if (!is_note(text)) break;
  }
  return std::nullopt;
}

// As in AGS, a record gives `int` for an enum. This gives the enum's own id, or else `type_id`.
inline std::uint32_t declared_type_id(const NameTable& names, std::uint32_t name,
                                      std::uint32_t type_id) {
  const std::optional<std::string_view> id = find(names, name, kEnum);
  return id ? ascii::parse_number<std::uint32_t>(*id).value_or(type_id) : type_id;
}

// For a note of two words.
inline std::pair<std::string_view, std::string_view> split(std::string_view note) {
  const std::size_t space = note.find(' ');
  if (space == std::string_view::npos) return {note, {}};
  return {note.substr(0, space), note.substr(space + 1)};
}

}  // namespace ccs::notes
