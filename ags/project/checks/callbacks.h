// Which script functions AGS's engine calls, and what it passes them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ags/project/checks/game_code.h"

namespace ccs::project {

// A function that the engine calls by its name.
struct Predefined {
  enum class Scripts { All, NotRooms, Global, Rooms };
  enum class Blocking { Allowed, Forbidden, NoRoomYet };

  bool is_called_in(const Module& module) const;

  std::string_view name;
  std::string_view parameters;
  Scripts scripts;
  Blocking blocking = Blocking::Allowed;
  int since = 0;  // As GameCode::ags_version().
  // How many of the parameters came before AGS 3.6.0, and before 3.6.2.
  std::size_t count_in_351 = kAll;
  std::size_t count_in_360 = kAll;

  static constexpr std::size_t kAll = 9;
};

std::span<const Predefined> predefined_functions();

// A function that may run without any script calling it.
struct EntryPoint {
  const Function* function;
  // One of these is set, unless it is a dialog or in a room whose handlers are unknown.
  const Predefined* predefined = nullptr;
  const Element* element = nullptr;
  const EventHandler* handler = nullptr;
};

// The predefined functions come first.
std::vector<EntryPoint> find_entry_points(const GameCode& code);

// Each as in "Hotspot *theHotspot".
std::vector<std::string> passed_to(const Predefined& function, int ags_version);
std::vector<std::string> passed_to(const Element& element, std::string_view event, int ags_version);

// Where the engine looks for the element's handlers. `room` is null for Game.agf's elements. Null
// if the project has no such script.
const Module* script_of(const GameCode& code, const Module* room, const Element& element);

// Whether the game can ever raise this event.
bool can_raise(const Element& element, std::string_view event);
// The event for the end of a handler's name, as any Editor suggests it: "Click" for "OnClick".
std::string_view event_of_suffix(std::string_view suffix);

bool is_in_room(const Element& element);
// "cEgo", "hotspot 3" or "the room".
std::string label_of(const Element& element);

}  // namespace ccs::project
