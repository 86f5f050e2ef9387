// Reads the part of a game's data that comes after its scripts, from AGS 3.0 on.
#pragma once

#include <cstdint>

#include "ags/game_files/field_reader.h"
#include "ccscript/compiled_game.h"

namespace ccs::game_files {

// What the header says of the parts that come after the scripts.
struct DataCounts {
  std::uint32_t views = 0;
  std::uint32_t dialogs = 0;
  std::uint32_t messages = 0;
  bool has_room_list = false;
};

// `data` has all that comes before, with every character and inventory item, also item 0. Gives it
// back completed, or throws an Error.
GameData read_elements(const FieldReader& in, const DataCounts& counts, GameData data);

}  // namespace ccs::game_files
