// The engine of a small text adventure. It knows who and what there is, and where; all that happens
// is in scripts/. Each kind of entity shows another way to manage one.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ccscript/engine.h"

namespace adventure {

// Fixed. A room's script is linked only while the player is there.
struct Room {
  std::string name;
};

// Fixed, and with fields that script reads and writes directly.
struct Character {
  struct Fields {
    int mood;
  };

  std::string name;
  Room* room;
};

// A stand-in, which holds only the index of an ItemRecord.
struct Item {
  std::size_t id;
};

struct ItemRecord {
  std::string name;
  Room* room;  // Null if it is carried, or gone.
  bool is_carried = false;
};

// Made at run time. The host destroys it when it has burnt down, whoever refers to it then.
struct Flame {
  int turns_left;
};

class Game {
 public:
  Game();

  std::string script_header() const { return engine_.script_header(); }

  // These throw ccs::Error for a script error, and std::runtime_error for a missing file.
  void start(std::string objects_folder);
  void play_turn(const std::string& verb, const std::string& noun);

  bool is_over() const { return is_over_; }

 private:
  void bind_rooms_and_characters();
  void bind_items();
  void bind_flames();

  ccs::Script load(const std::string& module) const;
  void follow_player();
  void burn_flames();

  std::array<Room, 3> rooms_{{{"Beach"}, {"Cottage"}, {"Tower"}}};
  std::array<Character, 2> characters_{{{"You", &rooms_[0]}, {"Keeper", &rooms_[1]}}};
  std::vector<ItemRecord> items_;
  std::vector<ccs::WeakRef<Flame>> flames_;
  bool is_over_ = false;

  std::string objects_folder_;
  ccs::ModuleId global_script_{};
  std::optional<ccs::ModuleId> room_script_;
  const Room* linked_room_ = nullptr;
  ccs::Engine engine_;  // Last, as the fixed entities must outlive it.
};

}  // namespace adventure
