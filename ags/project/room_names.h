// Finds what a room means to its script: the names of its objects, hotspots and, in AGS 4, areas,
// and the functions that handle their events.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ags/project/game.h"

namespace ccs::project {

// AGS 3's binary roomN.crm, and AGS 4's Rooms/N/data.xml.
Result<Room> read_room_crm(const std::string& path, std::string_view bytes);
Result<Room> read_room_xml(const std::string& path, std::string_view bytes);

// The elements that have a script name.
std::vector<GameItem> names_in(const Room& room);

}  // namespace ccs::project
