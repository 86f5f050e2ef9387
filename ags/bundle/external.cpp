#include "ags/bundle/external.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "support/ascii.h"
#include "support/diagnostics.h"

namespace ccs::bundle {
namespace {

using Kind = ForeignType::Kind;

// In the order of the enums.
constexpr auto kPlainWords = std::to_array<std::string_view>(
    {"void", "bool", "char", "short", "int", "float", "text", "buffer", "String"});
constexpr auto kRoleWords = std::to_array<std::string_view>(
    {"call", "read", "write", "hold", "unhold", "assign", "assign_array", "give_back"});

constexpr auto kLibraryTypes = std::to_array<std::string_view>(
    {"String", "Dictionary", "Set", "Anything", "__Builtin_DynamicArray"});

[[noreturn]] void refuse_words(std::string_view text) {
  throw_error(Problem::DamagedBundle, fmt::format("'{}' is not understood", text));
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; at <= text.size(); at += parts.back().size() + 1) {
    parts.push_back(text.substr(at, text.find(separator, at) - at));
  }
  return parts;
}

ForeignType parse_type(std::string_view word) {
  ForeignType type;
  for (; word.ends_with("[]"); word.remove_suffix(2)) ++type.dimensions;
  if (const auto* plain = std::ranges::find(kPlainWords, word); plain != kPlainWords.end()) {
    type.kind = static_cast<Kind>(plain - kPlainWords.begin());
    return type;
  }
  constexpr std::string_view kSigns = "*&=?";
  const std::size_t sign = word.size() > 1 ? kSigns.find(word.front()) : std::string_view::npos;
  if (sign == std::string_view::npos) refuse_words(word);
  type.kind = static_cast<Kind>(static_cast<std::size_t>(Kind::Object) + sign);
  std::vector<std::string_view> parts = split(word.substr(1), ':');
  if (type.kind == Kind::Embedded || type.kind == Kind::Copied) {
    const auto size = ascii::parse_number<std::uint32_t>(parts.front());
    if (!size || parts.size() < 2) refuse_words(word);
    type.size = *size;
    parts.erase(parts.begin());
  }
  type.lineage.assign(parts.begin(), parts.end());
  return type;
}

External parse_external(std::string_view import) {
  using Role = External::Role;
  const std::vector<std::string_view> words = split(import, ' ');
  const auto* role = std::ranges::find(kRoleWords, words.size() > 1 ? words[1] : "");
  if (role == kRoleWords.end()) refuse_words(import);
  External external{std::string(words[0]), static_cast<Role>(role - kRoleWords.begin())};
  if (external.role == Role::Read || external.role == Role::Write) {
    if (words.size() != 4 || words[2].empty()) refuse_words(import);
    if (ascii::is_word(words[2].front())) {
      external.variable = words[2];
    } else {
      external.object = parse_type(words[2]);
    }
    external.value = parse_type(words[3]);
  } else if (external.role == Role::Call) {
    if (words.size() < 3) refuse_words(import);
    external.value = parse_type(words[2]);
    constexpr std::string_view kThis = "this";
    for (auto word = words.begin() + 3; word != words.end(); ++word) {
      if (*word == "...") {
        external.is_variadic = true;
      } else if (word->starts_with(kThis)) {
        external.object = parse_type(word->substr(kThis.size()));
      } else {
        external.parameters.push_back(parse_type(*word));
      }
    }
  }
  return external;
}

raw::ScriptType script_type_of(Kind kind, std::uint32_t dimensions) {
  using Script = raw::ScriptType::Kind;
  if (dimensions > 0 || kind >= Kind::Text) return {Script::Anything};
  switch (kind) {
    case Kind::Void: return {Script::Void};
    case Kind::Char: return {Script::Char};
    case Kind::Short: return {Script::Short};
    case Kind::Float: return {Script::Float};
    default: return {Script::Int};
  }
}

bool is_library_type(std::string_view name) { return std::ranges::count(kLibraryTypes, name) != 0; }

const std::vector<std::string>& lasting_types() {
  static const std::vector<std::string> kTypes = {
      "Dictionary", "Set",          "AudioChannel",  "AudioClip",     "Button",
      "Camera",     "Character",    "DateTime",      "Dialog",        "DialogOptionsRenderingInfo",
      "GUI",        "GUIControl",   "Hotspot",       "InventoryItem", "InvWindow",
      "Label",      "ListBox",      "Object",        "Region",        "RestoredSaveInfo",
      "Slider",     "TextBox",      "TextWindowGUI", "TouchPointer",  "ViewFrame",
      "Viewport",   "WalkableArea", "Walkbehind"};
  return kTypes;
}

}  // namespace ccs::bundle
