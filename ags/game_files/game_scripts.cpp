// Gathers a game's objects, and names them. Where two would get one name, the object that AGS's
// engine loads keeps it: a separate asset before an embedded script, and the last asset of a name.
#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "ags/game_files/asset_names.h"
#include "ags/game_files/assets.h"
#include "ags/game_files/data_versions.h"
#include "ags/game_files/game_data.h"
#include "ags/game_files/room_file.h"
#include "ccscript/compiled_game.h"
#include "support/os/file_names.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs {
namespace game_files {
namespace {

// "Tween" for "Modules\Tween.asc". AGS 2 names a script module without an extension.
std::string stem_of(std::string_view name, std::string_view extension) {
  name = file_name(name);
  return portable_stem(extension_of(name) == extension ? with_extension(name, "") : name);
}

class ObjectNames {
 public:
  // "STEM.o", or else "STEM_2.o" and so on.
  std::string claim(const std::string& stem) {
    std::uint32_t& number = last_numbers_[folded(stem)];
    for (;;) {
      std::string name = ++number == 1 ? stem + ".o" : fmt::format("{}_{}.o", stem, number);
      if (taken_.insert(folded(name)).second) return name;
    }
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, std::uint32_t> last_numbers_;
};

class ScriptGatherer {
 public:
  explicit ScriptGatherer(const CompiledGame& game) : game_(game) {
    constexpr std::uint64_t kMostOverlap = 16;
    for (const std::string& path : std::set(game.files.begin(), game.files.end())) {
      if (const Result<std::uint64_t> size = size_of_file(path)) allowance_ += kMostOverlap * *size;
    }
    for (auto asset = game.assets.rbegin(); asset != game.assets.rend(); ++asset) {
      last_first_.push_back(&*asset);
    }
  }

  Result<GameScripts> gather() && {
    const std::vector<std::string> listed = read_module_list();
    std::vector<PackedObject> separate = read_separate_objects(listed);
    const Asset* const main_data = find_game_data(game_);
    if (main_data != nullptr) scripts_.modules = add_game_data(*main_data);
    for (const Asset* asset : last_first_) {
      if (asset != main_data && is_data_name(asset->name)) add_game_data(*asset);
    }
    const bool has_rooms = add_rooms();
    if (main_data == nullptr && !has_rooms && separate.empty()) {
      return diagnose(
          Problem::NotACompiledGame,
          "this package has no game data, room or script; it may be for audio or speech",
          {game_.files.at(0)});
    }
    std::move(separate.rbegin(), separate.rend(), std::back_inserter(scripts_.objects));
    replace_modules(listed);
    return {std::move(scripts_), std::move(warnings_)};
  }

 private:
  // Assets that all lay in one place would multiply the time and the memory.
  std::string read(const Asset& asset) {
    std::string bytes = *read_asset(game_, asset);
    if (bytes.size() > allowance_) {
      Subject{game_.files.at(0), "the package"}.refuse("its assets overlap");
    }
    allowance_ -= bytes.size();
    return bytes;
  }

  // A game may pack any file of its own, with any extension.
  bool starts_as(const Asset& asset, CompiledKind kind) {
    constexpr std::uint64_t kStartSize = 32;
    Asset start = asset;
    start.size = std::min(asset.size, kStartSize);
    return compiled_kind_of_bytes(read(start)) == kind;
  }

  // In lower case.
  std::vector<std::string> read_module_list() {
    const Asset* const list = find_asset(game_, kModuleListName);
    std::istringstream lines(list != nullptr ? read(*list) : "");
    std::vector<std::string> names;
    for (std::string line; std::getline(lines, line);) {
      names.push_back(ascii::lower(ascii::trim(line)));
    }
    return names;
  }

  std::vector<PackedObject> read_separate_objects(const std::vector<std::string>& listed) {
    const std::set<std::string> modules(listed.begin(), listed.end());
    std::vector<PackedObject> objects;
    // Those that AGS's engine loads choose their names first.
    for (const bool wants_loaded : {true, false}) {
      for (const Asset* asset : last_first_) {
        const std::string lower = ascii::lower(asset->name);
        const bool is_loaded = is_loaded_by_name(lower) || modules.contains(lower);
        if (is_loaded != wants_loaded) continue;
        if (!is_loaded && !(lower.ends_with(".o") && starts_as(*asset, CompiledKind::Object))) {
          continue;
        }
        std::string bytes = read(*asset);
        const Subject subject = subject_of(game_, *asset, "the file");
        FieldReader(bytes, subject, "script").object("script");
        const std::string stem = stem_of(asset->name, ".o");
        objects.push_back({names_.claim(stem.empty() ? "Object" : stem), std::move(bytes)});
        separate_names_.emplace(lower, objects.back().name);
      }
    }
    return objects;
  }

