// Leaving and entering rooms, what they remember, and the events of their ground.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

constexpr int kFirstForgetfulRoom = 300;
constexpr std::array kRoomTypes = {"Object", "Hotspot", "Region", "WalkableArea", "Walkbehind"};

// In the order of the room's events.
struct Edge {
  const char* name;
  const char* event;
  const char* axis;
  int outwards;
};
constexpr auto kEdges = std::to_array<Edge>({{"LeftEdge", "LeaveLeft", "x", -1},
                                             {"RightEdge", "LeaveRight", "x", 1},
                                             {"BottomEdge", "LeaveBottom", "y", 1},
                                             {"TopEdge", "LeaveTop", "y", -1}});

// The first edge that the player is beyond, or within `margin` of, or else -1.
int edge_reached(const World& world, int margin = 0) {
  const auto* edge = std::ranges::find_if(kEdges, [&](const Edge& e) {
    return (std::int64_t{world.player->number(e.axis)} - world.room.number(e.name)) * e.outwards >=
           -margin;
  });
  return edge != kEdges.end() ? static_cast<int>(edge - kEdges.begin()) : -1;
}

void require_room(const World& world, int number) {
  if (!world.setup.rooms.empty() && !world.setup.rooms.contains(number))
    refuse(fmt::format("the game has no room {}", number));
}

void forget_room(World& world, int number) {
  const auto visit = world.visited.extract(number);
  if (visit && visit.mapped().module) world.engine.unlink({*visit.mapped().module}).check();
}

void unload_room(World& world) {
  const int number = *world.room_number;
  run_handler(world, world.room, "Unload");
  send_event(world, GameEvent::AfterFadeOut, {number});
  for (const Walk& walk : std::vector(world.walks)) stop_walking(world, *walk.who);
  for (const Animation& animation : std::vector(world.animations)) {
    if (animation.who->type == "Object") stop_animating(world, *animation.who);
  }
  for (const auto& overlay : std::exchange(world.overlays, {})) {
    if (const ThingPtr shown = overlay.lock()) shown->set("Valid", false);
  }
  if (!world.room.is("ShowPlayerCharacter")) world.player->set("on", true);

  VisitedRoom& visit = world.visited[number];
  visit.values[&world.room] = std::exchange(world.room.values, {});
  for (const std::string_view type : kRoomTypes) {
    for (Thing* thing : world.all(type)) {
      if (!thing->values.empty() && type != "WalkableArea") visit.values[thing] = thing->values;
      thing->values.clear();
    }
  }
  world.scripts.set_room(std::nullopt);
  if (number >= kFirstForgetfulRoom) forget_room(world, number);
}

void furnish_room(World& world, VisitedRoom& visit) {
  const RoomSetup* setup = world.room_setup;
  world.room.part = setup != nullptr ? &setup->room : &world.store.defaults_of("Room");
  for (const std::string_view type : kRoomTypes) {
    for (Thing* thing : world.all(type)) {
      thing->part = &world.store.defaults_of(type);
      thing->exists = type != "Object" || setup == nullptr || !setup->is_known;
      if (auto kept = visit.values.extract(thing)) thing->values = std::move(kept.mapped());
    }
  }
  for (const Part& part : world.room.part->parts) {
    if (Thing* thing = world.find(part.type, part.id)) {
      thing->part = &part;
      thing->exists = true;
    }
  }
  if (auto kept = visit.values.extract(&world.room)) world.room.values = std::move(kept.mapped());
}

void switch_room(World& world, int number) {
  {
    const frame::Scoped leaving(world.leaving_for, number);
    run_handler(world, world.room, "Leave");
    send_event(world, GameEvent::LeaveRoom, {*world.room_number});
    number = *world.leaving_for;
    unload_room(world);
  }
  load_room(world, number);
}

void place(Thing& character, Point point, int direction) {
  if (point.x == kNoValue || point.y == kNoValue) return;
  set_position(character, point);
  if (direction != kNoValue && direction >= 0) character.set("Loop", direction);
}

