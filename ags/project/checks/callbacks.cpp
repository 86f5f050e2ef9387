#include "ags/project/checks/callbacks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

#include "support/ascii.h"

namespace ccs::project {
namespace {

constexpr auto kPredefined = [] {
  using enum Predefined::Scripts;
  using enum Predefined::Blocking;
  constexpr std::string_view kInfo = "DialogOptionsRenderingInfo *info";
  constexpr std::string_view kPointer = "int pointer, int x, int y";
  return std::to_array<Predefined>({
      {"game_start", "", NotRooms, NoRoomYet},
      {"repeatedly_execute", "", NotRooms},
      {"repeatedly_execute_always", "", All, Forbidden},
      {"late_repeatedly_execute_always", "", All, Forbidden, 340},
      {"on_key_press", "eKeyCode keycode, int mod", All, Allowed, 0, 1},
      {"on_mouse_click", "MouseButton button, int x, int y", All, Allowed, 0, 1, 1},
      {"on_event", "EventType event, int data1, int data2, int data3, int data4", All, Allowed, 0,
       2, 2},
      {"on_text_input", "int ch", All, Allowed, 360},
      {"on_pointer_down", kPointer, All, Allowed, 400},
      {"on_pointer_move", kPointer, All, Allowed, 400},
      {"on_pointer_up", kPointer, All, Allowed, 400},
      {"on_call", "int value", Rooms},
      {"unhandled_event", "int what, int type", Global},
      {"interface_click", "int gui, int control", Global},
      {"dialog_request", "int request", Global},
      {"validate_restored_save", "RestoredSaveInfo *info", NotRooms, Allowed, 362},
      {"dialog_options_get_dimensions", kInfo, All, Forbidden},
      {"dialog_options_render", kInfo, All, Forbidden},
      {"dialog_options_get_active", kInfo, All, Forbidden},
      {"dialog_options_repexec", kInfo, All, Forbidden, 340},
      {"dialog_options_close", kInfo, All, Forbidden, 360},
      {"dialog_options_mouse_click",
       "DialogOptionsRenderingInfo *info, MouseButton button, int x, int y", All, Forbidden, 0, 2,
       2},
      {"dialog_options_key_press", "DialogOptionsRenderingInfo *info, eKeyCode keycode, int mod",
       All, Forbidden, 340, 2},
      {"dialog_options_text_input", "DialogOptionsRenderingInfo *info, int ch", All, Forbidden,
       360},
  });
}();

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_click(std::string_view event) {
  return event.starts_with("Mode") || is_one_of(event, {"Look", "Interact", "Talk", "UseInv",
                                                        "PickUp", "AnyClick", "OtherClick"});
}

void add_handlers(const GameCode& code, const Module* room, std::span<const Element> elements,
                  std::vector<EntryPoint>& entry_points) {
  for (const Element& element : elements) {
    const Module* module = script_of(code, room, element);
    if (module == nullptr) continue;
    for (const EventHandler& handler : element.handlers) {
      const Function* function = module->find(handler.function);
      if (function != nullptr && can_raise(element, handler.event)) {
        entry_points.push_back({function, nullptr, &element, &handler});
      }
    }
  }
}

}  // namespace

bool Predefined::is_called_in(const Module& module) const {
  switch (scripts) {
    case Scripts::All: return true;
    case Scripts::NotRooms: return !module.is(UnitKind::Room);
    case Scripts::Global: return module.is(UnitKind::GlobalScript);
    case Scripts::Rooms: return module.is(UnitKind::Room);
  }
  return false;
}

std::span<const Predefined> predefined_functions() { return kPredefined; }

std::vector<EntryPoint> find_entry_points(const GameCode& code) {
  std::vector<EntryPoint> entry_points;
  for (const Module& module : code.modules()) {
    for (const Predefined& predefined : kPredefined) {
      const Function* function = module.find(predefined.name);
      if (function != nullptr && predefined.is_called_in(module) &&
          predefined.since <= code.ags_version()) {
        entry_points.push_back({function, &predefined});
      }
    }
  }
  add_handlers(code, nullptr, code.game().elements, entry_points);
  for (const Module& module : code.modules()) {
    if (module.unit->room.has_handlers) {
      add_handlers(code, &module, module.unit->room.elements, entry_points);
    } else if (module.is(UnitKind::Room) || module.is(UnitKind::Dialogs)) {
      for (const Function& function : module.functions) {
        if (function.callers.empty()) entry_points.push_back({&function});
      }
    }
  }
  return entry_points;
}

std::vector<std::string> passed_to(const Predefined& function, int ags_version) {
  const std::size_t count = ags_version < 360   ? function.count_in_351
                            : ags_version < 362 ? function.count_in_360
                                                : Predefined::kAll;
  std::vector<std::string> parameters;
  for (std::string_view rest = function.parameters; !rest.empty() && parameters.size() < count;) {
    const std::size_t end = std::min(rest.find(", "), rest.size());
    parameters.emplace_back(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 2, rest.size()));
  }
  return parameters;
}

