// Finds what a room means to its script: the names of its objects, hotspots and, in AGS 4, areas,
// and the functions that handle their events.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ags/project/game.h"
#include "ccscript/compiled_game.h"

namespace ccs::project {

// Reads AGS 4's Rooms/N/data.xml, as read_room_data() does a roomN.crm.
Result<RoomData> read_room_xml(const std::string& path, std::string_view bytes);

// The elements that have a script name.
std::vector<GameItem> names_in(const RoomData& room);

// Only the names, from AGS 3's binary roomN.crm or from a data.xml.
Result<std::vector<GameItem>> read_crm_names(const std::string& path, std::string_view bytes);
Result<std::vector<GameItem>> read_xml_names(const std::string& path, std::string_view bytes);

}  // namespace ccs::project
