// What lowering has to know of a whole graph before it comes to a node.
#pragma once

#include <unordered_set>

#include "vm/core/environment.h"
#include "vm/ir/dominators.h"
#include "vm/ir/loops.h"
#include "vm/ir/ranges.h"

namespace ccs::jit {

// The calls of Substring whose result is only compared, and so need not be made.
std::unordered_set<ir::ValueId> find_slices(const ir::Graph& graph, const Environment& env);

// The loops that do little, and step through an array. They are sure to end soon, so they look
// for an interrupt only as they begin.
IdVector<ir::LoopId, bool> find_short_loops(const ir::Graph& graph, const ir::Loops& loops,
                                            const ir::Dominators& dominators,
                                            const ir::OperandRanges& ranges,
                                            const Environment& env);

}  // namespace ccs::jit
