// <Interactions> holds the events by index. From AGS 4.0.0.24 on it has a version, and holds only
// the clicks. Each other event is an element such as <OnLoad>, as those of GUIs always were.
#include "ags/project/xml_events.h"

#include "ags/game_files/events.h"
#include "support/ascii.h"

namespace ccs::project {

Element read_element(const XmlFile& file, pugi::xml_node node, std::string type,
                     std::int32_t default_id) {
  using game_files::EventOrder;
  const std::int32_t id =
      ascii::parse_number(ascii::trim(text_of(node, "ID"))).value_or(default_id);
  Element element{{std::move(type), id, script_name_of(node)}};
  const auto add = [&](std::string event, pugi::xml_node holder) {
    const std::string_view function = ascii::trim(holder.child_value());
    if (function.empty()) return;
    element.handlers.push_back({std::move(event), std::string(function)});
    element.lines.push_back(file.place_of(holder).line);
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
  const pugi::xml_node holder = node.child("ScriptModule").empty() ? table : node;
  element.script = ascii::trim(text_of(holder, "ScriptModule"));
  return element;
}

}  // namespace ccs::project
