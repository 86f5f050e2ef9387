// Finds the numbers of rooms and views that the game does not have.
#pragma once

#include <string_view>

#include "ags/project/checks/call_graph.h"

namespace ccs::project {

// The graph must have the functions of the API for which this is true.
bool takes_room_or_view(std::string_view api_function);

Diagnostics check_rooms_and_views(const GameCode& code, const CallGraph& graph);

}  // namespace ccs::project
