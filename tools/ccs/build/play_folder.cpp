#include "tools/ccs/build/play_folder.h"

#include <fmt/core.h>

#include <set>
#include <sstream>
#include <utility>

#include "support/ascii.h"
#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/ccs/build/game_folders.h"
#include "tools/ccs/build/object_folder.h"
#include "tools/ccs/build/vm_folder.h"

namespace ccs::tools {
namespace {

// Its lines are "game STAMP FINGERPRINT" and "link STAMP NAME".
constexpr const char* kPlayRecordName = ".ccs-play";
constexpr int kDeepestAssetFolder = 16;  // Links can make a circle.

// Gathers files by their names in the game's folder. The first of a name counts, in any letter
// case.
class GameFiles {
 public:
  explicit GameFiles(std::string play_folder) : play_folder_(std::move(play_folder)) {}

  void add(const std::string& name, const std::string& file) {
    if (names_.insert(ascii::lower(name)).second) files.emplace(name, file);
  }

  template <typename Test>
  void add_folder(const std::string& folder, Test is_wanted, int depth = 0,
                  const std::string& prefix = {}) {
    for (const std::string& name : list_folder(folder + '.')) {
      const std::string path = folder + name;
      if (name.starts_with('.') || name.find('\n') != std::string::npos || is_script(prefix + name))
        continue;
      if (is_regular_file(path) && is_wanted(prefix + name)) add(prefix + name, path);
      if (depth > 0 && is_folder(path) && !is_same_file(path, play_folder_)) {
        add_folder(path + '/', is_wanted, depth - 1, prefix + name + '/');
      }
    }
  }

  std::map<std::string, std::string> files;

 private:
  static bool is_script(std::string_view name) {
    return is_name_for_vm(name) ||
           (file_name(name) == name &&
            (is_name_of_object(name) || ascii::lower(name) == "scriptmodules.lst"));
  }

  std::string play_folder_;
  std::set<std::string> names_;
};

bool is_asset_of_project(std::string_view file) {
  const std::string name = ascii::lower(file);
  return (name.starts_with("room") && name.ends_with(".crm")) || name == "acsprset.spr" ||
         name == "sprindex.dat" || name == "preload.pcx" ||
         std::set<std::string>{".ttf", ".otf", ".wfn", ".ogv", ".flc", ".fli"}.contains(
             extension_of(name));
}

std::map<std::string, std::string> files_of_game(const std::string& main_file,
                                                 const std::string& project,
                                                 const std::string& play_folder) {
  GameFiles found(play_folder);
  found.add(std::string(file_name(main_file)), main_file);
  // Engines take the first game that they find.
  const auto is_no_game = [](const std::string& name) {
    return file_name(name) != name ||
           (extension_of(name) != ".ags" && extension_of(name) != ".exe");
  };
  const std::string folder = folder_holding(main_file);
  const std::string root = folder_holding(project);
  if (!is_debug_build(main_file)) {
    // Before AGS 3.4 the game lay in Compiled itself, whose folders are other builds.
    const bool has_own_folders =
        !is_same_file(folder, find_in_any_case(root, "Compiled").value_or(""));
    found.add_folder(folder, is_no_game, has_own_folders ? kDeepestAssetFolder : 0);
    if (has_data_for_vm(folder)) {
      found.files.erase(kGameDataName);
      if (is_regular_file(folder + kOriginalDataName))
        found.files[kGameDataName] = folder + kOriginalDataName;
    }
    return std::move(found.files);
  }
  // The Editor tells its engine to look in these.
  found.add_folder(folder, is_no_game);
  found.add_folder(root, is_asset_of_project);
  for (const char* name : {"AudioCache/", "Speech/", "Fonts/"})
    found.add_folder(root + name, is_no_game);
  found.add_folder(root + "Compiled/Data/", is_no_game, kDeepestAssetFolder);
  found.add_folder(root + "Compiled/", is_no_game);
  return std::move(found.files);
}

[[noreturn]] void refuse_play_folder(std::string message, const std::string& path) {
  throw Failure{ExitStatus::BadInput, {diagnose(Problem::CannotPlay, std::move(message), {path})}};
}

}  // namespace

PlayFolder::PlayFolder(std::string path, Project project)
    : path_(std::move(path)), project_(std::move(project)) {
  if (!file_name(path_).empty()) path_ += '/';
  const Result<std::string> record = read_file(path_ + kPlayRecordName);
  if (!record && !list_folder(path_).empty()) {
    refuse_play_folder("'ccs play' needs a folder of its own, but this one has other files", path_);
  }
  refuse_editors_folder(path_, project_.path());

  std::istringstream lines(record ? *record : "");
  std::uint64_t stamp = 0;
  for (std::string kind, rest; std::getline((lines >> kind >> stamp).ignore(), rest);) {
    const bool is_inside =
        !is_absolute(rest) && join_paths("", rest) == rest && !rest.starts_with("..");
    if (kind == "game") fingerprints_[stamp] = ascii::parse_number<std::uint64_t>(rest).value_or(0);
    if (kind == "link" && is_inside && !rest.empty()) links_[rest] = stamp;
  }
}

void PlayFolder::write_record() const {
  std::string record;
  for (const auto& [stamp, fingerprint] : fingerprints_)
    record += fmt::format("game {} {}\n", stamp, fingerprint);
  for (const auto& [name, stamp] : links_) record += fmt::format("link {} {}\n", stamp, name);
  require_success(replace_file(path_ + kPlayRecordName, record));
}

// A file that has taken a link's place is the user's, and stays.
void PlayFolder::remove_links_except(const Files& files) {
  for (const auto& [name, stamp] : std::exchange(links_, {})) {
    const std::string path = path_ + name;
    const auto file = files.find(name);
    if (file != files.end() && is_same_file(file->second, path)) continue;
    if (may_be_link(path) && (!kIsWindows || change_stamp(path) == stamp))
      require_success(remove_file(path));
  }
}

std::string PlayFolder::link_to(const std::string& main_file) {
  if (is_same_file(folder_holding(main_file), path_)) {
    refuse_play_folder("'ccs play' needs a folder of its own, but this one has the packed game",
                       path_);
  }
  fingerprint_ =
      fingerprints_.emplace(change_stamp(main_file), project_.data_fingerprint()).first->second;
  const Files files = files_of_game(main_file, project_.path(), path_);
  bring_original_data_back(path_);
  remove_links_except(files);
  for (const auto& [name, file] : files) {
    if (extension_of(name) != ".cfg") links_[name] = change_stamp(file);
  }
  require_success(make_folders(path_));
  write_record();
  require_success(replace_file(path_ + ".gitignore", "*\n"));

  for (const auto& [name, file] : files) {
    const std::string path = path_ + name;
    const bool is_there = is_regular_file(path);
    require_success(make_folders(folder_holding(path)));
    if (!links_.contains(name)) {
      // AGS's engine and its set-up write to this one, so it is a copy.
      if (is_there && time_of_change(path) >= time_of_change(file)) continue;
      const Result<std::string> bytes = read_file(file);
      require_success(bytes ? replace_file(path, *bytes) : bytes.diagnostics());
    } else if (!is_there) {
      require_success(link_file(file, path));
    } else if (!is_same_file(file, path)) {
      refuse_play_folder("this file is in the place of the game's own; move it away", path);
    }
  }
  return path_ + std::string(file_name(main_file));
}

}  // namespace ccs::tools
