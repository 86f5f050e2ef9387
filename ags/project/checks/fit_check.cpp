#include "ags/project/checks/fit_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "ags/project/checks/data_comparison.h"
#include "ags/project/checks/handler_check.h"
#include "ags/project/checks/import_check.h"
#include "ags/project/engine_names.h"
#include "ags/project/room_names.h"
#include "ags/version.h"
#include "ccscript/object_file.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/os/paths.h"
#include "support/symbol_name.h"
#include "support/version.h"
#include "support/wording.h"

namespace ccs::project {
namespace {

// An engine registers its API by name, so its file has each name as a C string. That tells what it
// offers better than a version does, and for ScummVM too.
class ProgramStrings {
 public:
  explicit ProgramStrings(std::string_view program) {
    const auto is_part = [](char c) {
      return ascii::is_word(c) || c == ':' || c == '^' || c == '.';
    };
    std::size_t length = 0;
    for (std::size_t at = 0; at < program.size(); ++at) {
      if (program[at] == '\0' && length > 2)
        strings_.append(program.substr(at - length, length + 1));
      length = is_part(program[at]) ? length + 1 : 0;
    }
    is_engine_ = has("Character::ChangeRoom^3");
  }

  // Linkers let one string be the end of another.
  bool has(std::string_view text) const {
    return strings_.find(std::string(text) + '\0') != std::string::npos;
  }
  // Not for a shell script, a launcher or a compressed program.
  bool is_engine() const { return is_engine_; }

 private:
  std::string strings_;
  bool is_engine_ = false;
};

// Null if it is newer than any that is known, or the text is no version.
const AgsRelease* release_of_editor(std::string_view editor_version) {
  const auto version = VersionNumber::parse(editor_version);
  const AgsRelease* found = nullptr;
  for (const AgsRelease& release : kAgsReleases) {
    if (version && *version <= VersionNumber::parse(release.version)) found = &release;
  }
  return found;
}

class FitCheck {
 public:
  FitCheck(const Game& game, const BuildOptions& options)
      : game_(game),
        options_(options),
        packed_(*options.packed_game),
        program_(packed_.ags_engine) {}

  Diagnostics run(const GameCode& code) && {
    found_ = compare_game_data(game_, packed_.data);
    if (found_.empty() &&
        packed_.data_fingerprint.value_or(game_.data_fingerprint) != game_.data_fingerprint) {
      found_.push_back(needs_editor(
          game_,
          "Game.agf has changed since the game was packed, which starts without that change"));
    }
    check_versions();
    if (has_errors(found_)) return std::move(found_);

    learn_names();
    for (const Module& module : code.modules()) {
      if (module.script == nullptr || module.is(UnitKind::Room)) continue;
      for (const std::string& name : module.script->exports) exports_.insert(SymbolName(name).bare);
    }
    append(found_, check_packed_handlers(code, nullptr, elements_of(packed_.data)));
    for (const Module& module : code.modules()) {
      if (module.script == nullptr) continue;
      const Unit& unit = *module.unit;
      const std::optional<Room> room = unit.room_header ? packed_room(unit) : std::nullopt;
      check_script(unit, *module.script, room);
      if (!room || !room->has_handlers) continue;
      if (unit.room.has_handlers) {
        append(found_, compare_handlers(unit.room.path, unit.room.elements, room->elements));
      }
      append(found_, check_packed_handlers(code, &module, room->elements));
    }
    return std::move(found_);
  }

 private:
  void check_versions() {
    const GameData& data = packed_.data;
    const Place place{packed_.files.files.front()};
    const bool is_for_ags4 = options_.compile.dialect == Dialect::Ags4;
    const bool is_upgraded = is_for_ags4 && data.version < kFirstDataOfAgs4;
    // AGS 4's engine also reads the data of AGS 3.6, whose tools can pack a game without the
    // Editor.
    const bool is_only_engine_newer =
        is_upgraded && game_.options.dialect == Dialect::Ags4 &&
        (!program_.is_engine() || program_.has("Character::get_GraphicRotation"));
    if (is_only_engine_newer) {
      if (program_.is_engine()) return;
      found_.push_back(diagnose(
          Problem::OldEngine,
          fmt::format("AGS {} has packed this game, but its scripts now need the engine of AGS 4",
                      data.editor_version),
          place));
    } else if ((data.version >= kFirstDataOfAgs4) != is_for_ags4) {
      found_.push_back(
          diagnose(Problem::GameMismatch,
                   fmt::format("AGS {} has packed this game, but the scripts are built for AGS {}",
                               data.editor_version, static_cast<int>(options_.compile.dialect)),
                   place));
    } else if (options_.vm) {
      check_engine_for_vm(place);
    } else if (program_.is_engine() && !program_.has("ScriptModules.lst")) {
      found_.push_back(diagnose(Problem::GameMismatch,
                                "this engine would ignore the new scripts; they need that of AGS "
                                "3.6 or later, or ScummVM",
                                place));
    } else if (packed_.ags_engine.empty() && data.version < kFirstDataWithLooseObjects) {
      found_.push_back(
          diagnose(Problem::OldEngine,
                   fmt::format("the engine of AGS {} would ignore the new scripts; play this game "
                               "with that of 3.6 or later, or with ScummVM",
                               data.editor_version),
                   place));
    }
  }

  void check_engine_for_vm(const Place& place) {
    constexpr std::string_view kNeed = "our VM needs AGS's engine of 3.6.2 or later";
    if (program_.is_engine() && !program_.has("RestoredSaveInfo::get_Cancel")) {
      found_.push_back(diagnose(Problem::GameMismatch,
                                fmt::format("{}, but this one is older, or is ScummVM", kNeed),
                                place));
    } else if (packed_.ags_engine.empty() && packed_.data.version < kFirstDataWithPlugin) {
      found_.push_back(
          diagnose(Problem::OldEngine,
                   fmt::format("{}, but AGS {} has packed this game; play it with a newer engine",
                               kNeed, packed_.data.editor_version),
                   place));
    }
  }

