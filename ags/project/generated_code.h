// The script that the Editor writes for a game behind the author's back. Each file has the name
// that the Editor gives it, which shows in messages and in the types of AGS 4 objects.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "ags/project/game.h"

namespace ccs::project {

// Declares the cursors, fonts, characters, audio, inventory, dialogs, GUIs and views, as the
// Editor did that came with the text of the API header.
SourceFile game_header(const Game& game, Dialect dialect, std::string_view api_header = {});

// Declares a room's own names. It comes after all other headers, so that rooms can share those.
SourceFile room_header(std::int32_t room, std::span<const GameItem> names, Dialect dialect);

// With its quotes.
std::string string_literal(std::string_view text);

// Import and define the variables of the Editor's Global Variables pane.
SourceFile variables_header(const Game& game);
SourceFile variables_script(const Game& game);

}  // namespace ccs::project
