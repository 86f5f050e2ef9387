// Reads a compiled room, roomN.crm.
#pragma once

#include <optional>
#include <string_view>

#include "ags/game_files/field_reader.h"
#include "ags/game_files/room_layout.h"

namespace ccs::game_files {

// Whether a file starts as a room does.
bool is_room(std::string_view start);

// Nothing if the room has no script.
std::optional<EmbeddedObject> read_room_script(std::string_view bytes, const Subject& subject);

// Fails with "damaged-room", also for a room of AGS 2.
Result<RoomLayout> read_room_layout(const std::string& path, std::string_view bytes);

}  // namespace ccs::game_files
