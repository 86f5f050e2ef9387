// One block dominates another if every path from the entry to the other leads through it.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/ir/graph.h"

namespace ccs::ir {

class Dominators {
 public:
  explicit Dominators(Graph& graph);

  bool dominates(BlockId a, BlockId b) const {
    return ranges_[a].first <= ranges_[b].first && ranges_[b].first < ranges_[a].end;
  }

  // The nearest block that dominates this one, which is not the entry.
  BlockId parent_of(BlockId block) const { return parents_[block]; }

  // Each block is followed at once by all that it dominates.
  const BlockList& preorder() const { return preorder_; }

 private:
  // The part of `preorder_` that a block dominates.
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };

  IdVector<BlockId, Range> ranges_;
  IdVector<BlockId, BlockId> parents_;
  BlockList preorder_;
};

}  // namespace ccs::ir
