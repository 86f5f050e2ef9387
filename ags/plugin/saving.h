// Puts the scripts' state into AGS's saved games, and takes it out again.
#pragma once

#include <cstdint>
#include <string>

#include "ags/plugin/scripts.h"

namespace ccs::plugin {

// No script may be running. The first two throw an Error.

std::string save_scripts(Bridge& bridge);
// For when AGS's engine has restored its own objects.
void restore_scripts(Bridge& bridge, Scripts& scripts, const std::string& bytes);

// RestoreGameSlot notes its slot and suspends the script, as a trial needs an idle engine. It asks
// nothing of the stub.
void bind_restore(Bridge& bridge, const bundle::External& external);
// For while the script is suspended so. If the save is whole, the restore takes its place among the
// commands that AGS's engine has put off, which drops all later ones. Otherwise it stays noted.
void queue_restore(Bridge& bridge, Scripts& scripts);

// Has AGS's engine restore the game in this slot, unless that would lose state. Then it tells the
// player, and the game goes on: once AGS's engine has begun, a refusal would end it.
void restore_if_whole(Bridge& bridge, Scripts& scripts, std::int32_t slot);

}  // namespace ccs::plugin
