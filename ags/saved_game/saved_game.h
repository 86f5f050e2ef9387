// Finds a plugin's data in a game that AGS's engine has saved, from AGS 3.6.2 to 4.0.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ccs {

// Whether the file is a save of the game with this GUID.
bool is_save_of_game(std::string_view bytes, std::string_view guid);

// Nothing if the plugin has put nothing there. Throws the Error "damaged-save".
std::optional<std::string> find_plugin_data(std::string_view bytes, std::string_view plugin);

}  // namespace ccs
