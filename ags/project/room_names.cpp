#include "ags/project/room_names.h"

#include "ags/project/xml_events.h"
#include "ags/project/xml_file.h"

namespace ccs::project {

// Its warnings are about handlers, which are then unknown, and do not matter to the names.
Result<Room> read_room_crm(const std::string& path, std::string_view bytes) {
  Result<RoomData> data = read_room_data(path, bytes);
  if (!data) return data.diagnostics();
  Room room{path, {}, data->has_handlers};
  for (GameElement& element : data->elements) room.elements.push_back({std::move(element)});
  return room;
}

Result<Room> read_room_xml(const std::string& path, std::string_view bytes) {
  const Result<XmlFile> file = XmlFile::parse(path, bytes, "Room", Problem::DamagedRoom);
  if (!file) return file.diagnostics();
  Room room{path, {read_element(*file, file->root(), "Room", 0)}, true};
  for (const RoomList& list : kRoomLists) {
    std::int32_t next_id = 0;
    for (const pugi::xml_node item : items_of(file->root().child(list.list), list.item)) {
      room.elements.push_back(read_element(*file, item, list.type, next_id++));
    }
  }
  return room;
}

std::vector<GameItem> names_in(const Room& room) {
  std::vector<GameItem> names;
  for (const Element& element : room.elements) {
    if (!element.name.empty()) names.push_back({element.type, element.name});
  }
  return names;
}

}  // namespace ccs::project
