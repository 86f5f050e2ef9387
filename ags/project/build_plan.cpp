#include "ags/project/build_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "ags/project/dialog_script.h"
#include "ags/project/file_finder.h"
#include "ags/project/generated_code.h"
#include "ags/project/limits.h"
#include "ags/project/plugin_headers.h"
#include "ags/project/room_names.h"
#include "ags/version.h"
#include "ccscript/source_text.h"
#include "compiler/input/lfs_pointer.h"
#include "support/diagnostics.h"
#include "support/os/file_names.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs::project {
namespace {

// For AGS 3.6.2, and for 3.6.0, 3.6.1 and ScummVM. An engine runs the packed dialogs, without a
// word, unless it finds the name that it knows.
constexpr std::array kOlderNamesOfDialogs = {"DialogScripts.o", "DialogScript.o"};

bool is_older_name_of_dialogs(std::string_view object) {
  return std::ranges::count(kOlderNamesOfDialogs, folded(object), folded) != 0;
}

class Planner {
 public:
  Planner(const Game& game, const BuildOptions& options)
      : game_(game),
        options_(options),
        dialect_(options.compile.dialect),
        finder_(std::string(folder_of(game.path))) {}

  BuildPlan plan() && {
    add_api_header();
    plan_.headers.push_back({game_header(game_, dialect_, options_.api_header.text)});
    for (Input& header : plan_.headers) header.file.is_foreign = true;
    const bool has_variables = !game_.variables.empty();
    if (has_variables) plan_.headers.push_back({variables_header(game_)});
    for (Input& header : plugin_headers(game_, options_.plugin_headers, options_.compile)) {
      plan_.headers.emplace_back(std::move(header)).file.is_foreign = true;
    }
    plan_.engine_header_count = plan_.headers.size();

    if (has_variables) add_unit(UnitKind::Module, "_GlobalVariables.o", {variables_script(game_)});
    for (const ListedScript& script : game_.scripts) add_listed(script);
    if (!game_.dialogs.empty()) add_dialogs();
    for (const std::int32_t room : game_.rooms) add_room(room);
    return std::move(plan_);
  }

 private:
  void add_api_header() {
    const SourceFile& file = options_.api_header;
    Input& header = plan_.headers.emplace_back(Input{file});
    const std::optional<int> ags = ags_of_api_header(file.text);
    if (ags && *ags != static_cast<int>(dialect_)) {
      header.problems.push_back(diagnose(
          Problem::WrongApiHeader,
          fmt::format("this looks like the header of AGS {}, but the game is built for AGS {}",
                      *ags, static_cast<int>(dialect_)),
          {file.path}));
      header.problems.back().notes.push_back(
          {fmt::format("give that version's agsdefns.sh with --api-header; it is in the branch "
                       "'{}' of AGS's source",
                       dialect_ == Dialect::Ags3 ? "master" : "ags4")});
    }
  }

  Unit& add_unit(UnitKind kind, std::string object, Input script) {
    const auto [earlier, is_new] = makers_.emplace(folded(object), script.file.path);
    if (!is_new) {
      script.problems.push_back(
          diagnose(Problem::ObjectNameClash,
                   fmt::format("this script and {} would both become {}", earlier->second, object),
                   {script.file.path}));
    }
    return plan_.units.emplace_back(
        Unit{kind, std::move(object), std::move(script), plan_.headers.size()});
  }

  Result<std::string> read_within_limit(const std::string& path) {
    constexpr std::size_t kMostBytes = kMaxScriptMebibytes << 20;
    if (script_bytes_ <= kMostBytes) {
      Result<std::string> bytes = read_file(path);
      if (bytes) script_bytes_ += bytes->size();
      if (script_bytes_ <= kMostBytes) return bytes;
    }
    return diagnose(Problem::ProjectTooLarge,
                    fmt::format("the project's scripts take more than {} MiB", kMaxScriptMebibytes),
                    {path});
  }

