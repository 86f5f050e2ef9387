// Reads a compiled room, roomN.crm.
#pragma once

#include <optional>
#include <string_view>

#include "ags/game_files/field_reader.h"

namespace ccs::game_files {

// Whether a file starts as a room does.
bool is_room(std::string_view start);

// Nothing if the room has no script.
std::optional<EmbeddedObject> read_room_script(std::string_view bytes, const Subject& subject);

}  // namespace ccs::game_files
