// The engine of a small text adventure. It knows who and what there is, and where; all that happens
// is in scripts/. Each kind of entity shows another way to manage one. Scripts run as tasks, so
// they can wait while someone speaks or walks, or until the player has chosen a reply. saving.cpp
// saves the game, also in the middle of that.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ccscript/engine.h"
#include "ccscript/scheduler.h"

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
  std::string serialise() const { return std::to_string(id); }

  std::size_t id;
};

struct ItemRecord {
  std::string name;
  Room* room;  // Null if it is carried, or gone.
  bool is_carried = false;
};

// Made at run time. The host destroys it when it has burnt down, whoever refers to it then.
struct Flame {
  std::string serialise() const { return std::to_string(turns_left); }

  int turns_left;
};

class Game {
 public:
  // The folder has the compiled scripts.
  explicit Game(std::string objects_folder);

  std::string script_header() const { return engine_.script_header(); }

  // These throw ccs::Error, and std::runtime_error for a missing file.
  void start();
  // In place of start(). Prints what is lost if the scripts have changed since.
  void restore(const std::string& path);
  void save(const std::string& path);
  void play_turn(const std::string& verb, const std::string& noun);

  bool is_over() const { return is_over_; }

 private:
  void bind_rooms_and_characters();
  void bind_items();
  void bind_flames();
  void bind_conversations();
  void bind_restorers();

  ccs::Script load(const std::string& module) const;
  void link_room(const Room& room);
  bool run_to_end(ccs::Progress<int> progress);
  void choose(const std::string& number);
  void show_replies() const;
  void follow_player();
  void burn_flames();

  std::string write_world() const;
  void read_world(const std::string& text);

  std::array<Room, 3> rooms_{{{"Beach"}, {"Cottage"}, {"Tower"}}};
  std::array<Character, 2> characters_{{{"You", &rooms_[0]}, {"Keeper", &rooms_[1]}}};
  std::vector<ItemRecord> items_;
  std::vector<ccs::WeakRef<Flame>> flames_;
  std::vector<std::string> replies_;
  ccs::TaskId choosing_ = ccs::TaskId::None;  // The script that waits for one of those.
  bool is_over_ = false;

  std::string objects_folder_;
  ccs::ModuleId global_script_{};
  std::optional<ccs::ModuleId> room_script_;
  const Room* linked_room_ = nullptr;
  ccs::Engine engine_;  // After the fixed entities, which must outlive it.
  ccs::Scheduler scheduler_{engine_};
};

}  // namespace adventure
