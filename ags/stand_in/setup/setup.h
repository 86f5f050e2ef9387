// All that a game starts with, under the names that scripts use for it. It is read once, and shared
// by every game that is started.
#pragma once

#include <map>
#include <optional>
#include <utility>

#include "ags/game_files/room_layout.h"
#include "ags/project/build_plan.h"
#include "ags/stand_in/store/thing.h"

namespace ccs::stand_in {

struct RoomSetup {
  Part room{};  // Its parts are its objects, hotspots, regions and so on.
  // False if its file is missing. It then has whatever objects its script asks for.
  bool is_known = false;
  std::optional<game_files::RoomLayout> layout{};  // For the masks, which AGS 4's rooms lack.
};

struct Setup {
  Dialect dialect = Dialect::Ags3;
  // Of a module outside any project. Any room exists, and game_start may block.
  bool is_default_game = false;
  // From API 3.6 on, a wait can be endless, and says what has ended it.
  bool has_wait_results = true;
  // What a thing of each type starts with, and the static members of each struct.
  ByName<Part> defaults{};
  ByName<std::vector<Part>> lists{};  // Characters, GUIs, views and so on, by type.
  std::map<int, RoomSetup> rooms{};
  std::map<int, Point> sprites{};  // Their sizes.
  ByName<Value> properties{};      // The default of each custom property, by property_key.
  ByName<int> words{};             // The parser's, with their groups.
  int player = 0;
};

// Custom properties lie among a thing's values.
std::string property_key(std::string_view name);

// These throw Error. `bytes` are those of Game.agf.
Setup read_setup(const project::Game& game, std::string_view bytes, const project::BuildPlan& plan);
Setup default_setup(Dialect dialect);

}  // namespace ccs::stand_in
