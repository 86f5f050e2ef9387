// What the readers of assets share with the public functions of assets.cpp.
#pragma once

#include <string_view>

#include "ags/game_files/field_reader.h"
#include "ccscript/compiled_game.h"

namespace ccs::game_files {

// An asset that is a whole file is called `if_whole`, since messages name the file anyway.
Subject subject_of(const CompiledGame& game, const Asset& asset, std::string_view if_whole);

// The game data that AGS's engine would read, or null.
const Asset* find_game_data(const CompiledGame& game);

}  // namespace ccs::game_files
