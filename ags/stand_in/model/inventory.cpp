// A character has a quantity of each item, and a list in the order in which windows show them.
#include <algorithm>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

constexpr int kShowsDuplicates = 29;  // A game option.
constexpr int kMostOfAnItem = INT16_MAX;

void set_quantity(const World& world, Thing& character, Thing& item, int quantity, int place = -1) {
  character.set(indexed("InventoryQuantity", item.id), quantity);
  std::vector<Value>& list = character.items;
  const int wanted = world.option(kShowsDuplicates) ? quantity : std::min(quantity, 1);
  auto shown = std::ranges::count(list, &item, &Value::thing);
  for (; shown > wanted; --shown) list.erase(std::ranges::find(list, &item, &Value::thing));
  const bool is_inside = place >= 0 && place < std::ssize(list);
  list.insert(is_inside ? list.begin() + place : list.end(),
              static_cast<std::size_t>(wanted - shown), Value(&item));
}

void set_active(World& world, Thing& character, Thing* item) {
  if (item != nullptr && quantity_of(character, *item) == 0) return;
  character.set("ActiveInventory", item);
  if (&character != world.player) return;
  if (item != nullptr) {
    set_cursor_mode(world, kModeUseItem);
  } else if (world.mouse.number("Mode") == kModeUseItem) {
    set_cursor_mode(world, kModeWalk);
  }
}

void add_item(Call& c) {
  Thing& item = c.thing(0);
  const int quantity = std::min(quantity_of(c.self, item) + 1, kMostOfAnItem);
  set_quantity(c.world, c.self, item, quantity, c.number(1, -1));
  if (&c.self == c.world.player) send_event(c.world, GameEvent::AddInventory, {item.id});
}

void lose_item(Call& c) {
  Thing& item = c.thing(0);
  const int quantity = quantity_of(c.self, item);
  if (quantity == 0) return;
  set_quantity(c.world, c.self, item, quantity - 1);
  if (quantity == 1 && c.self.thing("ActiveInventory") == &item)
    set_active(c.world, c.self, nullptr);
  if (&c.self == c.world.player) send_event(c.world, GameEvent::LoseInventory, {item.id});
}

Thing& item_numbered(const Call& c) {
  return c.world.at("InventoryItem", c.number(0) > 0 ? c.number(0) : -1);
}

// Of a character or a window.
const std::vector<Value>& items_of(const Call& c) {
  if (c.self.type != "InvWindow") return c.self.items;
  const Thing* owner = c.self.thing("CharacterToUse");
  if (owner == nullptr) owner = c.world.find("Character", c.self.number("CharacterID"));
  return (owner != nullptr ? owner : c.world.player)->items;
}

int fitting(const Thing& window, const std::string& size) {
  return window.number(size) / std::max(window.number("Item" + size), 1);
}

}  // namespace

int quantity_of(const Thing& character, const Thing& item) {
  return character.number(indexed("InventoryQuantity", item.id));
}

void give_first_items(World& world) {
  for (Thing* item : world.all("InventoryItem")) {
    if (item->is("PlayerStartsWithItem")) set_quantity(world, *world.player, *item, 1);
  }
}

void model_inventory(Model& model) {
  model.add("Character::AddInventory", [](Call& c) { add_item(c); });
  model.add("Character::LoseInventory", [](Call& c) { lose_item(c); });
  model.add("Character::HasInventory", [](Call& c) { return quantity_of(c.self, c.thing(0)) > 0; });
  model.add("Character::set_ActiveInventory",
            [](Call& c) { set_active(c.world, c.self, c.value(0).thing()); });
  model.add("Character::geti_InventoryQuantity",
            [](Call& c) { return quantity_of(c.self, item_numbered(c)); });
  model.add("Character::seti_InventoryQuantity", [](Call& c) {
    set_quantity(c.world, c.self, item_numbered(c), std::clamp(c.number(1), 0, kMostOfAnItem));
  });
  model.add("UpdateInventory", [](Call& c) {
    for (Thing* character : c.world.all("Character"))
      std::ranges::stable_sort(character->items, {}, [](const Value& v) { return v.thing()->id; });
  });
  model.add("Character::get_InventoryCount InvWindow::get_ItemCount",
            [](Call& c) { return items_of(c).size(); });
  model.add("Character::geti_Inventory InvWindow::geti_ItemAtIndex", [](Call& c) {
    const auto index = static_cast<std::size_t>(c.number(0));
    return index < items_of(c).size() ? items_of(c)[index] : Value();
  });

  model.add("InvWindow::get_ItemsPerRow", [](Call& c) { return fitting(c.self, "Width"); });
  model.add("InvWindow::get_RowCount", [](Call& c) { return fitting(c.self, "Height"); });
  model.add("InvWindow::ScrollUp", [](Call& c) {
    c.self.set("TopItem", std::max(c.self.number("TopItem") - fitting(c.self, "Width"), 0));
  });
  model.add("InvWindow::ScrollDown", [](Call& c) {
    const std::int64_t top = c.self.number("TopItem"), row = fitting(c.self, "Width");
    if (std::ssize(items_of(c)) > top + row * fitting(c.self, "Height"))
      c.self.set("TopItem", top + row);
  });
}

}  // namespace ccs::stand_in
