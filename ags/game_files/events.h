// The tables that link events to script functions, and one name for each event in all of them.
//
// Up to AGS 4.0.0.23, each type has its own fixed order of events. From then on, a table of clicks
// is in the order of the cursors, and every other event is stored by its name.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ags/game_files/field_reader.h"
#include "ccscript/compiled_game.h"

namespace ccs::game_files {

// Adds an element of this type with the next id.
template <typename Element>
Element& add_element(std::vector<Element>& list, std::string_view type) {
  Element& element = list.emplace_back();
  element.type = type;
  element.id = static_cast<std::int32_t>(list.size() - 1);
  return element;
}

enum class EventOrder { Fixed, Cursors };

// For the version of game data or of a room.
constexpr EventOrder event_order(std::uint32_t version) {
  return version >= 4'000'024 ? EventOrder::Cursors : EventOrder::Fixed;
}

std::string event_at(std::string_view type, std::uint32_t index, EventOrder order);
// For a name such as "OnAnyClick".
std::string event_called(std::string_view stored_name);

// Each of these replaces the element's handlers. The newer table, from AGS 3.6.2 on, also names a
// script.
void read_old_events(FieldReader& in, GameElement& element, EventOrder order);
void read_events(FieldReader& in, GameElement& element, EventOrder order);

// AGS 4's names of the events of one type, which come before the tables of its elements.
class NamedEvents {
 public:
  explicit NamedEvents(FieldReader& in);

  // Reads one table. The handlers of clicks stay.
  void read(FieldReader& in, GameElement& element) const;

 private:
  std::vector<std::string> events_;
};

}  // namespace ccs::game_files
