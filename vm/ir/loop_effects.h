// What a loop may do to memory in any of its rounds.
#pragma once

#include <algorithm>
#include <vector>

#include "vm/ir/access.h"
#include "vm/ir/loops.h"

namespace ccs::ir {

// The bytes that a node of the kind Writes may change.
MemoryAccess written_by(const Graph& graph, const Node& node);

struct LoopEffects {
  struct Write {
    ValueId node;
    MemoryAccess access;
  };

  LoopEffects(Graph& graph, const Loops& loops, const Loop& loop);

  bool may_change(const MemoryAccess& access) const {
    return has_calls || std::ranges::any_of(writes, [&](const Write& write) {
             return may_overlap(write.access, access);
           });
  }

  bool has_calls = false;  // Or so many writes that it is not worth listing them.
  std::vector<Write> writes;
};

}  // namespace ccs::ir
