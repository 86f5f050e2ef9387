// The commands that AGS's engine puts off until the running script has ended.
//
// Once AGS's engine has begun a restore, a refusal would end the game. So RestoreGameSlot tries the
// save first. A restore drops the commands that follow it, even if it fails, and so does one that
// is refused.
#pragma once

#include <cstdint>
#include <optional>

#include "ags/plugin/scripts.h"

namespace ccs::plugin {

// Says whether it was RestoreGameSlot or RunAGSGame. Both suspend the script, the first with no
// request for the stub, as a trial needs an idle engine.
bool bind_command(Bridge& bridge, const bundle::External& external, const bundle::Bundle& game);

// For while the script is suspended so. If the save is whole, the restore takes its place among the
// commands of AGS's engine.
void queue_restore(Bridge& bridge, Scripts& scripts);

// One of these comes before each other command.
void close_commands(Bridge& bridge);
void note_save(Bridge& bridge, std::optional<std::int32_t> slot);

// For when no script runs any more. Passes on a restore that could not be tried before, or tells
// the player why not.
void finish_commands(Bridge& bridge, Scripts& scripts);

}  // namespace ccs::plugin