std::vector<std::string> passed_to(const Element& element, std::string_view event,
                                   int ags_version) {
  const std::string object = fmt::format("{0} *the{0}", element.type);
  if (event == "FrameEvent") return {object, "int view", "int loop", "int frame", "String name"};
  if (event == "Click") return {object, "MouseButton button"};
  if (is_one_of(element.type, {"Slider", "TextBox", "ListBox"})) return {object};
  if (element.type == "Room" || ags_version < 361) return {};
  if (is_click(event)) return {object, "CursorMode mode"};
  return {object};
}

const Module* script_of(const GameCode& code, const Module* room, const Element& element) {
  if (room != nullptr) return room;
  const Module* module = code.script_called(element.script);
  // Only for a click on a GUI itself does the engine fall back on the global script.
  return module == nullptr && element.type == "GUI" ? code.script_called("") : module;
}

bool can_raise(const Element& element, std::string_view event) {
  const std::string_view type = element.type;
  if (type == "Room") {
    return is_one_of(event, {"LeaveLeft", "LeaveRight", "LeaveBottom", "LeaveTop", "FirstLoad",
                             "Load", "RepExec", "AfterFadeIn", "Leave", "Unload"});
  }
  if (type == "Region") return is_one_of(event, {"Standing", "WalksOnto", "WalksOff"});
  if (type == "Hotspot") return is_click(event) || is_one_of(event, {"WalkOn", "MouseMove"});
  if (event == "FrameEvent") return is_one_of(type, {"Character", "Object", "Button"});
  if (is_one_of(type, {"Character", "Object", "InventoryItem"})) return is_click(event);
  if (is_one_of(type, {"GUI", "Button"})) return event == "Click" && element.runs_script;
  return (type == "Slider" && event == "Change") || (type == "TextBox" && event == "Activate") ||
         (type == "ListBox" && event == "SelectionChanged");
}

std::string_view event_of_suffix(std::string_view suffix) {
  // AGS 4 names a click after its cursor.
  constexpr auto kOtherNames = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"Look_at", "Look"},
      {"Talk_to", "Talk"},
      {"Use_inv", "UseInv"},
      {"Pick_up", "PickUp"},
      {"Usermode1", "Mode8"},
      {"Usermode2", "Mode9"},
      {"OtherClick", "AnyClick"},
      {"FirstTimeEnter", "FirstLoad"},
  });
  for (const auto& [name, event] : kOtherNames) {
    if (name == suffix) return event;
  }
  return suffix.substr(suffix.starts_with("On") ? 2 : 0);
}

bool is_in_room(const Element& element) {
  return is_one_of(element.type, {"Room", "Hotspot", "Object", "Region"});
}

std::string label_of(const Element& element) {
  if (element.type == "Room") return "the room";
  if (!element.name.empty()) return element.name;
  if (!element.gui.empty()) return fmt::format("control {} of {}", element.id, element.gui);
  return fmt::format("{} {}", element.type == "GUI" ? "GUI" : ascii::lower(element.type),
                     element.id);
}

}  // namespace ccs::project
