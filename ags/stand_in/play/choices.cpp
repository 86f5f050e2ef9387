#include "ags/stand_in/play/choices.h"

#include <array>

#include "ags/stand_in/model/subjects.h"
#include "ags/stand_in/play/steps.h"

namespace ccs::stand_in {
namespace {

// Tab, Return, Escape, Space, some digits and letters, function keys, and the arrows.
constexpr std::array kKeysToTry = {9,  13, 27, 32,  49,  50,  65,  68,  69,
                                   73, 83, 87, 359, 363, 372, 375, 377, 380};

class ChoiceList {
 public:
  explicit ChoiceList(World& world) : world_(world) {}

  void add(const char* verb, std::vector<Value> arguments) {
    steps.push_back({verb, std::move(arguments)});
  }

  void add_controls() {
    for (Thing* gui : world_.all("GUI")) {
      if (!obstacle_to(world_, *gui).empty()) continue;
      if (has_handler(world_, *gui, "Click")) add("Click", {gui});
      for (Thing* control : gui->children) {
        if (control->type != "Label" && control->type != "InvWindow" &&
            obstacle_to(world_, *control).empty())
          add("Click", {control});
      }
    }
  }

  void add_targets(std::string_view type) {
    for (Thing* thing : world_.all(type)) {
      if (thing->part->handlers.empty() || !obstacle_to(world_, *thing).empty()) continue;
      add("Click", {thing});
      add("Click", {thing, kRightButton});
      add_interactions(*thing);
    }
  }

  void add_walks() {
    const Thing& room = world_.room;
    const int width = room.number("Width"), height = room.number("Height");
    for (Thing* region : world_.all("Region")) {
      if (!region->part->handlers.empty() && region->is("Enabled")) add("WalkTo", {region});
    }
    const auto leave = [&](const char* event, int x, int y) {
      if (has_handler(world_, room, event)) add("WalkTo", {x, y});
    };
    leave("LeaveLeft", room.number("LeftEdge"), height / 2);
    leave("LeaveRight", room.number("RightEdge"), height / 2);
    leave("LeaveTop", width / 2, room.number("TopEdge"));
    leave("LeaveBottom", width / 2, room.number("BottomEdge"));
  }

  void add_short_cuts() {
    for (const auto& [number, setup] : world_.setup.rooms) {
      if (number != world_.room_number) add("EnterRoom", {number});
    }
    for (Thing* item : world_.all("InventoryItem")) {
      if (item->id > 0 && quantity_of(*world_.player, *item) == 0) add("Give", {item});
    }
  }

  std::vector<Step> steps;

 private:
  void add_interactions(Thing& thing) {
    constexpr int kFirstOwnMode = 8, kSecondOwnMode = 9;
    const auto handles = [&](int mode) { return has_handler(world_, thing, event_of_mode(mode)); };
    if (handles(kModeLook)) add("Look", {&thing});
    if (handles(kModeTalk)) add("Talk", {&thing});
    if (handles(kModeInteract)) add("Interact", {&thing});
    for (const int mode : {kModePickUp, kFirstOwnMode, kSecondOwnMode}) {
      if (handles(mode)) add("Interact", {&thing, mode});
    }
    if (!handles(kModeUseItem)) return;
    for (const Value& item : world_.player->items) {
      if (item.thing() != &thing) add("Use", {item, &thing});
    }
  }

  World& world_;
};

}  // namespace

std::vector<Step> list_choices(World& world, bool with_short_cuts) {
  constexpr int kSomeFrames = 100;
  ChoiceList list(world);
  if (world.options_shown != nullptr) {
    for (const int option : options_on(*world.options_shown)) list.add("Choose", {option});
    return list.steps;
  }
  list.add("Frames", {kSomeFrames});
  for (const int key : kKeysToTry) list.add("PressKey", {key});
  if (world.fields.is("disabled_user_interface")) return list.steps;
  list.add_controls();
  const int width = world.screen.number("Width"), height = world.screen.number("Height");
  for (const int quarter : {1, 2, 3})
    list.add("ClickAt", {width / 4 * quarter, height / 4 * quarter});
  // While the game is paused, its own script decides what a click does.
  if (world.pauses > 0) return list.steps;
  for (const char* type : {"Character", "Hotspot", "InventoryItem", "Object"})
    list.add_targets(type);
  if (world.player->is("on")) list.add_walks();
  if (with_short_cuts && !world.game.is("InSkippableCutscene")) list.add_short_cuts();
  return list.steps;
}

}  // namespace ccs::stand_in
