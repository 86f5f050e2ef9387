// Views, and the animations of characters, objects, buttons and overlays.
#include <fmt/core.h>

#include <algorithm>

#include "ags/stand_in/model/subjects.h"

namespace ccs::stand_in {
namespace {

const Part* find_view(const World& world, int view) {
  const std::vector<Part>& views = world.setup.lists.at("View");
  const auto found = std::ranges::lower_bound(views, view, {}, &Part::id);
  return found != views.end() && found->id == view ? &*found : nullptr;
}

int view_count(const World& world) {
  const std::vector<Part>& views = world.setup.lists.at("View");
  return views.empty() ? 0 : views.back().id;
}

int size_of(const Part* part) { return part != nullptr ? static_cast<int>(part->parts.size()) : 0; }

Thing* linked_audio(const World& world, const Thing& frame) {
  if (const Value* set = frame.find("LinkedAudio")) return set->thing();
  const int index = frame.number("Sound");
  if (index <= 0) return nullptr;
  const std::vector<Thing*>& clips = world.all("AudioClip");
  const auto found =
      std::ranges::find(clips, index, [](const Thing* c) { return c->number("Index"); });
  return found != clips.end() ? *found : nullptr;
}

// A handler may change the animations, so it has to wait until they have been advanced.
void add_frame_event(World& world, Thing& thing, const std::string& name) {
  const auto script = name.empty() ? std::nullopt : script_with_handler(world, thing, "FrameEvent");
  if (!script) return;
  frame::Dispatcher::Arguments arguments{world.store.handle_of(thing)};
  for (const char* key : {"View", "Loop", "Frame"})
    arguments.push_back(static_cast<raw::Word>(thing.number(key)));
  world.frame_events.emplace_back([&world, script, arguments, name,
                                   function = thing.part->handlers.at("FrameEvent")]() mutable {
    const raw::Rooted text = world.engine.context().new_string(name);
    arguments.push_back(text);
    world.scripts.run(*script, function, arguments);
  });
}

void run_frame_events(World& world) {
  const std::uint32_t changes = world.scripts.room_changes();
  for (const auto& event : std::exchange(world.frame_events, {})) {
    if (world.scripts.room_changes() == changes) event();
  }
}

// Gives how much longer than others the frame stays.
int show_frame(World& world, Thing& thing, int loop, int frame) {
  thing.set("Loop", loop);
  thing.set("Frame", frame);
  const Part* frames = find_loop(world, thing.number("View"), loop);
  if (frame < 0 || frame >= size_of(frames)) return 0;
  const Part& part = frames->parts[static_cast<std::size_t>(frame)];
  const Thing unchanged("ViewFrame", 0, part);
  const auto known = world.view_frames.find(&part);
  const Thing& shown = known != world.view_frames.end() ? *known->second : unchanged;
  if (Thing* clip = linked_audio(world, shown)) play_frame_sound(world, thing, *clip);
  add_frame_event(world, thing, shown.text("EventName"));
  if (thing.type != "Character") thing.set("Graphic", shown.number("Graphic"));
  return shown.number("Speed");
}

// Says whether it goes on.
bool next_frame(World& world, Animation& animation) {
  Thing& who = *animation.who;
  const auto frames_of = [&](int loop) { return find_loop(world, who.number("View"), loop); };
  const auto runs_on = [&](int loop) {
    return frames_of(loop + 1) != nullptr && frames_of(loop) != nullptr &&
           frames_of(loop)->number("RunNextLoop") != 0;
  };
  const int step = animation.step;
  const auto has_neighbour = [&](int loop, int way) { return runs_on(way > 0 ? loop : loop - 1); };
  int loop = who.number("Loop"), frame = who.number("Frame") + step;
  if (frame < 0 || frame >= size_of(frames_of(loop))) {
    if (has_neighbour(loop, step)) {
      loop += step;
    } else if (animation.repeats) {
      while (has_neighbour(loop, -step)) loop -= step;
    } else {
      return false;
    }
    frame = step > 0 ? 0 : std::max(size_of(frames_of(loop)) - 1, 0);
  }
  animation.wait = animation.delay + show_frame(world, who, loop, frame);
  return true;
}

// The arguments from `first` on are loop, delay, repeat, block, direction, frame and volume.
void animate(Call& c, std::size_t first) {
  constexpr int kBackwards = 1063;
  World& world = c.world;
  Thing& who = c.self;
  stop_idling(world, who);
  const int loop = c.number(first), delay = static_cast<std::int16_t>(c.number(first + 1));
  const int count = size_of(&require_loop(world, who.number("View"), loop));
  const bool is_backwards = c.number(first + 4) == kBackwards || c.number(first + 4) == 1;
  int frame = std::clamp(c.number(first + 5), 0, std::max(count - 1, 0));
  if (is_backwards) frame = std::max(frame > 0 ? frame - 1 : count - 1, 0);
  stop_animating(world, who);
  if (who.type == "Character") stop_walking(world, who);
  if (first + 6 < c.arguments.size()) c.assign({"volume of animation"}, first + 6);
  world.animations.push_back({who.shared_from_this(), delay, c.number(first + 2) == 1,
                              is_backwards ? -1 : 1, delay + show_frame(world, who, loop, frame)});
  who.set("Animating", true);
  run_frame_events(world);
  if (says_block(c.number(first + 3))) block_while(world, [&] { return who.is("Animating"); });
}

void set_object_view(Call& c) {
  require_loop(c.world, c.number(0), 0);
  stop_animating(c.world, c.self);
  c.assign({"View"});
  int loop = c.number(1, -1) < 0 ? c.self.number("Loop") : c.number(1);
  if (find_loop(c.world, c.number(0), loop) == nullptr) loop = 0;
  const int frame = c.number(2, -1) < 0 ? c.self.number("Frame") : c.number(2);
  show_frame(c.world, c.self, loop,
             frame < size_of(find_loop(c.world, c.number(0), loop)) ? frame : 0);
  run_frame_events(c.world);
}

Thing* view_frame(Call& c) {
  const Part& loop = require_loop(c.world, c.number(0), c.number(1));
  if (c.number(2) < 0 || c.number(2) >= size_of(&loop)) {
    refuse(fmt::format("there is no frame {} in loop {} of view {}", c.number(2), c.number(1),
                       c.number(0)));
  }
  const Part& part = loop.parts[static_cast<std::size_t>(c.number(2))];
  Thing*& frame = c.world.view_frames[&part];
  if (frame == nullptr) {
    frame = &c.world.store.add("ViewFrame", 0, part);
    frame->values = {{"View", c.number(0)}, {"Loop", c.number(1)}, {"Frame", c.number(2)}};
  }
  return frame;
}

}  // namespace

const Part* find_loop(const World& world, int view, int loop) {
  const Part* loops = find_view(world, view);
  return loop >= 0 && loop < size_of(loops) ? &loops->parts[static_cast<std::size_t>(loop)]
                                            : nullptr;
}

const Part& require_loop(const World& world, int view, int loop) {
  if (const Part* found = find_loop(world, view, loop)) return *found;
  if (view == 0) refuse("it has no view");
  if (find_view(world, view) == nullptr) refuse(fmt::format("the game has no view {}", view));
  refuse(fmt::format("view {} has no loop {}", view, loop));
}

void stop_animating(World& world, Thing& thing) {
  thing.set("Animating", false);
  thing.values.erase("volume of animation");
  std::erase_if(world.animations, [&](const Animation& a) { return a.who.get() == &thing; });
}

void advance_animations(World& world) {
  for (Animation& animation : world.animations) {
    const bool is_in_room = animation.who->type == "Character" || animation.who->type == "Object";
    if (world.pauses > 0 && (is_in_room || animation.who->is("PauseWithGame"))) continue;
    if (animation.wait-- > 0 || next_frame(world, animation)) continue;
    Thing& who = *animation.who;
    who.set("Animating", false);
    // These have a frame only while they are animated.
    for (const char* key : {"View", "Loop", "Frame"}) {
      if (!is_in_room) who.set(key, 0);
    }
    animation.who = nullptr;
  }
  std::erase_if(world.animations, [](const Animation& a) { return a.who == nullptr; });
  run_frame_events(world);
}

void model_animation(Model& model) {
  model.add("Character,Object::Animate", [](Call& c) { animate(c, 0); });
  model.add("Button,AnimatedOverlay::Animate", [](Call& c) {
    c.assign({"View"});
    animate(c, 1);
  });
  model.add("Object::StopAnimating", [](Call& c) { stop_animating(c.world, c.self); });
  model.add("Object::SetView", [](Call& c) { set_object_view(c); });
  model.add("Object::set_Graphic Button::set_NormalGraphic", [](Call& c) {
    stop_animating(c.world, c.self);
    for (const char* key : {"View", "Loop", "Frame"}) c.self.set(key, 0);
    c.assign({"Graphic"});
    c.assign({c.member.key});
  });
  model.add("Button::get_Graphic", [](Call& c) { return c.self.get("NormalGraphic"); });

  model.add("Game::get_ViewCount", [](Call& c) { return view_count(c.world); });
  model.add("Game::GetLoopCountForView", [](Call& c) {
    if (c.number(0) < 1 || c.number(0) > view_count(c.world)) require_loop(c.world, c.number(0), 0);
    return size_of(find_view(c.world, c.number(0)));
  });
  model.add("Game::GetFrameCountForLoop",
            [](Call& c) { return size_of(&require_loop(c.world, c.number(0), c.number(1))); });
  model.add("Game::GetRunNextSettingForLoop", [](Call& c) {
    return require_loop(c.world, c.number(0), c.number(1)).number("RunNextLoop");
  });
  model.add("Game::GetViewFrame", [](Call& c) { return view_frame(c); });
  model.add("ViewFrame::get_LinkedAudio", [](Call& c) { return linked_audio(c.world, c.self); });
}

}  // namespace ccs::stand_in
