// Finds what a room means to its script: the names of its objects, hotspots and, in AGS 4, areas,
// and the functions that handle their events.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "ags/project/game.h"

namespace ccs::project {

// The lists of a data.xml, and what scripts call their items.
struct RoomList {
  const char* list;
  const char* item;
  const char* type;
};

inline constexpr std::array<RoomList, 5> kRoomLists = {{
    {"Objects", "RoomObject", "Object"},
    {"Hotspots", "RoomHotspot", "Hotspot"},
    {"Regions", "RoomRegion", "Region"},
    {"WalkableAreas", "RoomWalkableArea", "WalkableArea"},
    {"WalkBehinds", "RoomWalkBehind", "Walkbehind"},
}};

// AGS 3's binary roomN.crm, and AGS 4's Rooms/N/data.xml.
Result<Room> read_room_crm(const std::string& path, std::string_view bytes);
Result<Room> read_room_xml(const std::string& path, std::string_view bytes);

// The elements that have a script name.
std::vector<GameItem> names_in(const Room& room);

}  // namespace ccs::project
