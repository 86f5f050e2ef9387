// Where packed games lie: in the Editor's output folders, and in copies of those.
#pragma once

#include <optional>
#include <string>

#include "ccscript/project.h"
#include "tools/cli/console.h"

namespace ccs::tools {

// All of these throw a Failure.

// With a slash at its end.
std::string folder_holding(const std::string& file);

// Fails for a project's folder, and for those that the Editor writes to, which `project` may have
// as links. The folder need not exist.
void refuse_editors_folder(const std::string& folder, const std::string& project);
// That error, but only if the folder holds a packed game. This one does not throw.
std::optional<Diagnostic> find_danger_to_editors_game(const std::string& folder,
                                                      const std::string& project);

// The main file of the game in a folder. `path` may be that file already.
std::string locate_packed_game(const std::string& path, Console& console);
// The same for a game whose scripts may be replaced.
std::string locate_copy_of_game(const std::string& path, const std::string& project,
                                Console& console);
// The main file of the Editor's build that fits the project best, and of those the latest.
std::string locate_editors_build(const Project& project);
// Whether it is the Editor's build for Run (F5), whose assets stay in the project.
bool is_debug_build(const std::string& main_file);

// The program that the Editor has put with the game, if that reads loose objects. Else empty.
std::string own_engine_of(const std::string& main_file, const GameData& data);
// Without a package that is appended to it.
std::string read_program(const std::string& path);

// As AGS's engine sees the game: with loose data and rooms in place of the packed ones.
PackedGame open_game_in_place(const std::string& main_file, Console& console);

}  // namespace ccs::tools
