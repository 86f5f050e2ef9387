#include "compiler/analysis/modern_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "compiler/check/replacements.h"
#include "compiler/syntax/grammar.h"
#include "support/ascii.h"

namespace ccs::analysis {
namespace {

using namespace compiler;

// The old functions take the number of one of these, and the array of that name gives its object.
constexpr auto kNumberedTypes =
    std::to_array<std::string_view>({"Character", "Dialog", "GUI", "Hotspot", "Object", "Region"});

// The new name means the opposite, takes another sort of value, or gives an object that must be
// kept.
constexpr auto kChangedMeanings = std::to_array<std::string_view>(
    {"Ignore",        "Hide",           "RGB",        "Ex",           "At",
     "Colliding",     "activeinv",      "view",       "transparency", "Sound",
     "Music",         "Skip",           "text_align", "RawSave",      "Follow",
     "FaceCharacter", "SetObjectFrame", "StrFormat",  "Overlay",      "LoadImageFile",
     "Screenshot",    "FileOpen"});

struct OldUse {
  std::uint32_t end;
  bool is_call = false;
  std::vector<std::string> arguments{};
};

std::optional<OldUse> read_use(const CheckedFile& file, std::size_t name) {
  OldUse use{file.token_range(name).end, file.token_kind(name + 1) == '('};
  std::size_t first = name + 2;
  for (std::size_t at = first, depth = 0; use.is_call; ++at) {
    const int kind = file.token_kind(at);
    if (kind == ';' || kind == TOKEN_END) return std::nullopt;
    if (depth == 0 && (kind == ',' || kind == ')') && at > first) {
      use.arguments.emplace_back(
          file.text({file.token_range(first).begin, file.token_range(at - 1).end}));
      first = at + 1;
    }
    if (depth == 0 && kind == ')') {
      use.end = file.token_range(at).end;
      break;
    }
    if (kind == '(' || kind == '[') ++depth;
    if (depth > 0 && (kind == ')' || kind == ']')) --depth;
  }
  return use;
}

// What follows the '.'.
std::optional<std::string> member_text(const Replacement& replacement, std::string_view old_name,
                                       const OldUse& use) {
  const Symbol& member = *replacement.member;
  const std::size_t count = use.arguments.size();
  if (const auto* function = member.as<Function>()) {
    const std::span<const Parameter> parameters = function->parameters;
    const bool fits = count < parameters.size()
                          ? parameters[count].has_default
                          : count == parameters.size() || function->is_variadic;
    if (!use.is_call || !fits || replacement.is_shared) return std::nullopt;
    std::string list;
    for (const std::string& argument : use.arguments) list += (list.empty() ? "" : ", ") + argument;
    return fmt::format("{}({})", member.name, list);
  }
  const bool reads = old_name.starts_with("Get") || old_name.starts_with("Is");
  if (!use.is_call || (reads && count == 0)) return std::string(member.name);
  if (!old_name.starts_with("Set") || count != 1) return std::nullopt;
  return fmt::format("{} = {}", member.name, use.arguments.front());
}

}  // namespace

std::optional<NameIndex::Fix> modern_text(const CheckedFile& file, Range name, const Type* owner) {
  const std::string_view old_name = file.text(name);
  const auto mentions = [&](std::string_view part) {
    return old_name.find(part) != std::string_view::npos;
  };
  const Replacement replacement = replacement_for(file.unit(), owner, old_name);
  const std::size_t token = file.tokens_before(name.begin);
  std::optional<OldUse> use = read_use(file, token);
  if (replacement.member == nullptr || !use || std::ranges::any_of(kChangedMeanings, mentions))
    return std::nullopt;

  const Type& home = *replacement.member->owner;
  std::string object;
  if (owner != nullptr && derives_from(*owner, home)) {
    object = "";
  } else if (replacement.member->has(Qualifier::Static)) {
    // The old owner is a variable such as `game`.
    if (owner != nullptr && (token < 2 || file.symbol_at(token - 2) == nullptr))
      return std::nullopt;
    if (owner != nullptr) name.begin = file.token_range(token - 2).begin;
    object = fmt::format("{}.", home.name);
  } else if (owner == nullptr && home.name == "Mouse") {
    object = "mouse.";
  } else if (std::ranges::count(kNumberedTypes, home.name) > 0 && mentions(home.name) &&
             owner == nullptr && !use->arguments.empty()) {
    object = fmt::format("{}[{}].", ascii::lower(home.name), use->arguments.front());
    use->arguments.erase(use->arguments.begin());
  } else {
    return std::nullopt;
  }
  const std::optional<std::string> member = member_text(replacement, old_name, *use);
  if (!member) return std::nullopt;
  return NameIndex::Fix{{}, {name.begin, use->end}, object + *member};
}

}  // namespace ccs::analysis
