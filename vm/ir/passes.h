// Passes over the graph. Each leaves its order and predecessors up to date.
#pragma once

#include "vm/ir/graph.h"

namespace ccs::ir {

// Removes needless parameters, joins blocks that follow each other, and drops what is not used.
void clean_up(Graph& graph);

// Builds every block anew, now that more is known than when it was lifted. Locals become offsets
// from the frame.
void simplify(Graph& graph);

// Where a block only branches on its parameter, as after an inlined `return true`, lets each
// predecessor branch for itself. Says whether it found one.
bool thread_branches(Graph& graph);

// Moves arithmetic that is the same in every round of a loop to before the loop.
void hoist_invariants(Graph& graph);

// Turns a small `if` without effects into a Select, which cannot be mispredicted.
void form_selects(Graph& graph);

// Turns a chain of comparisons of one value with constants that lie close together into a Switch.
void form_switches(Graph& graph);

}  // namespace ccs::ir
