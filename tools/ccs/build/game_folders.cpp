#include "tools/ccs/build/game_folders.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "ags/version.h"
#include "support/ascii.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/build/vm_folder.h"

namespace ccs::tools {
namespace {

std::string_view without_slash(std::string_view folder) {
  return folder.substr(0, folder.find_last_not_of("/\\") + 1);
}

// The folder as it is really spelt, with a slash.
std::optional<std::string> find_folder(std::string folder,
                                       std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const std::optional<std::string> found = find_in_any_case(folder, name);
    if (!found || !is_folder(*found)) return std::nullopt;
    folder = *found + '/';
  }
  return folder;
}

bool is_editors_folder(std::string folder, const std::string& project) {
  const auto has_project = [](std::string_view path) {
    return find_in_any_case(std::string(path), "Game.agf").has_value();
  };
  if (has_project(folder + '/')) return true;
  while (!folder.empty() && !is_folder(folder))
    folder = without_slash(folder_of(without_slash(folder)));
  const std::string real = canonical_path(folder.empty() ? "." : folder);
  for (std::string_view rest = real; !file_name(rest).empty();
       rest = without_slash(folder_of(rest))) {
    for (const char* output : {"compiled", "_debug"}) {
      const auto own = find_folder(std::string(folder_of(project)), {output});
      if (!project.empty() && own && is_same_file(*own, std::string(rest))) return true;
      if (ascii::lower(file_name(rest)) == output && has_project(folder_of(rest))) return true;
    }
  }
  return false;
}

Diagnostic editors_folder(const std::string& folder) {
  Diagnostic error =
      diagnose(Problem::EditorsFolder,
               "this folder is the Editor's, and objects here would override all its later builds",
               {folder});
  error.notes.push_back({"copy the packed game elsewhere, or use 'ccs play'"});
  return error;
}

// Nothing if the file is no game. `damage` gets the errors of one that should be.
std::optional<GameData> read_editors_build(const std::string& file, const Project& project,
                                           Diagnostics& damage) {
  if (extension_of(file) != ".ags" && extension_of(file) != ".exe") return std::nullopt;
  const Result<CompiledGame> game = open_compiled_game(file);
  Result<GameData> data = game ? read_game_data(*game) : game.diagnostics();
  if (!data) {
    if (extension_of(file) == ".ags") append(damage, data.diagnostics());
    return std::nullopt;
  }
  if (is_debug_build(file)) data->rooms = project.rooms();
  return *std::move(data);
}

// In place of what an earlier build for our VM has made of it.
void take_original_data(CompiledGame& game, const std::string& main_file, Console& console) {
  const std::string loose = folder_holding(main_file) + kOriginalDataName;
  const CompiledGame source = console.take(
      open_compiled_game(is_regular_file(loose) ? loose : main_file), ExitStatus::BadInput);
  const Asset* found =
      source.package_version == 0 ? &source.assets.front() : find_asset(source, kGameDataName);
  if (found == nullptr) return;
  std::erase_if(game.assets,
                [](const Asset& asset) { return ascii::lower(asset.name) == kGameDataName; });
  game.assets.push_back({kGameDataName, game.files.size(), found->offset, found->size});
  game.files.push_back(source.files[found->file]);
}

}  // namespace

std::string folder_holding(const std::string& file) {
  return folder_of(file).empty() ? "./" : std::string(folder_of(file));
}

void refuse_editors_folder(const std::string& folder, const std::string& project) {
  if (is_editors_folder(folder, project))
    throw Failure{ExitStatus::BadInput, {editors_folder(folder)}};
}

std::optional<Diagnostic> find_danger_to_editors_game(const std::string& folder,
                                                      const std::string& project) {
  if (!is_folder(folder) || !is_editors_folder(folder, project) || !find_main_game_file(folder))
    return std::nullopt;
  Diagnostic danger = editors_folder(folder);
  danger.notes.push_back(
      {"to undo this, delete the objects, ScriptModules.lst and .ccs-build there"});
  return danger;
}

