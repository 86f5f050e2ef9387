// Finds the calls that AGS's engine refuses in repeatedly_execute_always and its kin.
#pragma once

#include <string_view>

#include "ags/project/checks/call_graph.h"
#include "ags/project/checks/declarations.h"

namespace ccs::project {

// The graph must have the functions of the API for which this is true.
bool may_block(const Game& game, std::string_view api_function);

Diagnostics check_blocking_calls(const GameCode& code, const CallGraph& graph,
                                 GameDeclarations& declarations);

}  // namespace ccs::project