  EngineNames api_at_level(std::string_view level) const {
    const Compiler compiler({.dialect = options_.compile.dialect,
                             .api_level = std::string(level),
                             .compat_level = std::string(api_levels(Dialect::Ags3).front()),
                             .version = options_.compile.version,
                             .standard_headers = false});
    EngineNames names;
    if (const Result<std::string> text = compiler.preprocess(options_.api_header))
      names.add_header(*text);
    return names;
  }

  void learn_names() {
    unpacked_ = names_not_packed(game_, packed_.data);
    api_.add_header(options_.api_header.text);
    for (const SourceFile& header : options_.plugin_headers) plugins_.add_header(header.text);
    // Without the engine, the header tells what is newer than the game's own.
    const AgsRelease* release = release_of_editor(packed_.data.editor_version);
    if (program_.is_engine() || release == nullptr ||
        release->dialect() != options_.compile.dialect ||
        packed_.data.version < kFirstDataWithLooseObjects)
      return;
    newest_api_ = api_at_level("");
    packed_api_ = api_at_level(release->api_level);
    if (release->api_level != options_.compile.api_level) learn_packed_imports();
  }

  // Headers add parameters at every level, so only the packed scripts show the earlier count.
  void learn_packed_imports() {
    const Result<CompiledGame> package = open_compiled_game(packed_.files.files.front());
    const Result<GameScripts> scripts =
        package ? read_game_scripts(*package) : package.diagnostics();
    if (!scripts) return;
    for (const PackedObject& object : scripts->objects) {
      const Result<Script> script = read_object(object.bytes, object.name);
      if (!script) continue;
      for (const std::string& import : script->imports) {
        const SymbolName parts(import);
        if (!parts.suffix.empty()) packed_imports_[std::string(parts.bare)].emplace(parts.suffix);
      }
    }
  }

  // Empty if the room is not packed, or cannot be read.
  std::optional<Room> packed_room(const Unit& unit) const {
    const std::string name = with_extension(unit.object, ".crm");
    const Asset* asset = find_asset(packed_.files, name);
    if (asset == nullptr) return std::nullopt;
    const Result<std::string> bytes = read_asset(packed_.files, *asset);
    Result<Room> room = bytes ? read_room_crm(name, *bytes) : bytes.diagnostics();
    return room ? std::optional(*std::move(room)) : std::nullopt;
  }

  void check_script(const Unit& unit, const Script& script, const std::optional<Room>& packed) {
    EngineNames room;
    if (unit.room_header) room.add_header(unit.room_header->text);
    std::set<std::string_view> packed_names;
    if (packed) {
      for (const Element& element : packed->elements) packed_names.insert(element.name);
    }
    for (std::size_t i = 0; i < script.imports.size(); ++i) {
      const std::string& import = script.imports[i];
      const std::string name(SymbolName(import).bare);
      if (name.empty() || exports_.contains(name)) continue;
      const auto refuse = [&](const std::string& lacking, std::vector<Note> notes) {
        found_.push_back(
            diagnose(Problem::GameMismatch,
                     fmt::format("{} has no '{}', so this script would not load", lacking, name),
                     place_of_use(script, unit.script.file, i)));
        found_.back().notes = std::move(notes);
      };
      if (room.has(name)) {
        if (packed && !packed_names.contains(name))
          refuse("the packed room", needs_editor(game_, "").notes);
      } else if (!checked_.insert(import).second) {
        continue;
      } else if (unpacked_.contains(name)) {
        refuse("the packed game", needs_editor(game_, "").notes);
      } else if (is_too_new(import, name)) {
        refuse(program_.is_engine() ? "the program that is to play the game"
                                    : "the engine of AGS " + packed_.data.editor_version,
               header_hint(import));
      }
    }
  }

  bool is_too_new(std::string_view import, std::string_view name) const {
    if (!api_.has(name) || plugins_.has(name)) return false;
    if (options_.vm && name.starts_with("__Builtin_")) return false;  // Our library has these.
    if (program_.is_engine()) return !program_.has(import) && !program_.has(name);
    // An engine registers only methods by their count.
    const std::string_view count = SymbolName(import).suffix;
    const auto used = packed_imports_.find(name);
    if (!count.empty() && name.find("::") != std::string_view::npos &&
        used != packed_imports_.end()) {
      return !used->second.contains(count);
    }
    return newest_api_.has(name) && !packed_api_.has(name);
  }

  std::vector<Note> header_hint(std::string_view import) const {
    std::vector<Note> notes;
    if (const std::optional<Arity> arity = SymbolName(import).arity()) {
      notes.push_back({fmt::format("the API header declares it with {}",
                                   count_of(arity->parameters, "parameter"))});
    }
    notes.push_back({fmt::format(
        "use a newer engine, or the API header of this one's version; AGS {} has packed the game",
        packed_.data.editor_version)});
    return notes;
  }

  const Game& game_;
  const BuildOptions& options_;
  const PackedGame& packed_;
  ProgramStrings program_;
  EngineNames api_;
  EngineNames plugins_;
  EngineNames newest_api_;
  EngineNames packed_api_;
  std::map<std::string, std::set<std::string, std::less<>>, std::less<>> packed_imports_;
  std::set<std::string> unpacked_;
  std::set<std::string_view> exports_;
  std::set<std::string_view> checked_;
  Diagnostics found_;
};

}  // namespace

Diagnostics check_fit(const GameCode& code, const BuildOptions& options) {
  return FitCheck(code.game(), options).run(code);
}

}  // namespace ccs::project
