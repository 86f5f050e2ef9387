#include "ags/project/room_names.h"

#include <array>

#include "ags/game_files/events.h"
#include "ags/project/xml_file.h"
#include "support/ascii.h"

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

// From AGS 4.0.0.24 on, <Interactions> has a version and holds only the clicks. Each other event is
// then an element such as <OnLoad>.
void read_xml_handlers(pugi::xml_node node, GameElement& element) {
  using game_files::EventOrder;
  const auto add = [&](std::string event, pugi::xml_node holder) {
    const std::string_view function = ascii::trim(holder.child_value());
    if (!function.empty()) element.handlers.push_back({std::move(event), std::string(function)});
  };
  const pugi::xml_node table = node.child("Interactions");
  const EventOrder order =
      table.attribute("Version").empty() ? EventOrder::Fixed : EventOrder::Cursors;
  for (const pugi::xml_node event : table.children("Event")) {
    add(game_files::event_at(element.type, event.attribute("Index").as_uint(), order), event);
  }
  for (const pugi::xml_node child : node.children()) {
    const std::string_view name = child.name();
    if (name.size() > 2 && name.starts_with("On") && ascii::is_upper(name[2])) {
      add(game_files::event_called(name), child);
    }
  }
}

// Warnings are about handlers, which do not matter to the names.
Result<std::vector<GameItem>> only_names(const Result<RoomData>& room) {
  if (!room) return room.diagnostics();
  return names_in(*room);
}

}  // namespace

Result<RoomData> read_room_xml(const std::string& path, std::string_view bytes) {
  const Result<XmlFile> file = XmlFile::parse(path, bytes, "Room", Problem::DamagedRoom);
  if (!file) return file.diagnostics();
  RoomData room{.elements = {}, .has_handlers = true};
  read_xml_handlers(file->root(), room.elements.emplace_back(GameElement{"Room"}));
  for (const XmlList& list : kXmlLists) {
    std::int32_t next_id = 0;
    for (const pugi::xml_node item : items_of(file->root().child(list.list), list.item)) {
      const std::int32_t id = ascii::parse_number(text_of(item, "ID")).value_or(next_id);
      read_xml_handlers(
          item, room.elements.emplace_back(GameElement{list.type, id, script_name_of(item)}));
      ++next_id;
    }
  }
  return room;
}

std::vector<GameItem> names_in(const RoomData& room) {
  std::vector<GameItem> names;
  for (const GameElement& element : room.elements) {
    if (!element.name.empty()) names.push_back({element.type, element.name});
  }
  return names;
}

Result<std::vector<GameItem>> read_crm_names(const std::string& path, std::string_view bytes) {
  return only_names(read_room_data(path, bytes));
}

Result<std::vector<GameItem>> read_xml_names(const std::string& path, std::string_view bytes) {
  return only_names(read_room_xml(path, bytes));
}

}  // namespace ccs::project
