// A DateTime is an ordinary object in the arena, whose fields only its attributes name.
#pragma once

#include <chrono>

#include "runtime/library/library.h"

namespace ccs {

// The time counts from the start of 1970 in UTC. If RawTime cannot hold it, this warns, and the
// DateTime is the invalid one.
Handle new_date_time(Library& library, std::chrono::milliseconds time);

}  // namespace ccs
