#include "ags/stand_in/setup/room_setup.h"

#include <array>

#include "ags/game_files/room_file.h"
#include "ags/project/room_names.h"
#include "ags/project/xml_file.h"
#include "support/os/files.h"
#include "support/os/paths.h"

namespace ccs::stand_in {
namespace {

using game_files::RoomLayout;

void set_walk_to(Part& hotspot, Point point) {
  hotspot.values["WalkToX"] = point.x > 0 ? point.x : -1;
  hotspot.values["WalkToY"] = point.x > 0 ? point.y : -1;
}

class RoomParts {
 public:
  RoomParts(Part& room, const PartReader& reader) : room_(room), reader_(reader) {}

  Part& at(const std::string& type, std::size_t id) {
    if (type == "Room") return room_;
    const auto [place, is_new] = places_.try_emplace({type, id}, room_.parts.size());
    if (is_new) room_.parts.push_back(reader_.blank(type, static_cast<int>(id)));
    return room_.parts[place->second];
  }

  void take(const RoomLayout& layout) {
    fill(room_, layout.properties,
         {{"Width", layout.width},
          {"Height", layout.height},
          {"TopEdge", layout.top},
          {"BottomEdge", layout.bottom},
          {"LeftEdge", layout.left},
          {"RightEdge", layout.right},
          {"ShowPlayerCharacter", layout.shows_player}});
    for (std::size_t id = 0; const RoomLayout::Hotspot& hotspot : layout.hotspots) {
      Part& part = at("Hotspot", id++);
      fill(part, hotspot.properties, {{"Name", hotspot.description}});
      set_walk_to(part, {hotspot.walk_to_x, hotspot.walk_to_y});
    }
    for (std::size_t id = 0; const RoomLayout::Object& object : layout.objects) {
      fill(at("Object", id++), object.properties,
           {{"Name", object.description},
            {"Graphic", object.sprite},
            {"X", object.x},
            {"Y", object.y},
            {"Baseline", object.baseline},
            {"Visible", object.is_visible},
            {"Clickable", object.is_clickable},
            {"Solid", object.is_solid}});
    }
  }

  void take(pugi::xml_node root) {
    for (auto& [name, value] : reader_.read(root, "Room", room_.id).values)
      room_.values[name] = value;
    for (const project::RoomList& list : project::kRoomLists) {
      for (int id = 0; const auto node : project::items_of(root.child(list.list), list.item)) {
        Part part = reader_.read(node, list.type, id++);
        if (part.type == "Hotspot") set_walk_to(part, pair_in(node.child_value("WalkToPoint")));
        Part& place = at(list.type, static_cast<std::size_t>(part.id));
        place = std::move(part);
      }
    }
  }

 private:
  static void fill(Part& part, const RoomLayout::Properties& properties,
                   const ByName<Value>& values) {
    for (const auto& [name, value] : values) part.values[name] = value;
    for (const auto& [name, value] : properties) part.values[property_key(name)] = value;
  }

  Part& room_;
  const PartReader& reader_;
  std::map<std::pair<std::string, std::size_t>, std::size_t> places_;
};

}  // namespace

RoomSetup read_room_setup(int number, const project::Room& room, const PartReader& reader) {
  RoomSetup setup{reader.blank("Room", number)};
  RoomParts parts(setup.room, reader);
  const Result<std::string> bytes = read_file(room.path);
  if (bytes && extension_of(room.path) == ".xml") {
    const auto file = project::XmlFile::parse(room.path, *bytes, "Room", Problem::DamagedRoom);
    if (file) parts.take(file->root());
    setup.is_known = static_cast<bool>(file);
  } else if (bytes) {
    if (auto layout = game_files::read_room_layout(room.path, *bytes)) {
      parts.take(setup.layout.emplace(*std::move(layout)));
      setup.is_known = true;
    }
  }
  for (const project::Element& element : room.elements) {
    Part& part = parts.at(element.type, static_cast<std::size_t>(element.id));
    part.name = element.name;
    take_events(element, part);
  }
  if (room.has_handlers) return setup;
  // These are the names that the Editor suggests.
  for (const std::string event : {"Load", "FirstLoad", "AfterFadeIn", "RepExec", "Leave", "Unload"})
    setup.room.handlers[event] = "room_" + event;
  return setup;
}

}  // namespace ccs::stand_in
