// From a function's bytecode to the best IR that we can make of it.
#pragma once

#include "vm/core/environment.h"
#include "vm/ir/graph.h"

namespace ccs::ir {

// Throws Untranslatable for code that no compiler emits, or that would take too long.
Graph optimised_graph(const Function& function, const Environment& environment);

// Goes on from there, for a translator that keeps values in registers. Each loop gets a preheader.
void optimise_for_registers(Graph& graph, const Environment& environment);

}  // namespace ccs::ir
