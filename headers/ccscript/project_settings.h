// What an author says once for all commands: the file ccs.ini, and AGS's API header, both beside
// Game.agf. The static library is ccscript::project, and docs/games.md has the format.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/compiler.h"
#include "ccscript/diagnostic.h"

namespace ccs {

// A member is empty unless it is set. Paths are ready to open, not relative to the project.
struct ProjectSettings {
  std::string path;  // That of ccs.ini, whether or not it exists.

  std::string api_header{};
  std::vector<std::string> plugin_headers{};
  std::string api_level{};  // One of api_levels(), or "Highest". So is the next.
  std::string compat_level{};
  std::string version{};  // What #ifver compares with.
  std::string encoding{};

  std::vector<std::string> warnings{};  // Each is "error", a warning's id, or either after "no-".
  std::vector<FileWarning> disabled_in_files{};

  std::string indent{};  // For formatting: a number from 1 to 16, or "tab".
  std::string braces{};  // "next-line", "same-line" or "keep".

  std::string packed_game{};  // The file or folder to play, in place of the Editor's last build.
  std::string ags_engine{};   // A path, or a name to look for on the PATH.
  std::vector<std::string> ags_engine_arguments{};

  std::map<std::string, std::string> renames{};  // For VmOptions. What is dropped has no new name.
};

// Returns the Game.agf that a file or folder belongs to: the nearest one in or above it.
std::optional<std::string> find_project(const std::string& path);

// Reads the settings beside a Game.agf. Without ccs.ini, or if that names no API header, an
// agsdefns.sh there is taken. Fails with "bad-settings" for each line that is wrong.
Result<ProjectSettings> read_project_settings(const std::string& project);
// The same for the bytes of the file at `path`. It opens no file.
Result<ProjectSettings> parse_project_settings(const std::string& path, std::string_view bytes);

}  // namespace ccs
