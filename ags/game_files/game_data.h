// Reads a game's main data: game28.dta, or ac2game.dta before AGS 3.0.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ags/game_files/field_reader.h"
#include "ccscript/compiled_game.h"

namespace ccs::game_files {

struct ParsedGameData {
  GameData data;  // Without its rooms.
  std::optional<EmbeddedObject> global_script;
  std::optional<EmbeddedObject> dialog_script;
  std::vector<EmbeddedObject> modules;
  Diagnostics warnings;
};

bool is_game_data(std::string_view start);

// Throws an Error unless all up to the end of the scripts can be read.
ParsedGameData parse_game_data(std::string_view bytes, const Subject& subject);

}  // namespace ccs::game_files
