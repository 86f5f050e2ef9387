// GUIs and their controls: what is shown, what lies where, and what a click does.
#include <fmt/core.h>

#include <algorithm>

#include "ags/stand_in/model/subjects.h"
#include "support/ascii.h"

namespace ccs::stand_in {
namespace {

constexpr int kPopsUpAtMouse = 1, kPausesGame = 2;  // As GUIPopupStyle.

Point within(const Thing& box, Point point) {
  const auto minus = [](int a, int b) { return static_cast<int>(std::int64_t{a} - b); };
  return {minus(point.x, box.number("X")), minus(point.y, box.number("Y"))};
}

Thing* topmost(const std::vector<Thing*>& boxes, Point point,
               const std::function<bool(const Thing&)>& is_there) {
  Thing* top = nullptr;
  for (Thing* box : boxes) {
    if (!is_there(*box)) continue;
    const auto [x, y] = within(*box, point);
    if (x < 0 || y < 0 || x >= box->number("Width") || y >= box->number("Height")) continue;
    if (top == nullptr || box->number("ZOrder") >= top->number("ZOrder")) top = box;
  }
  return top;
}

Thing* pointed_at(const World& world, Point point) {
  return point == mouse_position(world) ? world.pointed : nullptr;
}

Thing* shown_window(const World& world) {
  for (const Thing* gui : world.all("GUI")) {
    for (Thing* control : gui->children) {
      if (control->type == "InvWindow" && control->is("Visible") && gui->is("Visible"))
        return control;
    }
  }
  return nullptr;
}

void set_visible(World& world, Thing& gui, bool is_visible) {
  if (gui.is("Visible") == is_visible) return;
  gui.set("Visible", is_visible);
  if (gui.number("PopupStyle") == kPausesGame)
    world.pauses = std::max(world.pauses + (is_visible ? 1 : -1), 0);
}

std::vector<Value>::iterator list_item(const Call& c) {
  if (c.number(0) < 0 || c.number(0) >= std::ssize(c.self.items))
    refuse(fmt::format("{} has no item {}", c.self.spelling(), c.number(0)));
  return c.self.items.begin() + c.number(0);
}

void select_item(Thing& list, int index) {
  list.set("SelectedIndex", index >= 0 && index < std::ssize(list.items) ? index : -1);
}

// The others make room.
void set_order(Thing& control, int wanted) {
  if (control.parent == nullptr) return control.set("ZOrder", wanted);
  std::vector<Thing*> order = control.parent->children;
  std::ranges::stable_sort(order, {}, [](const Thing* other) { return other->number("ZOrder"); });
  std::erase(order, &control);
  order.insert(order.begin() + std::clamp<std::ptrdiff_t>(wanted, 0, std::ssize(order)), &control);
  for (int place = 0; Thing * other : order) other->set("ZOrder", place++);
}

void model_list_boxes(Model& model) {
  model.add("ListBox::AddItem", [](Call& c) {
    c.self.items.emplace_back(c.text(0));
    return true;
  });
  model.add("ListBox::InsertItemAt", [](Call& c) {
    const int index = c.number(0), selected = c.self.number("SelectedIndex");
    if (index < 0 || index > std::ssize(c.self.items)) return false;
    c.self.items.insert(c.self.items.begin() + index, c.text(1));
    select_item(c.self, selected + (selected >= index ? 1 : 0));
    return true;
  });
  model.add("ListBox::RemoveItem", [](Call& c) {
    c.self.items.erase(list_item(c));
    const int selected = c.self.number("SelectedIndex");
    select_item(c.self, selected - (selected > c.number(0) ? 1 : 0));
  });
  model.add("ListBox::Clear,FillDirList,FillSaveGameSlots", [](Call& c) {
    c.self.items.clear();
    c.self.set("TopItem", 0);
    select_item(c.self, -1);
  });
  model.add("ListBox::SortItems", [](Call& c) {
    constexpr int kDescending = 2;
    const bool heeds_case = c.number(0) % 2 != 0;
    std::ranges::stable_sort(c.self.items, [&](const Value& a, const Value& b) {
      const auto key = [&](const Value& v) {
        return heeds_case ? v.text() : ascii::lower(v.text());
      };
      return c.number(1) == kDescending ? key(b) < key(a) : key(a) < key(b);
    });
  });
  model.add("ListBox::get_ItemCount", [](Call& c) { return c.self.items.size(); });
  model.add("ListBox::geti_Items,GetItemText", [](Call& c) { return *list_item(c); });
  model.add("ListBox::seti_Items,SetItemText", [](Call& c) { *list_item(c) = c.text(1); });
  model.add("ListBox::set_SelectedIndex", [](Call& c) { select_item(c.self, c.number(0)); });
  model.add("ListBox::get_RowCount", [](Call& c) {
    constexpr int kRowHeight = 12;
    return c.guess(std::max(c.self.number("Height") / kRowHeight, 1));
  });
}

void model_controls(Model& model) {
  model.add("GUIControl::get_OwningGUI", [](Call& c) { return c.self.parent; });
  model.add(
      "GUIControl::get_AsButton,get_AsInvWindow,get_AsLabel,get_AsListBox,get_AsSlider,"
      "get_AsTextBox",
      [](Call& c) { return "As" + c.self.type == c.member.key ? &c.self : nullptr; });
  model.add("GUIControl::set_ZOrder,SendToBack", [](Call& c) { set_order(c.self, c.number(0)); });
  model.add("GUIControl::BringToFront", [](Call& c) { set_order(c.self, INT32_MAX); });
  model.add("GUIControl::GetAtScreenXY", [](Call& c) { return control_at(c.world, c.point(0)); });
  model.add("InventoryItem::GetAtScreenXY", [](Call& c) { return item_at(c.world, c.point(0)); });
  model.add("Button,GUI::Click", [](Call& c) { activate(c.world, c.self, c.number(0)); });
  model.add("Slider::set_Value,set_Min,set_Max", [](Call& c) {
    c.assign({c.member.key});
    const int value = std::min(c.self.number("Value"), c.self.number("Max"));
    c.self.set("Value", std::max(value, c.self.number("Min")));
  });
}

}  // namespace

bool is_shown(const World& world, const Thing& gui) {
  if (!gui.is("Visible")) return false;
  return gui.number("PopupStyle") != kPopsUpAtMouse ||
         mouse_position(world).y < gui.number("PopupYPos") ||
         (world.pointed != nullptr && world.pointed->parent == &gui);
}

Thing* gui_at(const World& world, Point point, bool takes_any) {
  if (Thing* pointed = pointed_at(world, point)) {
    const Thing* control = pointed->type == "InventoryItem" ? shown_window(world) : pointed;
    Thing* gui = pointed->type == "GUI" ? pointed : nullptr;
    if (control != nullptr && control->parent != nullptr) gui = control->parent;
    if (gui == nullptr || gui->is("Visible")) return gui;
  }
  return topmost(world.all("GUI"), point, [&](const Thing& gui) {
    return (takes_any || gui.is("Clickable")) && is_shown(world, gui);
  });
}

Thing* control_at(const World& world, Point point) {
  const Thing* gui = gui_at(world, point);
  if (gui == nullptr) return nullptr;
  if (Thing* pointed = pointed_at(world, point)) {
    if (pointed->type == "InventoryItem") return shown_window(world);
    if (pointed == gui) return nullptr;
    if (pointed->parent == gui && pointed->is("Visible")) return pointed;
  }
  return topmost(gui->children, within(*gui, point),
                 [](const Thing& c) { return c.is("Visible") && c.is("Clickable"); });
}

const Thing* cover_of(const Thing& control) {
  const auto spans = [&](const Thing& other, const char* axis, const char* size) {
    const std::int64_t gap = std::int64_t{control.number(axis)} - other.number(axis);
    return control.number(size) > 0 && gap >= 0 && gap + control.number(size) <= other.number(size);
  };
  for (const Thing* other : control.parent->children) {
    if (other->number("ZOrder") > control.number("ZOrder") && other->is("Visible") &&
        other->is("Clickable") && other->type != "Label" && spans(*other, "X", "Width") &&
        spans(*other, "Y", "Height"))
      return other;
  }
  return nullptr;
}

Thing* item_at(World& world, Point point) {
  if (Thing* item = pointed_at(world, point); item != nullptr && item->type == "InventoryItem")
    return quantity_of(*world.player, *item) > 0 ? item : nullptr;
  Thing* window = control_at(world, point);
  if (window == nullptr || window->type != "InvWindow") return nullptr;
  const auto [x, y] = within(*window, within(*window->parent, point));
  const std::int64_t columns = invoke(world, "InvWindow::get_ItemsPerRow", *window, {}).number();
  const int column = x / std::max(window->number("ItemWidth"), 1);
  const std::int64_t index =
      window->number("TopItem") + column + y / std::max(window->number("ItemHeight"), 1) * columns;
  return column < columns ? invoke(world, "InvWindow::geti_ItemAtIndex", *window, {index}).thing()
                          : nullptr;
}

void activate(World& world, Thing& thing, int button) {
  const std::string action = thing.text("ClickAction");
  if (action == "SetCursorMode") return set_cursor_mode(world, thing.number("NewModeNumber"));
  if (action == "NoAction" || thing.type == "Label" || thing.type == "InvWindow") return;
  if (thing.type == "ListBox") {
    if (thing.items.empty()) return;
    select_item(thing, std::max(thing.number("SelectedIndex"), 0));
  }
  for (const char* event : {"Click", "Change", "Activate", "SelectionChanged"}) {
    if (run_handler(world, thing, event, button)) return;
  }
  const auto script = world.host.find_script("", "interface_click");
  if (!script || thing.parent == nullptr) return;
  world.scripts.queue([&world, &thing, script] {
    world.scripts.run(*script, "interface_click",
                      {static_cast<raw::Word>(thing.parent->id), static_cast<raw::Word>(thing.id)});
  });
}

Thing* active_text_box(const World& world) {
  for (const Thing* gui : world.all("GUI")) {
    for (Thing* control : gui->children) {
      if (control->type == "TextBox" && is_shown(world, *gui) && control->is("Visible") &&
          control->is("Enabled"))
        return control;
    }
  }
  return nullptr;
}

void model_guis(Model& model) {
  model_controls(model);
  model_list_boxes(model);
  model.add("GUI::set_Visible", [](Call& c) { set_visible(c.world, c.self, c.number(0) != 0); });
  model.add("GUI::get_Shown", [](Call& c) { return is_shown(c.world, c.self); });
  model.add("GUI::get_ControlCount", [](Call& c) { return c.self.children.size(); });
  model.add("GUI::geti_Controls", [](Call& c) {
    const auto index = static_cast<std::size_t>(c.number(0));
    return index < c.self.children.size() ? c.self.children[index] : nullptr;
  });
  model.add("GUI::get_AsTextWindow",
            [](Call& c) { return c.self.type == "TextWindowGUI" ? &c.self : nullptr; });
  model.add("GUI::GetAtScreenXY",
            [](Call& c) { return gui_at(c.world, c.point(0), c.number(2, 1) == 0); });
  model.add("GUI::GetActiveTextInputControl", [](Call& c) { return active_text_box(c.world); });
  model.add("GUI::ProcessClick", [](Call& c) {
    Thing* target = control_at(c.world, c.point(0));
    if (target == nullptr) target = gui_at(c.world, c.point(0));
    if (target != nullptr && target->is("Enabled")) activate(c.world, *target, c.number(2));
  });
  model.add("GUI::Centre", [](Call& c) {
    c.self.set("X", c.world.screen.number("Width") / 2 - c.self.number("Width") / 2);
    c.self.set("Y", c.world.screen.number("Height") / 2 - c.self.number("Height") / 2);
  });
  model.add("GUI,GUIControl,Object::SetPosition", [](Call& c) { c.assign({"X", "Y"}); });
  model.add("GUI,GUIControl,Overlay::SetSize", [](Call& c) { c.assign({"Width", "Height"}); });
  model.add("GUI,GUIControl,Overlay::SetScale", [](Call& c) { c.assign({"ScaleX", "ScaleY"}); });
  model.add("FindGUIID", [](Call& c) {
    const std::string name = ascii::lower(c.text(0));
    for (const Thing* gui : c.world.all("GUI")) {
      const std::string own = ascii::lower(gui->part->name);
      if (own == name || own == 'g' + name) return gui->id;
    }
    refuse(fmt::format("the game has no GUI '{}'", c.text(0)));
  });
}

}  // namespace ccs::stand_in
