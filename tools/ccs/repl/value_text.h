// Values and events as the console writes and reads them.
#pragma once

#include <string>
#include <string_view>

#include "ccscript/bus.h"

namespace ccs::tools {

// As a literal of the language.
std::string value_text(const EventValue& value);

// As parse_event() takes it: Door Room=0 Who="".
std::string event_text(const Event& event);

// A name, and then values, each for the next field or after `Field=`. Text needs quotes only if it
// has spaces. Fails for a value that does not suit its field, and leaves an unknown event to the
// bus.
Result<Event> parse_event(std::string_view text, const Bus& bus);

}  // namespace ccs::tools