std::string locate_packed_game(const std::string& path, Console& console) {
  if (!is_folder(path)) {
    require_success(open_compiled_game(path));
    return path;
  }
  Result<std::string> found = find_main_game_file(path);
  // The Editor's build for Linux has only a launcher at its top.
  if (const auto data = found ? std::nullopt : find_folder(path + '/', {"data"})) {
    if (Result<std::string> below = find_main_game_file(*data)) found = std::move(below);
  }
  return console.take(std::move(found), ExitStatus::BadInput);
}

std::string locate_copy_of_game(const std::string& path, const std::string& project,
                                Console& console) {
  if (is_folder(path)) refuse_editors_folder(path, project);
  std::string main_file = locate_packed_game(path, console);
  refuse_editors_folder(folder_holding(main_file), project);
  return main_file;
}

std::string locate_editors_build(const Project& project) {
  const std::string root(folder_of(project.path()));
  std::optional<std::tuple<bool, std::size_t, std::int64_t, std::string>> best;
  Diagnostics damage;
  const auto compiled = find_folder(root, {"Compiled"});
  const auto data_folder = find_folder(root, {"Compiled", "Data"});
  for (const auto& folder :
       {compiled, data_folder, find_folder(root, {"Compiled", "Windows"}),
        find_folder(root, {"Compiled", "Linux", "data"}), find_folder(root, {"_Debug"})}) {
    if (!folder) continue;
    // A game that has been renamed leaves its old files behind.
    for (const std::string& name : list_folder(*folder)) {
      const std::string file = *folder + name;
      const std::optional<GameData> data = read_editors_build(file, project, damage);
      if (!data) continue;
      const Diagnostics differences = project.compare_with(*data);
      // The others may be copies of the plain game, from the same build or checkout.
      constexpr std::int64_t kSecondsOfOneBuild = 60;
      const bool is_plain = folder == data_folder || folder == compiled;
      const std::int64_t age = -time_of_change(file) - (is_plain ? kSecondsOfOneBuild : 0);
      const std::tuple rank(has_errors(differences), differences.size(), age, file);
      if (!best || rank < *best) best = rank;
    }
  }
  if (best) return std::get<std::string>(*best);
  Diagnostic error =
      diagnose(Problem::CannotPlay, "the project has no packed game in Compiled or _Debug",
               {project.path()});
  error.notes.push_back(
      {"only the Editor can pack sprites, rooms and game data; build the game there once"});
  damage.push_back(std::move(error));
  throw Failure{ExitStatus::BadInput, std::move(damage)};
}

bool is_debug_build(const std::string& main_file) {
  return ascii::lower(file_name(without_slash(folder_of(main_file)))) == "_debug";
}

std::string own_engine_of(const std::string& main_file, const GameData& data) {
  if (data.version < kFirstDataWithLooseObjects) return {};
  const std::string folder = folder_holding(main_file);
  const std::string windows = with_extension(file_name(main_file), ".exe");
  for (const std::string& path : {folder + windows, folder + "ags64"}) {
    if (is_regular_file(path)) return path;
  }
  return {};
}

std::string read_program(const std::string& path) {
  std::uint64_t size = std::uint64_t{1} << 29;
  if (const Result<CompiledGame> appended = open_compiled_game(path)) {
    for (const Asset& asset : appended->assets) {
      if (asset.file == 0) size = std::min(size, asset.offset);
    }
  }
  Result<std::string> bytes = read_part_of_file(path, 0, size);
  return bytes ? *std::move(bytes) : "";
}

PackedGame open_game_in_place(const std::string& main_file, Console& console) {
  const std::string folder = folder_holding(main_file);
  const Result<std::string> usual = find_main_game_file(folder);
  const bool is_usual = usual && is_same_file(*usual, main_file);
  CompiledGame files =
      console.take(open_compiled_game(is_usual ? folder : main_file), ExitStatus::BadInput);
  if (is_usual && has_data_for_vm(folder)) take_original_data(files, main_file, console);
  GameData data = console.take(read_game_data(files), ExitStatus::BadInput);
  const std::string engine = own_engine_of(main_file, data);
  return {std::move(files), std::move(data), engine.empty() ? "" : read_program(engine)};
}

}  // namespace ccs::tools
