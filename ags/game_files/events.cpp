#include "ags/game_files/events.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace ccs::game_files {
namespace {

using EventNames = std::array<std::string_view, 10>;

struct TypeEvents {
  std::string_view type;
  bool has_clicks;  // One for each cursor.
  EventNames fixed_order;
};

constexpr EventNames kClicks = {"Look",     "Interact", "Talk",  "UseInv",
                                "AnyClick", "PickUp",   "Mode8", "Mode9"};
constexpr EventNames kCursorOrder = {"Mode0", "Look", "Interact", "Talk", "UseInv", "PickUp"};

constexpr auto kTypeEvents = std::to_array<TypeEvents>({
    {"Character", true, kClicks},
    {"Object", true, kClicks},
    {"InventoryItem", true, {"Look", "Interact", "Talk", "UseInv", "OtherClick"}},
    {"Hotspot",
     true,
     {"WalkOn", "Look", "Interact", "UseInv", "Talk", "AnyClick", "MouseMove", "PickUp", "Mode8",
      "Mode9"}},
    {"Region", false, {"Standing", "WalksOnto", "WalksOff"}},
    {"Room",
     false,
     {"LeaveLeft", "LeaveRight", "LeaveBottom", "LeaveTop", "FirstLoad", "Load", "RepExec",
      "AfterFadeIn", "Leave", "Unload"}},
    {"GUI", false, {"Click"}},
    {"Button", false, {"Click"}},
    {"Slider", false, {"Change"}},
    {"TextBox", false, {"Activate"}},
    {"ListBox", false, {"SelectionChanged"}},
});

TypeEvents events_of(std::string_view type) {
  const auto* const found = std::ranges::find(kTypeEvents, type, &TypeEvents::type);
  return found != kTypeEvents.end() ? *found : TypeEvents{};
}

// `event_of` names the event at an index.
template <typename EventOf>
void add_handlers(FieldReader& in, GameElement& element, const EventOf& event_of) {
  in.word();  // The table's version. All have one layout.
  if (std::string script = in.script_name(); !script.empty()) {
    element.script = std::move(script);
  }
  for (std::uint32_t i = 0, count = in.word(); i < count; ++i) {
    std::string function = in.name(in.counted_text());
    if (!function.empty()) element.handlers.push_back({event_of(i), std::move(function)});
  }
}

}  // namespace

std::string event_at(std::string_view type, std::uint32_t index, EventOrder order) {
  const TypeEvents events = events_of(type);
  const bool is_cursor = order == EventOrder::Cursors && events.has_clicks;
  const EventNames& names = is_cursor ? kCursorOrder : events.fixed_order;
  if (index < names.size() && !names.at(index).empty()) return std::string(names.at(index));
  return fmt::format("{}{}", is_cursor ? "Mode" : "Event", index);
}

std::string event_called(std::string_view stored_name) {
  if (stored_name == "OnFirstTimeEnter") return "FirstLoad";
  return std::string(stored_name.substr(stored_name.starts_with("On") ? 2 : 0));
}

void read_old_events(FieldReader& in, GameElement& element, EventOrder order) {
  element.handlers.clear();
  for (std::uint32_t i = 0, count = in.word(); i < count; ++i) {
    std::string function = in.name(in.c_text());
    if (function.empty()) continue;
    element.handlers.push_back({event_at(element.type, i, order), std::move(function)});
  }
}

void read_events(FieldReader& in, GameElement& element, EventOrder order) {
  element.handlers.clear();
  add_handlers(in, element, [&](std::uint32_t i) { return event_at(element.type, i, order); });
}

NamedEvents::NamedEvents(FieldReader& in) {
  in.word();  // The version.
  for (std::uint32_t left = in.word(); left > 0; --left) {
    events_.push_back(event_called(in.name(in.counted_text())));
  }
}

void NamedEvents::read(FieldReader& in, GameElement& element) const {
  if (!events_of(element.type).has_clicks) element.handlers.clear();
  add_handlers(in, element, [&](std::uint32_t i) {
    if (i >= events_.size()) in.refuse("it has a handler for an event without a name");
    return events_[i];
  });
}

}  // namespace ccs::game_files
