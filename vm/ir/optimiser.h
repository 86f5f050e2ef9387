// From a function's bytecode to the best IR that we can make of it.
#pragma once

#include "vm/environment.h"
#include "vm/ir/graph.h"

namespace ccs::ir {

// Throws Untranslatable for code that no compiler emits, or that would take too long.
Graph optimised_graph(const Function& function, const Environment& environment);

}  // namespace ccs::ir
