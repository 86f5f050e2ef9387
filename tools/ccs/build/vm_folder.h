// The files with which a game's folder runs on our VM.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ccscript/project.h"

namespace ccs::tools {

// All of these throw a Failure. A folder ends in a slash.

inline constexpr const char* kGameDataName = "game28.dta";
// Where a build keeps the loose game data that it has replaced.
inline constexpr const char* kOriginalDataName = "ccscript/original.dta";

// Whether only a build for our VM writes a file of this name.
bool is_name_for_vm(std::string_view name);
// Whether the loose game data there is what such a build has written.
bool has_data_for_vm(const std::string& folder);

// The plugin for the program with these bytes, or for this system if they are no program's.
// `plugins` is the folder to take it from; if it is empty, the one that came with ccs.
GameFile find_plugin(std::string_view ags_engine, const std::string& plugins, bool with_debugger);

// Makes room for the game data of a build for our VM.
void put_original_data_aside(const std::string& folder);
// For when the files of such a build have been removed.
void bring_original_data_back(const std::string& folder);

}  // namespace ccs::tools