  Input read_script(const std::string& listed) {
    const std::optional<std::string> path = finder_.find(listed);
    // Objects get the listed name, so that they do not depend on how the file is spelt.
    Input input{{path.value_or(finder_.folder() + listed), "", listed}};
    plan_.files.push_back(input.file.path);
    std::ranges::replace(input.file.name, '/', '\\');
    if (!path) {
      input.is_missing = true;
      input.problems.push_back(
          diagnose(Problem::MissingScript,
                   "the project lists this file, but it does not exist; it counts as empty",
                   {input.file.path}));
      return input;
    }
    const Result<std::string> bytes = read_within_limit(*path);
    Result<SourceFile> source =
        bytes ? decode_source(*path, *bytes, game_.code_page, decoding_of(game_))
              : bytes.diagnostics();
    if (source) input.file.text = std::move(source->text);
    input.problems = source.diagnostics();
    return input;
  }

  void add_listed(const ListedScript& listed) {
    Input input = read_script(listed.file);
    const std::string object = with_extension(file_name(listed.file), ".o");
    if (listed.is_header) {
      plan_.headers.push_back(std::move(input));
    } else if (folded(object) == "globalscript.o") {
      add_unit(UnitKind::GlobalScript, "GlobalScript.o", std::move(input));
    } else if (dialect_ == Dialect::Ags3 && is_older_name_of_dialogs(object)) {
      // Engines name a module after its object's stem, which must therefore stay.
      add_unit(UnitKind::Module, with_extension(object, ".obj"), std::move(input));
    } else {
      add_unit(UnitKind::Module, object, std::move(input));
    }
  }

  void add_dialogs() {
    Input input;
    input.file = dialog_script(game_, dialect_, input.problems);
    Unit& unit = add_unit(UnitKind::Dialogs,
                          dialect_ == Dialect::Ags3 ? "__DialogScripts.o" : "DialogScripts.o",
                          std::move(input));
    if (dialect_ == Dialect::Ags4) return;
    unit.other_names.assign(kOlderNamesOfDialogs.begin(), kOlderNamesOfDialogs.end());
  }

  void add_room(std::int32_t room) {
    const std::string folder = fmt::format("Rooms/{}/", room);
    const std::string stem = fmt::format("room{}", room);
    const bool has_folder = game_.has_room_folders;
    Input script = read_script((has_folder ? folder : "") + stem + ".asc");
    if (const auto unread = script.is_missing ? finder_.find(stem + ".asc") : std::nullopt) {
      script.problems.back().notes.push_back({"AGS 4 does not read a room from here", {*unread}});
    }
    if (makers_.contains(stem + ".o")) {  // That is an error, and no reason to read a room again.
      add_unit(UnitKind::Room, stem + ".o", std::move(script));
      return;
    }

    Result<Room> data = has_folder ? read_room(folder + "data.xml", read_room_xml)
                                   : read_room(stem + ".crm", read_room_crm);
    append(script.problems, data.diagnostics());
    Unit& unit = add_unit(UnitKind::Room, stem + ".o", std::move(script));
    if (!data) return;
    unit.room_header = room_header(room, names_in(*data), dialect_);
    unit.room_header->is_foreign = true;
    unit.room = *std::move(data);
  }

  // Repositories often leave rooms out for their size. A script that uses none of the room's names
  // compiles to the same object without them, so that is only a warning.
  Result<Room> read_room(const std::string& listed, decltype(read_room_crm) read) {
    const auto without_names = [](const std::string& path, std::string_view cause) {
      const std::string message = fmt::format(
          "the room's script cannot use the names of its objects and hotspots: {}", cause);
      return Result(Room(), {diagnose(Problem::MissingRoom, message, {path})});
    };
    const std::optional<std::string> path = finder_.find(listed);
    plan_.files.push_back(path.value_or(finder_.folder() + listed));
    if (!path) return without_names(finder_.folder() + listed, "this file does not exist");
    const Result<std::string> bytes = read_file(*path);
    if (!bytes) return bytes.diagnostics();
    if (const auto pointer = lfs_pointer_error(*path, *bytes)) {
      return without_names(*path, pointer->message);
    }
    return read(*path, *bytes);
  }

  const Game& game_;
  const BuildOptions& options_;
  Dialect dialect_;
  FileFinder finder_;
  BuildPlan plan_;
  std::size_t script_bytes_ = 0;
  std::unordered_map<std::string, std::string> makers_;  // The script that makes each object.
};

}  // namespace

BuildPlan plan_build(const Game& game, const BuildOptions& options) {
  return Planner(game, options).plan();
}

}  // namespace ccs::project
