// Passes over the graph. Each leaves its order and predecessors up to date.
#pragma once

#include "vm/core/environment.h"
#include "vm/ir/graph.h"

namespace ccs::ir {

// Lifts a function's bytecode and runs the passes below.
// Throws Untranslatable for code that no compiler emits, or that would take too long.
// With a position that a backward jump leads to, the graph starts there.
Graph optimised_graph(const Function& function, const Environment& environment,
                      std::optional<std::uint32_t> loop_start = std::nullopt);

// Goes on from there, for a translator that keeps values in registers. Each loop gets a preheader.
void optimise_for_registers(Graph& graph, const Environment& environment);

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

// Replaces each new object that only this graph sees by the values of its fields. Says whether it
// found one.
bool remove_allocations(Graph& graph);

// Makes the function start at a block. The entry's parameters then stand for the values, which must
// be all that are live there.
void start_at(Graph& graph, BlockId block, const ValueList& values);

// The remaining passes only pay where values are in registers. For the interpreter, a global is as
// near as a slot, and a value with two uses costs a dispatch.

// Leaves each loop with one edge that leads into it. The two passes below need that.
void add_preheaders(Graph& graph);

// Drops arithmetic, checks and loads that have been done on every path, and loads of what has just
// been stored, also in the last round of a loop.
void remove_redundancy(Graph& graph);

// Like hoist_invariants, for loads from memory that the loop does not change.
void hoist_loads(Graph& graph);

}  // namespace ccs::ir