  std::string add(const std::string& stem, const EmbeddedObject& object) {
    scripts_.objects.push_back({names_.claim(stem), std::string(object.bytes)});
    return scripts_.objects.back().name;
  }

  // Gives the names of the script modules.
  std::vector<std::string> add_game_data(const Asset& asset) {
    const std::string bytes = read(asset);
    const ParsedGameData parsed =
        parse_game_data(bytes, subject_of(game_, asset, "the game's data"));
    append(warnings_, parsed.warnings);
    if (parsed.global_script) add("GlobalScript", *parsed.global_script);
    if (parsed.dialog_script) {
      add(parsed.data.version >= kAgs4Data ? "DialogScripts" : "__DialogScripts",
          *parsed.dialog_script);
    }
    std::vector<std::string> modules;
    for (std::size_t i = 0; i < parsed.modules.size(); ++i) {
      std::string stem = stem_of(parsed.data.modules[i], ".asc");
      if (stem.empty()) stem = fmt::format("Module{}", i + 1);
      if (room_number(stem + ".o", ".o")) stem += "_module";
      modules.push_back(add(stem, parsed.modules[i]));
    }
    return modules;
  }

  bool add_rooms() {
    constexpr std::int64_t kUnnumbered = std::numeric_limits<std::int64_t>::max();
    std::multimap<std::int64_t, const Asset*> rooms;
    for (const Asset* asset : last_first_) {
      if (const std::optional<std::int32_t> number = room_number(asset->name, ".crm")) {
        rooms.emplace(*number, asset);
      } else if (extension_of(asset->name) == ".crm" && starts_as(*asset, CompiledKind::Room)) {
        rooms.emplace(kUnnumbered, asset);
      }
    }
    for (const auto& [number, asset] : rooms) {
      const std::string bytes = read(*asset);
      const auto script = read_room_script(bytes, subject_of(game_, *asset, "the room"));
      if (!script) continue;
      add(number != kUnnumbered ? fmt::format("room{}", number) : other_room_stem(*asset, *script),
          *script);
    }
    return !rooms.empty();
  }

  // A room that was renamed may still know its number.
  static std::string other_room_stem(const Asset& asset, const EmbeddedObject& script) {
    if (const auto number = room_number(file_name(script.source), ".asc")) {
      return fmt::format("room{}", *number);
    }
    const std::string stem = stem_of(asset.name, ".crm");
    return stem.empty() ? "Room" : stem;
  }

  // As in AGS's engine, each line of the list replaces the script module in its own place.
  void replace_modules(const std::vector<std::string>& listed) {
    if (listed.empty()) return;
    std::vector<std::string> modules = scripts_.modules.value_or(std::vector<std::string>());
    modules.resize(std::max(modules.size(), listed.size()));
    bool has_warned = false;
    for (std::size_t i = 0; i < listed.size(); ++i) {
      if (const auto found = separate_names_.find(listed[i]); found != separate_names_.end()) {
        modules[i] = found->second;
      } else if (modules[i].empty() && !listed[i].empty() && !std::exchange(has_warned, true)) {
        warnings_.push_back(as_warning(
            diagnose(Problem::DamagedGame,
                     fmt::format("ScriptModules.lst names {}, which the game lacks", listed[i]),
                     {game_.files.at(0)})));
      }
    }
    std::erase(modules, "");
    scripts_.modules = std::move(modules);
  }

  const CompiledGame& game_;
  std::vector<const Asset*> last_first_;
  std::uint64_t allowance_ = 0;  // The bytes that may still be read.
  ObjectNames names_;
  std::map<std::string, std::string> separate_names_;  // By the asset's name in lower case.
  GameScripts scripts_;
  Diagnostics warnings_;
};

}  // namespace
}  // namespace game_files

Result<GameScripts> read_game_scripts(const CompiledGame& game) {
  return as_result([&] { return game_files::ScriptGatherer(game).gather(); });
}

}  // namespace ccs
