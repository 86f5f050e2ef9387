#include "examples/adventure/game.h"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <sstream>
#include <stdexcept>

#include "ccscript/object_file.h"

namespace adventure {

Game::Game()
    : engine_({.loop_limit = 150'000,
               .display = [](std::string_view line) { std::cout << line << '\n'; }}) {
  bind_rooms_and_characters();
  bind_items();
  bind_flames();
  engine_.bind("EndGame", [this] { is_over_ = true; });
}

void Game::bind_rooms_and_characters() {
  engine_.bind_type<Room>("Room").attribute("Name", &Room::name, ccs::Access::ReadOnly);
  for (const ccs::Ref<Room>& room : engine_.bind_array<Room>("", rooms_)) {
    engine_.bind_name("r" + room->name, room);
  }

  const auto say = [](const Character& who, std::string_view text, ccs::Varargs arguments) {
    std::cout << who.name << ": \"" << arguments.format(text) << "\"\n";
  };
  engine_.bind_type<Character>("Character")
      .field("mood", &Character::Fields::mood)
      .static_attribute("Count", [this] { return characters_.size(); })
      .attribute("Name", &Character::name, ccs::Access::ReadOnly)
      .attribute("Room", &Character::room, ccs::Access::ReadOnly)
      .method("ChangeRoom(room)", [](Character& who, Room& room) { who.room = &room; })
      .method("Say(text, ...)", say);
  const auto cast = engine_.bind_array<Character>("character", characters_);
  engine_.bind_name("player", cast[0]);
  engine_.bind_name("cKeeper", cast[1]);
}

void Game::bind_items() {
  const auto move = [this](Item item, Room* room, bool is_carried) {
    items_[item.id].room = room;
    items_[item.id].is_carried = is_carried;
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
      .attribute("Name", [this](Item item) { return items_[item.id].name; })
      .attribute("Room", [this](Item item) { return items_[item.id].room; })
      .attribute("IsCarried", [this](Item item) { return items_[item.id].is_carried; })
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

void Game::start(std::string objects_folder) {
  objects_folder_ = std::move(objects_folder);
  global_script_ = engine_.link({load("Things"), load("GlobalScript")})->back();
  engine_.call<void>(global_script_, "game_start").check();
  follow_player();
}

void Game::play_turn(const std::string& verb, const std::string& noun) {
  const bool is_handled = *engine_.call<bool>(*room_script_, "on_command", verb, noun);
  if (!is_handled) engine_.call<void>(global_script_, "on_command", verb, noun).check();
  if (is_over_) return;
  follow_player();
  burn_flames();
}

ccs::Script Game::load(const std::string& module) const {
  const std::string path = objects_folder_ + '/' + module + ".o";
  std::ostringstream bytes;
  if (!(bytes << std::ifstream(path, std::ios::binary).rdbuf())) {
    throw std::runtime_error("cannot read " + path + '\n');
  }
  return *ccs::read_object(bytes.str(), module);
}

// A running module cannot be unlinked, so a change of room waits for the end of the turn.
void Game::follow_player() {
  const Room* room = characters_.front().room;
  if (room == linked_room_) return;
  if (room_script_) engine_.unlink({*room_script_}).check();
  room_script_ = engine_.link({load(room->name)})->front();
  linked_room_ = room;
  engine_.call<bool>(*room_script_, "on_command", "look", "").check();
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
