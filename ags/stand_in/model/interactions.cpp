// Which handler an interaction runs, and when unhandled_event takes its place.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

constexpr int kWalksOnLook = 2, kNoWalkMode = 12;  // Game options.

// The two numbers that unhandled_event gets.
struct Unhandled {
  std::string_view type;
  int what_in_ags3;
  int what_in_ags4;
  std::array<int, 10> kinds;  // In AGS 3, for each cursor mode. -1 if it has no event.
};
constexpr auto kUnhandled = std::to_array<Unhandled>({
    {"Hotspot", 1, 1, {-1, 1, 2, 4, 3, 7, -1, -1, 8, 9}},
    {"Object", 2, 3, {-1, 0, 1, 2, 3, 5, -1, -1, 6, 7}},
    {"Character", 3, 2, {-1, 0, 1, 2, 3, 5, -1, -1, 6, 7}},
    {"InventoryItem", 5, 4, {4, 0, 1, 2, 3, 4, 4, 4, 4, 4}},
});

void run_unhandled(World& world, const Thing& thing, int mode) {
  const auto* known = std::ranges::find(kUnhandled, thing.type, &Unhandled::type);
  if (known == kUnhandled.end() || mode < 0 || mode >= std::ssize(known->kinds)) return;
  const bool is_ags3 = world.setup.dialect == Dialect::Ags3;
  const int kind = is_ags3 ? known->kinds.at(static_cast<std::size_t>(mode)) : mode;
  if (kind < 0 || (!is_ags3 && mode == kModeWalk)) return;
  int what = is_ags3 ? known->what_in_ags3 : known->what_in_ags4;
  if (thing.type == "Hotspot" && thing.id == 0) what = is_ags3 ? 4 : 0;
  require_blockable(world);
  if (const auto script = world.host.find_script("", "unhandled_event")) {
    world.scripts.queue([&world, script, what, kind] {
      world.scripts.run(*script, "unhandled_event",
                        {static_cast<raw::Word>(what), static_cast<raw::Word>(kind)});
    });
  }
}

std::string event_for(const World& world, const Thing& thing, int mode) {
  const bool has_few = thing.type == "InventoryItem" && world.setup.dialect == Dialect::Ags3;
  if (has_few && (mode < kModeLook || mode > kModeUseItem)) return "OtherClick";
  return thing.type == "Hotspot" && mode == kModeWalk ? "WalkOn" : event_of_mode(mode);
}

bool is_available(World& world, const Thing& thing, int mode) {
  return has_handler(world, thing, event_for(world, thing, mode)) ||
         has_handler(world, thing, "AnyClick");
}

std::optional<Point> walk_to_point(const World& world, const Thing& thing) {
  if (thing.type != "Hotspot" || thing.number("WalkToX") < 1 ||
      !world.fields.is("auto_use_walkto_points"))
    return std::nullopt;
  return Point{thing.number("WalkToX"), thing.number("WalkToY")};
}

Thing& clicked_thing(const Call& c) {
  Thing* thing = location_at(c.world, c.point(0));
  return thing != nullptr ? *thing : c.world.at("Hotspot", 0);
}

bool is_walk_click(const Call& c) {
  return c.number(2) == kModeWalk && !c.world.option(kNoWalkMode);
}

void process_click(Call& c) {
  World& world = c.world;
  if (is_walk_click(c)) {
    const Point to = walk_to_point(world, clicked_thing(c)).value_or(to_room(world, c.point(0)));
    c.forward("Character::Walk", *world.player, {to.x, to.y});
    return;
  }
  world.fields.set("used_mode", c.number(2));
  interact(world, clicked_thing(c), c.number(2));
}

}  // namespace

std::string event_of_mode(int mode) {
  constexpr std::array kEvents = {"Look", "Interact", "Talk", "UseInv", "PickUp"};
  if (mode < kModeLook || mode > kModePickUp) return fmt::format("Mode{}", mode);
  return kEvents.at(static_cast<std::size_t>(mode - kModeLook));
}

std::optional<ModuleId> script_with_handler(World& world, const Thing& thing,
                                            std::string_view event) {
  const auto handler = thing.part->handlers.find(event);
  if (handler == thing.part->handlers.end()) return std::nullopt;
  const bool is_of_room = &thing == &world.room || thing.type == "Hotspot" ||
                          thing.type == "Object" || thing.type == "Region";
  const std::optional<ModuleId> script =
      is_of_room ? world.scripts.room()
                 : world.host.find_script(thing.part->script, handler->second);
  return script && world.engine.has_function(*script, handler->second) ? script : std::nullopt;
}

bool has_handler(World& world, const Thing& thing, std::string_view event) {
  return script_with_handler(world, thing, event).has_value();
}

bool run_handler(World& world, Thing& thing, std::string_view event, int argument) {
  const std::optional<ModuleId> script = script_with_handler(world, thing, event);
  if (!script) return false;
  world.scripts.queue(
      [&world, &thing, script, argument, function = thing.part->handlers.find(event)->second] {
        if (&thing == &world.room) {
          world.scripts.run(*script, function);
        } else {
          world.scripts.run(*script, function,
                            {world.store.handle_of(thing), static_cast<raw::Word>(argument)});
        }
      });
  return true;
}

void interact(World& world, Thing& thing, int mode) {
  if (mode == kModeUseItem) {
    const Thing* item = world.player->thing("ActiveInventory");
    world.fields.set("usedinv", item != nullptr ? item->id : -1);
  }
  const bool walks = mode != kModeWalk && (mode != kModeLook || world.option(kWalksOnLook));
  if (const auto point = walks ? walk_to_point(world, thing) : std::nullopt)
    invoke(world, "Character::Walk", *world.player, {point->x, point->y, kBlock});

  const std::uint32_t changes = world.scripts.room_changes();
  if (!run_handler(world, thing, event_for(world, thing, mode), mode) &&
      !has_handler(world, thing, "AnyClick")) {
    run_unhandled(world, thing, mode);
  }
  if (world.scripts.room_changes() == changes) run_handler(world, thing, "AnyClick", mode);
}

void model_interactions(Model& model) {
  model.add("Character,Hotspot,InventoryItem,Object::RunInteraction",
            [](Call& c) { interact(c.world, c.self, c.number(0)); });
  model.add("Character,Hotspot,InventoryItem,Object::IsInteractionAvailable",
            [](Call& c) { return is_available(c.world, c.self, c.number(0)); });
  model.add("Region::RunInteraction", [](Call& c) {
    constexpr std::array kEvents = {"Standing", "WalksOnto", "WalksOff"};
    const auto event = static_cast<std::size_t>(c.number(0));
    if (event >= kEvents.size()) refuse(fmt::format("a region has no event {}", c.number(0)));
    run_handler(c.world, c.self, kEvents.at(event));
  });
  model.add("ProcessClick Room::ProcessClick", [](Call& c) { process_click(c); });
  model.add("IsInteractionAvailable", [](Call& c) {
    return is_walk_click(c) || is_available(c.world, clicked_thing(c), c.number(2));
  });
}

}  // namespace ccs::stand_in
