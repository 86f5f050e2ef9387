// Only the compiler can tell a declaration of a name from a use. So a source that mentions one of
// an enum's names is tried with it, and what then clashes is left out.
#include "tools/cli/compiling/game_enums.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <vector>

#include "support/diagnostics.h"

namespace ccs::tools {
namespace {

constexpr const char* kEnumsPath = "<game>";

struct GameEnum {
  std::string_view type;
  int first_value;
  std::vector<std::string_view> members;

  bool is_mentioned_in(std::string_view text) const {
    const auto has = [&](std::string_view name) { return text.find(name) != text.npos; };
    return has(type) || std::ranges::any_of(members, has);
  }

  // The type is on line 1, and each member on a line of its own.
  SourceFile header(const std::set<std::uint32_t>& without_lines = {}) const {
    std::string list;
    for (std::uint32_t i = 0; i < members.size(); ++i) {
      if (without_lines.contains(i + 2)) continue;
      list += fmt::format("{}\n{} = {}", list.empty() ? "" : ",", members[i],
                          first_value + static_cast<int>(i));
    }
    return {kEnumsPath, fmt::format("enum {} {{{}\n}};", type, list), "_GameEnums"};
  }
};

void add_clashing_lines(const Diagnostics& diagnostics, std::set<std::uint32_t>& lines) {
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!is(diagnostic, Problem::Redefinition)) continue;
    for (const Note& note : diagnostic.notes) {
      if (note.place.file == kEnumsPath) lines.insert(note.place.line);
    }
  }
}

void add_game_enum(Compiler& compiler, const GameEnum& offered,
                   std::span<const SourceFile> sources) {
  Compiler trial = compiler;
  // The API header may have the name itself, or as a macro.
  if (!trial.add_api_header(offered.header()).empty()) return;
  std::set<std::uint32_t> clashes;
  for (const SourceFile& source : sources) {
    if (offered.is_mentioned_in(source.text)) {
      add_clashing_lines(trial.compile(source).diagnostics(), clashes);
    }
  }
  Compiler extended = compiler;
  if (!clashes.contains(1) && extended.add_api_header(offered.header(clashes)).empty()) {
    compiler = extended;
  }
}

}  // namespace

void add_game_enums(Compiler& compiler, std::span<const SourceFile> sources) {
  add_game_enum(compiler, {"FontType", -2, {"eUndefinedFont", "eNullFont"}}, sources);
  add_game_enum(compiler,
                {"CursorMode",
                 0,
                 {"eModeWalkto", "eModeLookat", "eModeInteract", "eModeTalkto", "eModeUseinv",
                  "eModePickup", "eModePointer", "eModeWait", "eModeUsermode1", "eModeUsermode2"}},
                sources);
  add_game_enum(compiler,
                {"AudioType", 1, {"eAudioTypeAmbientSound", "eAudioTypeMusic", "eAudioTypeSound"}},
                sources);
}

}  // namespace ccs::tools
