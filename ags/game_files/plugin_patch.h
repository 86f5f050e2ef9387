// Changes a game's data for a plugin that runs all its scripts.
#pragma once

#include <string>
#include <string_view>

namespace ccs::game_files {

// Adds the plugin to the list, takes the script modules out, and has AGS's engine look for every
// handler in the global script. `path` is for messages. Throws an Error for data that is damaged,
// or older than AGS 3.0.
std::string patch_for_plugin(const std::string& path, std::string_view bytes,
                             std::string_view plugin);

}  // namespace ccs::game_files
