// Makes one list of assets of whatever a user names: a package, a single file or a game's folder.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "ags/game_files/asset_names.h"
#include "ags/game_files/package.h"
#include "ccscript/compiled_game.h"
#include "compiler/input/lfs_pointer.h"
#include "support/diagnostics.h"
#include "support/os/file_names.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs {
namespace game_files {
namespace {

// Finds a folder's files in any letter case, as AGS's engine does.
class Listing {
 public:
  // The empty path is the current folder.
  explicit Listing(std::string_view folder) : prefix_(folder) {
    if (!prefix_.empty() && !prefix_.ends_with('/')) prefix_ += '/';
    std::vector<std::string> names = list_folder(prefix_ + '.');
    std::ranges::sort(names);  // So that the choice between two spellings is always the same.
    for (std::string& name : names) names_.emplace(folded(name), std::move(name));
  }

  // From each name with its case folded to the name.
  const std::map<std::string, std::string>& names() const { return names_; }

  std::string path_of(const std::string& name) const {
    const auto found = names_.find(folded(name));
    return prefix_ +
           (found == names_.end() || is_regular_file(prefix_ + name) ? name : found->second);
  }

 private:
  std::string prefix_;
  std::map<std::string, std::string> names_;
};

bool has_game_data(const CompiledGame& game) {
  return std::ranges::any_of(game.assets, is_data_name, &Asset::name);
}

void refuse_lfs_pointer(const std::string& path) {
  constexpr std::uint64_t kStartSize = 64;
  if (auto error = lfs_pointer_error(path, *read_part_of_file(path, 0, kStartSize))) {
    throw Error({*std::move(error)});
  }
}

std::optional<CompiledGame> open_package(const std::string& path) {
  refuse_lfs_pointer(path);
  const std::optional<std::uint64_t> start = find_package(path);
  if (!start) return std::nullopt;
  CompiledGame game = read_package(path, *start);
  if (game.files.size() == 1) return game;
  // Only files beside the main one are read, whatever the index calls them.
  const Listing listing(folder_of(path));
  for (std::size_t i = 1; i < game.files.size(); ++i) {
    game.files[i] = listing.path_of(std::string(file_name(game.files[i])));
  }
  return game;
}

// The `datafile` of the section [misc], if it is relative.
std::string configured_file(const Listing& listing) {
  const std::string path = listing.path_of("acsetup.cfg");
  const Result<std::string> text = is_regular_file(path) ? read_file(path) : std::string();
  std::istringstream lines(text ? *text : "");
  std::string section;
  std::string file;
  for (std::string whole; std::getline(lines, whole);) {
    std::string_view line = ascii::trim(whole);
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    const std::size_t equals = line.find('=');
    if (line.starts_with('[')) section = ascii::lower(line);
    if (section.starts_with("[misc]") && equals != std::string_view::npos &&
        ascii::lower(ascii::trim(line.substr(0, equals))) == "datafile") {
      file = ascii::trim(line.substr(equals + 1));
    }
  }
  return file.empty() || is_absolute(file) ? "" : listing.path_of(join_paths("", file));
}

// After the configured one, AGS's engine takes them in the folder's own order. This order is the
// same everywhere, and has programs last, as most hold no game.
std::vector<std::string> main_file_candidates(const Listing& listing) {
  std::vector<std::string> paths = {configured_file(listing), listing.path_of("ac2game.dat"),
                                    listing.path_of("agsgame.dat")};
  for (const std::string_view extension : {".ags", ".exe"}) {
    for (const auto& [lower, name] : listing.names()) {
      if (lower.ends_with(extension)) paths.push_back(listing.path_of(name));
    }
  }
  std::erase_if(paths, [](const std::string& path) { return !is_regular_file(path); });
  return paths;
}

// If no file will do, the first that cannot be read is likely to be the game, and gives the error.
std::optional<CompiledGame> open_main_file(const Listing& listing) {
  Diagnostics errors;
  for (const std::string& path : main_file_candidates(listing)) {
    auto game = as_result([&] { return open_package(path); });
    if (game && *game && has_game_data(**game)) return *std::move(game);
    if (errors.empty()) errors = game.diagnostics();
  }
  if (!errors.empty()) throw Error(errors);
  return std::nullopt;
}

Diagnostic no_game_in(const std::string& folder, const Listing& listing) {
  Diagnostic error =
      diagnose(Problem::NotACompiledGame,
               "this folder has no compiled game, such as a .ags or a .exe with data", {folder});
  if (listing.names().contains("game.agf")) {
    error.notes.push_back({"it is a project, which the Editor compiles into Compiled/Data"});
  }
  return error;
}

void add_whole_file(CompiledGame& game, std::string name, const std::string& path) {
  game.assets.push_back({std::move(name), game.files.size(), 0, *size_of_file(path)});
  game.files.push_back(path);
}

CompiledGame open_folder(const std::string& folder) {
  const Listing listing(folder);
  CompiledGame game = open_main_file(listing).value_or(CompiledGame());
  std::map<std::string, std::string> loose;
  for (const auto& [lower, name] : listing.names()) {
    const bool counts = is_data_name(name) || lower == kModuleListName || lower.ends_with(".o") ||
                        room_number(name, ".crm");
    if (counts && is_regular_file(listing.path_of(name))) loose[ascii::lower(name)] = name;
  }
  std::erase_if(game.assets,
                [&](const Asset& asset) { return loose.contains(ascii::lower(asset.name)); });
  for (const auto& [lower, name] : loose) {
    refuse_lfs_pointer(listing.path_of(name));
    add_whole_file(game, name, listing.path_of(name));
  }
  if (!has_game_data(game)) throw Error({no_game_in(folder, listing)});
  return game;
}

Diagnostic not_a_game(const std::string& path, std::optional<CompiledKind> kind) {
  const auto refusal = [&](std::string message) {
    return diagnose(Problem::NotACompiledGame, std::move(message), {path});
  };
  if (kind == CompiledKind::Object) return refusal("this is one compiled script, not a game");
  if (kind != CompiledKind::Program) {
    return refusal("this is not a package, the data or a room of an AGS game from 2.5 on");
  }
  Diagnostic error = refusal("this program has no game appended to it, or is cut short");
  if (const Result<std::string> beside = find_main_game_file(std::string(folder_of(path)))) {
    error.notes.push_back({fmt::format("the game beside it is {}", file_name(*beside))});
  }
  return error;
}

CompiledGame open_file(const std::string& path) {
  const std::optional<CompiledKind> kind = compiled_kind_of_file(path);
  CompiledGame game;
  if (kind == CompiledKind::GameData) {
    add_whole_file(game, std::string(kDataNames[0]), path);
  } else if (kind == CompiledKind::Room) {
    add_whole_file(game, with_extension(file_name(path), ".crm"), path);
  } else if (std::optional<CompiledGame> package = open_package(path)) {
    return *std::move(package);
  } else {
    throw Error({not_a_game(path, kind)});
  }
  return game;
}

}  // namespace
}  // namespace game_files

Result<std::string> find_main_game_file(const std::string& folder) {
  return as_result([&]() -> Result<std::string> {
    const game_files::Listing listing(folder);
    const std::optional<CompiledGame> game = game_files::open_main_file(listing);
    if (!game) return game_files::no_game_in(folder, listing);
    return game->files.front();
  });
}

Result<CompiledGame> open_compiled_game(const std::string& path) {
  return as_result([&] {
    return is_folder(path) ? game_files::open_folder(path) : game_files::open_file(path);
  });
}

}  // namespace ccs
