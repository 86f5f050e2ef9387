// The order of things in a frame, and all that counts frames: waits, timers, speed and pauses.
#include <algorithm>

#include "ags/stand_in/model/subjects.h"
#include "runtime/engine/plugin_access.h"

namespace ccs::stand_in {
namespace {

using Events = std::vector<std::function<void()>>;

constexpr const char* kDisabled = "disabled_user_interface";

void advance_game(World& world) {
  for (auto& [id, left] : world.timers) left = std::max(left - 1, 1);
  advance_walks(world);
  advance_turns(world);
  advance_overlays(world);
}

// While a script runs, the frame's events are lost.
void run_events(World& world, const Events& events) {
  if (world.is_in_event || world.scripts.is_in_script() || world.conversation) return;
  const frame::Scoped in_event(world.is_in_event, true);
  const std::uint32_t changes = world.scripts.room_changes();
  for (const auto& event : events) {
    if (world.scripts.room_changes() == changes) event();
  }
  if (world.scripts.room_changes() == changes) finish_arrival(world);
}

void disable_interface(World& world, int change) {
  world.fields.set(kDisabled, std::max(world.fields.number(kDisabled) + change, 0));
}

void model_timers(Model& model) {
  model.add("SetTimer", [](Call& c) {
    if (c.number(1) == 0) c.world.timers.erase(c.number(0));
    if (c.number(1) > 0 && c.number(0) >= 0) c.world.timers[c.number(0)] = c.number(1);
  });
  model.add("GetTimerPos", [](Call& c) {
    const auto timer = c.world.timers.find(c.number(0));
    return timer != c.world.timers.end() ? timer->second : 0;
  });
  model.add("IsTimerExpired", [](Call& c) {
    const auto timer = c.world.timers.find(c.number(0));
    if (timer == c.world.timers.end() || timer->second > 1) return false;
    c.world.timers.erase(timer);
    return true;
  });
}

void model_cutscenes(Model& model) {
  model.add("StartCutscene", [](Call& c) {
    if (c.world.game.is("InSkippableCutscene")) refuse("StartCutscene: already in a cutscene");
    c.world.game.set("InSkippableCutscene", true);
  });
  model.add("EndCutscene", [](Call& c) {
    if (!c.world.game.is("InSkippableCutscene")) refuse("EndCutscene: not in a cutscene");
    c.world.game.set("InSkippableCutscene", false);
  });
  model.add("DisableInterface", [](Call& c) { disable_interface(c.world, 1); });
  model.add("EnableInterface", [](Call& c) { disable_interface(c.world, -1); });
  model.add("IsInterfaceEnabled",
            [](Call& c) { return !c.world.fields.is(kDisabled) && !c.world.is_blocked; });
}

}  // namespace

void start_game(World& world) {
  give_first_items(world);
  world.mouse.set("x", world.screen.number("Width") / 2);
  world.mouse.set("y", world.screen.number("Height") / 2);
  Thing& camera = world.at("Camera", 0);
  world.at("Viewport", 0).set("Camera", &camera);
  for (Thing* view : {&camera, &world.at("Viewport", 0)}) {
    for (const char* size : {"Width", "Height"}) view->set(size, world.screen.get(size));
  }
  // A module's tests begin at once, and with no event of a room.
  if (world.setup.is_default_game) {
    load_room(world, world.player->number("Room"));
    world.arrival.reset();
  }
  world.scripts.run_in_modules("game_start");
  if (!world.room_number) load_room(world, world.player->number("Room"));
  world.player->set("PreviousRoom", -1);
}

void pass_frame(World& world) {
  world.host.begin_frame();
  run_load_events(world);
  const bool is_settled = !world.arrival;
  Events events;
  if (is_settled) {
    world.scripts.run_unblockable("repeatedly_execute_always");
    if (!world.is_blocked) {
      events.emplace_back([&] { world.scripts.run_in_modules("repeatedly_execute"); });
      events.emplace_back([&] { run_handler(world, world.room, "RepExec"); });
      add_ground_events(world, events);
    }
    take_inputs(world, events);
    if (!world.is_blocked) add_edge_events(world, events);
  }
  constexpr int kSlowest = 10, kFastest = 1000, kSecond = 1'000'000;
  world.microseconds += kSecond / std::clamp(world.game.number("Speed"), kSlowest, kFastest);
  if (world.pauses == 0) advance_game(world);
  advance_animations(world);
  if (world.pauses == 0) advance_idling(world);
  move_camera(world);
  if (is_settled) world.scripts.run_unblockable("late_repeatedly_execute_always");
  advance_audio(world);
  run_events(world, events);
  ++world.frame;
}

void require_blockable(const World& world) {
  if (world.scripts.can_block()) return;
  throw_error(Problem::CannotSuspend,
              "this blocks or has to wait for the script's end, so it cannot be used in an event "
              "such as repeatedly_execute_always");
}

void block_while(World& world, const std::function<bool()>& condition) {
  require_blockable(world);
  if (!world.room_number)
    throw_error(Problem::CannotSuspend, "nothing can block before the first room is loaded");
  const frame::Scoped blocked(world.is_blocked, true);
  do {
    pass_frame(world);
  } while (condition());
  restart_loop_counts(world.engine);
}

void send_event(World& world, GameEvent event, std::vector<int> data) {
  constexpr std::size_t kMostData = 4;
  data.resize(kMostData);
  frame::Dispatcher::Arguments arguments{static_cast<raw::Word>(event)};
  for (const int number : data) arguments.push_back(static_cast<raw::Word>(number));
  world.scripts.queue([&world, arguments] { world.scripts.run_claimable("on_event", arguments); });
}

void model_frames(Model& model) {
  model_timers(model);
  model_cutscenes(model);
  model.add("PauseGame Game::Pause", [](Call& c) { ++c.world.pauses; });
  model.add("UnPauseGame Game::Resume",
            [](Call& c) { c.world.pauses = std::max(c.world.pauses - 1, 0); });
  model.add("IsGamePaused Game::get_IsPaused", [](Call& c) { return c.world.pauses > 0; });
  model.add("Game::get_TickCounter", [](Call& c) { return c.world.frame; });
  model.add("Game::get_InBlockingAction,get_InBlockingWait",
            [](Call& c) { return c.world.is_blocked; });
  model.add("ClaimEvent", [](Call& c) {
    if (!c.world.scripts.claim()) refuse("ClaimEvent: there is no event to claim");
  });
  model.add("SendEvent", [](Call& c) {
    require_blockable(c.world);
    send_event(c.world, GameEvent{c.number(0)},
               {c.number(1), c.number(2), c.number(3), c.number(4)});
  });
}

}  // namespace ccs::stand_in