void move_to_room(Call& c) {
  const Point point{c.number(1, kNoValue), c.number(2, kNoValue)};
  const int direction = c.number(3, kNoValue);
  if (&c.self != c.world.player) {
    stop_walking(c.world, c.self);
    place(c.self, point, direction);
    c.self.set("PreviousRoom", c.self.get("Room"));
    return c.assign({"Room"});
  }
  c.world.place_player = [&self = c.self, point, direction] { place(self, point, direction); };
  change_room(c.world, c.number(0));
}

// The thousands of the position say at which edge the player appears, and the rest where on it.
void move_across_edge(Call& c) {
  constexpr int kPerEdge = 1000, kMargin = 10;
  World& world = c.world;
  if (&c.self != world.player) refuse("only the player can use ChangeRoomAutoPosition");
  int edge = std::min(c.number(1) / kPerEdge - 1, 3);
  int along = c.number(1) % kPerEdge;
  if (const int left_by = edge_reached(world, kMargin); c.number(1) == 0 && left_by >= 0) {
    edge = left_by ^ 1;
    along = c.self.number(edge < 2 ? "y" : "x");
  }
  world.place_player = [&world, edge, along] {
    if (edge < 0) return;
    const Edge& at = kEdges.at(static_cast<std::size_t>(edge));
    const int middle = world.room.number(edge < 2 ? "Height" : "Width") / 2;
    world.player->set(at.axis, world.room.number(at.name) - at.outwards);
    world.player->set(edge < 2 ? "y" : "x", along != 0 ? along : middle);
  };
  change_room(world, c.number(0));
}

void call_room_script(Call& c) {
  require_blockable(c.world);
  c.world.fields.set("roomscript_finished", false);
  c.world.scripts.queue([&world = c.world, value = static_cast<raw::Word>(c.number(0))] {
    if (const auto room = world.scripts.room()) world.scripts.run(*room, "on_call", {value});
    world.fields.set("roomscript_finished", true);
  });
}

int count_in_room(const World& world, std::string_view type) {
  return static_cast<int>(std::ranges::count(world.room.part->parts, type, &Part::type));
}

}  // namespace

void load_room(World& world, int number) {
  require_room(world, number);
  const auto setup = world.setup.rooms.find(number);
  world.room_setup = setup != world.setup.rooms.end() ? &setup->second : nullptr;
  const auto [visit, is_first] = world.visited.try_emplace(number);
  if (is_first) visit->second.module = world.host.link_room(number);
  world.scripts.set_room(visit->second.module);
  furnish_room(world, visit->second);

  for (Thing* character : world.all("Character")) {
    const bool follows = character->thing("Following") == world.player &&
                         character->number("Room") == world.room_number;
    if (character != world.player && !follows) continue;
    character->set("PreviousRoom", character->get("Room"));
    character->set("Room", number);
  }
  world.room_number = number;
  if (world.place_player) std::exchange(world.place_player, {})();
  world.player->set("on", world.room.get("ShowPlayerCharacter"));
  for (Thing* view : {&world.at("Camera", 0), &world.at("Viewport", 0)}) {
    if (!world.screen.is("AutoSizeViewportOnRoomLoad")) break;
    view->set("AutoTracking", true);
    for (const char* size : {"Width", "Height"})
      view->set(size, std::min(world.room.number(size), world.screen.number(size)));
  }
  move_camera(world);
  world.entered_edge = edge_reached(world);
  world.region = 0;
  world.awaits_room_change = false;
  world.pointed = nullptr;
  world.inputs.clear();
  world.arrival = {is_first};
}

void change_room(World& world, int number) {
  require_room(world, number);
  if (!world.room_number) return world.player->set("Room", number);
  require_blockable(world);
  constexpr int kRequestRunning = 1, kRequestNewRoom = 100;
  if (world.conversation && world.fields.number("stop_dialog_at_end") == kRequestRunning) {
    world.fields.set("stop_dialog_at_end", kRequestNewRoom + number);
  } else if (world.leaving_for) {
    world.leaving_for = number;
  } else if (world.is_loading) {
    world.next_room = number;
  } else {
    stop_walking(world, *world.player);
    world.awaits_room_change = true;
    world.scripts.delay(frame::Dispatcher::Command::ChangeRoom,
                        [&world, number] { switch_room(world, number); });
  }
}

