#include "examples/adventure/game.h"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>

#include "ccscript/object_file.h"

namespace adventure {

namespace {

constexpr std::uint32_t kFramesToSpeak = 40;
constexpr std::uint32_t kFramesToWalk = 100;

}  // namespace

Game::Game(std::string objects_folder)
    : objects_folder_(std::move(objects_folder)),
      engine_({.loop_limit = 150'000,
               .display = [](std::string_view line) { std::cout << line << '\n'; }}) {
  bind_rooms_and_characters();
  bind_items();
  bind_flames();
  bind_conversations();
  bind_restorers();
  engine_.bind("EndGame", [this] { is_over_ = true; });
}

void Game::bind_rooms_and_characters() {
  engine_.bind_type<Room>("Room").attribute("Name", &Room::name, ccs::Access::ReadOnly);
  for (const ccs::Ref<Room>& room : engine_.bind_array<Room>("", rooms_)) {
    engine_.bind_name("r" + room->name, room);
  }

  const auto say = [this](const Character& who, ccs::Caller& caller, std::string_view text,
                          ccs::Varargs arguments) {
    std::cout << who.name << ": \"" << arguments.format(text) << "\"\n";
    scheduler_.resume_after(caller.suspend(), kFramesToSpeak);
  };
  const auto walk = [this](Character& who, ccs::Caller& caller, Room& room) {
    who.room = &room;
    scheduler_.resume_after(caller.suspend(), kFramesToWalk);
  };
  engine_.bind_type<Character>("Character")
      .field("mood", &Character::Fields::mood)
      .static_attribute("Count", [this] { return characters_.size(); })
      .attribute("Name", &Character::name, ccs::Access::ReadOnly)
      .attribute("Room", &Character::room, ccs::Access::ReadOnly)
      .method("Walk(room)", walk)
      .method("Say(text, ...)", say);
  const auto cast = engine_.bind_array<Character>("character", characters_);
  engine_.bind_name("player", cast[0]);
  engine_.bind_name("cKeeper", cast[1]);
}

void Game::bind_items() {
  const auto move = [this](Item item, Room* room, bool is_carried) {
    items_.at(item.id).room = room;
    items_.at(item.id).is_carried = is_carried;
  };
  const auto create = [this](std::string name, Room* room) {
    items_.push_back({std::move(name), room});
    return Item{items_.size() - 1};
  };
  const auto all = [this] {
    std::vector<ccs::Ref<Item>> items(items_.size());
    for (std::size_t id = 0; id < items.size(); ++id) items[id] = engine_.make<Item>(Item{id});
    return items;
  };
  engine_.bind_type<Item>("Item")
      .static_method("Create(name, room)", create)
      .static_method("All", all)
      .attribute("Name", [this](Item item) { return items_.at(item.id).name; })
      .attribute("Room", [this](Item item) { return items_.at(item.id).room; })
      .attribute("IsCarried", [this](Item item) { return items_.at(item.id).is_carried; })
      .method("Take", [move](Item item) { move(item, nullptr, true); })
      .method("UseUp", [move](Item item) { move(item, nullptr, false); });
}

void Game::bind_flames() {
  engine_.bind_type<Flame>("Flame")
      .attribute("TurnsLeft", &Flame::turns_left, ccs::Access::ReadOnly)
      .static_method("Strike(turns)", [this](int turns) {
        ccs::Ref<Flame> flame = engine_.make<Flame>(Flame{turns});
        flames_.emplace_back(flame);
        return flame;
      });
}

void Game::bind_conversations() {
  engine_.bind("Offer(reply)", [this](std::string reply) { replies_.push_back(std::move(reply)); });
  // Its result, the number of the reply, comes with the resumption.
  engine_.bind("Choose", [this](ccs::Caller& caller) {
    choosing_ = caller.suspend();
    show_replies();
    return 0;
  });
}

void Game::start() {
  global_script_ = engine_.link({load("Things"), load("GlobalScript")})->back();
  run_to_end({*engine_.start<void>(global_script_, "game_start")});
  follow_player();
}

void Game::play_turn(const std::string& verb, const std::string& noun) {
  if (choosing_ != ccs::TaskId::None) {
    choose(verb);
  } else if (!run_to_end(*engine_.start(*room_script_, "on_command", verb, noun))) {
    run_to_end({*engine_.start<void>(global_script_, "on_command", verb, noun)});
  }
  if (is_over_ || choosing_ != ccs::TaskId::None) return;
  follow_player();
  burn_flames();
}

// Lets frames pass until the script has finished or needs the player. Says whether it has dealt
// with the command. A game with pictures would draw one in each frame.
bool Game::run_to_end(ccs::Progress<int> progress) {
  while (!progress.is_finished() && progress.task != choosing_) {
    engine_.call<void>(global_script_, "repeatedly_execute_always").check();
    scheduler_.advance([&](ccs::TaskId, const auto& resumed) { progress = *resumed; });
  }
  return !progress.is_finished() || progress.result != 0;
}

void Game::choose(const std::string& number) {
  for (std::size_t reply = 1; reply <= replies_.size(); ++reply) {
    if (number != std::to_string(reply)) continue;
    replies_.clear();
    run_to_end(*engine_.resume(std::exchange(choosing_, ccs::TaskId::None), reply));
    return;
  }
  show_replies();
}

void Game::show_replies() const {
  for (std::size_t i = 0; i < replies_.size(); ++i)
    std::cout << "  " << i + 1 << ". " << replies_[i] << '\n';
}

ccs::Script Game::load(const std::string& module) const {
  const std::string path = objects_folder_ + '/' + module + ".o";
  std::ostringstream bytes;
  if (!(bytes << std::ifstream(path, std::ios::binary).rdbuf())) {
    throw std::runtime_error("cannot read " + path + '\n');
  }
  return *ccs::read_object(bytes.str(), module);
}

void Game::link_room(const Room& room) {
  if (room_script_) engine_.unlink({*room_script_}).check();
  room_script_ = engine_.link({load(room.name)})->front();
  linked_room_ = &room;
}

// A module cannot be unlinked while it runs or waits, so a change of room waits for the turn's end.
void Game::follow_player() {
  if (characters_.front().room == linked_room_) return;
  link_room(*characters_.front().room);
  run_to_end(*engine_.start(*room_script_, "on_command", "look", ""));
}

void Game::burn_flames() {
  for (const ccs::WeakRef<Flame>& weak : std::exchange(flames_, {})) {
    const ccs::Ref<Flame> flame = weak.lock();
    if (!flame) continue;  // Script has let go of it.
    if (flame->turns_left-- > 0) {
      flames_.push_back(weak);
    } else {
      flame.destroy();
      engine_.call<void>(global_script_, "on_flame_out").check();
    }
  }
}

}  // namespace adventure
