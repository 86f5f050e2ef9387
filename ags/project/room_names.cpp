#include "ags/project/room_names.h"

#include <array>

#include "ags/game_files/room_file.h"
#include "ags/project/xml_file.h"

namespace ccs::project {
namespace {

struct XmlList {
  const char* list;
  const char* item;
  const char* type;
};

constexpr std::array<XmlList, 5> kXmlLists = {{
    {"Objects", "RoomObject", "Object"},
    {"Hotspots", "RoomHotspot", "Hotspot"},
    {"Regions", "RoomRegion", "Region"},
    {"WalkableAreas", "RoomWalkableArea", "WalkableArea"},
    {"WalkBehinds", "RoomWalkBehind", "Walkbehind"},
}};

}  // namespace

Result<std::vector<GameItem>> read_crm_names(const std::string& path, std::string_view bytes) {
  const auto found = game_files::read_room_names(path, bytes);
  if (!found) return found.diagnostics();
  std::vector<GameItem> names;
  for (const auto& [type, name] : *found) names.push_back({type, name});
  return names;
}

Result<std::vector<GameItem>> read_xml_names(const std::string& path, std::string_view bytes) {
  const Result<XmlFile> file = XmlFile::parse(path, bytes, "Room", Problem::DamagedRoom);
  if (!file) return file.diagnostics();
  std::vector<GameItem> names;
  for (const XmlList& list : kXmlLists) {
    for (const pugi::xml_node item : items_of(file->root().child(list.list), list.item)) {
      std::string name = script_name_of(item);
      if (!name.empty()) names.push_back({list.type, std::move(name)});
    }
  }
  return names;
}

}  // namespace ccs::project
