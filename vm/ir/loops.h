// The loops of a graph, and an order of its blocks in which each loop lies in one piece.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "vm/ir/graph.h"

namespace ccs::ir {

// The function as a whole counts as the outermost loop. A loop's id is less than its parent's.
enum class LoopId : std::uint32_t { None = ~0U };

struct Loop {
  BlockId header;
  LoopId parent = LoopId::None;
  std::uint32_t depth = 0;
  // Its part of the order.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

class Loops {
 public:
  // Each loop must have one header, as Dominators checks.
  explicit Loops(Graph& graph);

  const Loop& operator[](LoopId loop) const { return loops_[loop]; }
  std::size_t size() const { return loops_.size(); }
  auto begin() const { return loops_.begin(); }
  auto end() const { return loops_.end(); }

  // As in the graph's own order, only the edges that close loops lead backwards.
  const BlockList& order() const { return order_; }
  std::uint32_t place_of(BlockId block) const { return places_[block]; }
  std::span<const BlockId> blocks_of(const Loop& loop) const {
    return std::span(order_).subspan(loop.begin, loop.end - loop.begin);
  }

  LoopId innermost(BlockId block) const { return innermost_[block]; }
  const Loop& around(BlockId block) const { return loops_[innermost_[block]]; }
  bool is_header(BlockId block) const {
    return block != BlockId::Entry && around(block).header == block;
  }
  // Constants lie in no block, and so in no loop.
  bool contains(const Loop& loop, BlockId block) const {
    return block != BlockId::None && loop.begin <= places_[block] && places_[block] < loop.end;
  }

 private:
  void find_loop(Graph& graph, BlockId header);
  void put_in_order(const Graph& graph);

  IdVector<LoopId, Loop> loops_;
  IdVector<BlockId, LoopId> innermost_;
  IdVector<BlockId, std::uint32_t> places_;
  BlockList order_;
};

// The one block that leads into a loop, once add_preheaders has run.
inline BlockId preheader_of(const Graph& graph, const Loop& loop) {
  return graph[loop.header].predecessors.front();
}

}  // namespace ccs::ir