void run_load_events(World& world) {
  if (!world.arrival || std::exchange(world.arrival->has_loaded, true)) return;
  const frame::Scoped within(world.arrival, std::nullopt);
  const frame::Scoped loading(world.is_loading, true);
  const frame::Scoped in_event(world.is_in_event, true);
  send_event(world, GameEvent::EnterRoom, {*world.room_number});
  run_handler(world, world.room, "Load");
}

void finish_arrival(World& world) {
  if (!world.arrival || !world.arrival->has_loaded) return;
  const bool is_first = std::exchange(world.arrival, std::nullopt)->is_first;
  if (world.next_room) return switch_room(world, *std::exchange(world.next_room, std::nullopt));
  if (is_first) run_handler(world, world.room, "FirstLoad");
  if (!world.arrival) send_event(world, GameEvent::AfterFadeIn, {*world.room_number});
  if (!world.arrival) run_handler(world, world.room, "AfterFadeIn");
}

void add_ground_events(World& world, std::vector<std::function<void()>>& events) {
  if (world.fields.is("ground is off")) return;
  const auto under_player = [&](const char* type) {
    const Thing* area = world.find(type, area_at(world, type, position_of(*world.player)));
    return area != nullptr && area->is("Enabled") ? area->id : 0;
  };
  const auto add = [&](const char* type, int id, const char* event) {
    Thing& area = world.at(type, id);
    if (area.part->handlers.contains(event))
      events.emplace_back([&world, &area, event] { run_handler(world, area, event); });
  };
  add("Hotspot", under_player("Hotspot"), "WalkOn");
  const int before = std::exchange(world.region, under_player("Region"));
  if (before != world.region && before != 0) add("Region", before, "WalksOff");
  if (before != world.region && world.region != 0) add("Region", world.region, "WalksOnto");
  if (world.region != 0) add("Region", world.region, "Standing");
}

void add_edge_events(World& world, std::vector<std::function<void()>>& events) {
  if (world.pauses > 0 || world.fields.is("ground is off")) return;
  const int edge = edge_reached(world);
  if (edge == world.entered_edge) return;
  world.entered_edge = -1;
  if (edge < 0 || world.fields.is("disabled_user_interface")) return;
  events.emplace_back([&world, event = kEdges.at(static_cast<std::size_t>(edge)).event] {
    run_handler(world, world.room, event);
  });
}

void model_rooms(Model& model) {
  model.add("Character::ChangeRoom", [](Call& c) { move_to_room(c); });
  model.add("Character::ChangeRoomAutoPosition", [](Call& c) { move_across_edge(c); });
  model.add("CallRoomScript", [](Call& c) { call_room_script(c); });
  model.add("HasPlayerBeenInRoom", [](Call& c) { return c.world.visited.contains(c.number(0)); });
  model.add("ResetRoom", [](Call& c) {
    if (c.number(0) == c.world.room_number) refuse("ResetRoom cannot reset the current room");
    forget_room(c.world, c.number(0));
  });
  model.add("DisableGroundLevelAreas", [](Call& c) { c.world.fields.set("ground is off", true); });
  model.add("EnableGroundLevelAreas", [](Call& c) { c.world.fields.set("ground is off", false); });
  model.add("RemoveWalkableArea,RestoreWalkableArea", [](Call& c) {
    c.world.at("WalkableArea", c.number(0)).set("Enabled", c.member.key == "RestoreWalkableArea");
  });
  model.add("Room::Exists", [](Call& c) { return c.world.setup.rooms.contains(c.number(0)); });
  model.add("Room::get_Number", [](Call& c) { return c.world.room_number.value_or(-1); });
  model.add("Game::get_RoomCount", [](Call& c) { return c.world.setup.rooms.size(); });
  model.add(
      "Room::get_ObjectCount,get_HotspotCount,get_RegionCount,get_WalkableAreaCount,"
      "get_WalkbehindCount",
      [](Call& c) { return count_in_room(c.world, c.key().substr(0, c.key().rfind("Count"))); });
  model.add("Room::geti_Objects,geti_Hotspots,geti_Regions,geti_WalkableAreas,geti_Walkbehinds",
            [](Call& c) {
              const std::string& list = c.member.key;
              Thing* found = c.world.find(list.substr(0, list.size() - 1), c.number(0));
              return found != nullptr && found->exists ? found : nullptr;
            });
}

}  // namespace ccs::stand_in
