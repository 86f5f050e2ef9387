// Finds the values that are needed at the start of each block, for any kind of id.
#pragma once

#include <algorithm>
#include <vector>

#include "vm/ir/graph.h"

namespace ccs::ir {

// A use of a value in a block other than the one that defines it.
template <typename Id>
struct DistantUse {
  Id value;
  BlockId defined_in;
  BlockId used_in;
};

// Each list is sorted, and leaves out the block's own parameters.
template <typename Id>
IdVector<BlockId, std::vector<Id>> find_live_in(Graph& graph, std::vector<DistantUse<Id>> uses) {
  IdVector<BlockId, std::vector<Id>> live_in(graph.blocks.size());
  std::ranges::sort(uses, {}, &DistantUse<Id>::value);
  BlockList pending;
  for (const DistantUse<Id>& use : uses) {
    for (pending = {use.used_in}; !pending.empty();) {
      const BlockId block = pending.back();
      pending.pop_back();
      std::vector<Id>& live = live_in[block];
      if (block == use.defined_in || (!live.empty() && live.back() == use.value)) continue;
      live.push_back(use.value);
      const BlockList& predecessors = graph[block].predecessors;
      graph.spend_work(predecessors.size());
      pending.append(predecessors);
    }
  }
  return live_in;
}

}  // namespace ccs::ir
