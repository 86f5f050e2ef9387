// Puts the scripts' state into AGS's saved games, and takes it out again.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ags/plugin/scripts.h"

namespace ccs::plugin {

// The plugin's data in a save that it could not write.
inline constexpr std::string_view kNoState = "-";

// The scripts' state after game_start. What an older save lacks comes from here.
struct StartState {
  std::string save;
  Proxies::Addresses parts_of_game;
};

// As scripts would give it.
std::string path_of_slot(const bundle::Bundle& game, std::int32_t slot);

// For the rest, no script may be running. The last two throw an Error.

// Nothing if the state cannot be saved.
std::optional<StartState> take_start_state(Bridge& bridge);
Result<std::string> save_scripts(Bridge& bridge, const Scripts& scripts);
// For when AGS's engine has restored its own objects.
void restore_scripts(Bridge& bridge, Scripts& scripts, const std::string& bytes,
                     const std::optional<StartState>& start);
// Changes nothing, and throws as the restore would.
void try_slot(Bridge& bridge, Scripts& scripts, std::int32_t slot);

}  // namespace ccs::plugin
