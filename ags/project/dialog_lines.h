// The lines of a dialog as its author wrote them, and where they are in Game.agf.
#pragma once

#include <string>
#include <string_view>

#include "ags/project/game.h"

namespace ccs::project {

// "Dialog 3", as the Editor calls it in messages and objects.
std::string file_of(const Dialog& dialog);
// Null unless the place is in a dialog.
const Dialog* dialog_at(const Game& game, const Place& place);

// To a diagnostic that is placed in a dialog, this adds a note with the same place in Game.agf.
void add_place_in_game_file(const Game& game, Diagnostic& diagnostic);

// Without the white space at its ends, which to the Editor is all that Unicode has. The result lies
// within the text.
std::string_view trim(std::string_view text);
std::string_view trim_start(std::string_view text);

}  // namespace ccs::project
