// The passes that move work out of loops.
#include <algorithm>

#include "vm/ir/dominators.h"
#include "vm/ir/loop_effects.h"
#include "vm/ir/passes.h"

namespace ccs::ir {
namespace {

// The blocks that run in every round that ends with `end`.
BlockList spine_of(const Dominators& dominators, BlockId start, BlockId end) {
  BlockList spine{end};
  while (spine.back() != start) spine.push_back(dominators.parent_of(spine.back()));
  std::ranges::reverse(spine);
  return spine;
}

// Moves to the end of `before` the nodes that `may_move`, if their operands are known there.
template <typename Predicate>
void hoist_from(Graph& graph, const Dominators& dominators, std::span<const BlockId> blocks,
                BlockId before, Predicate may_move) {
  const auto is_known_before = [&](ValueId value) {
    return graph[value].block == BlockId::None || dominators.dominates(graph[value].block, before);
  };
  for (const BlockId block : blocks) {
    ValueList& nodes = graph[block].nodes;
    graph.spend_work(nodes.size());
    for (const ValueId value : nodes) {
      Node& node = graph[value];
      if (is_needed(node.op) || !std::ranges::all_of(node.operands, is_known_before) ||
          !may_move(value)) {
        continue;
      }
      node.block = before;
      graph[before].nodes.insert_before_last(value);
    }
    nodes.erase_if([&](ValueId value) { return graph[value].block != block; });
  }
}

}  // namespace

// Only the spine is looked at, so nothing is done in vain more often than the loop ends at once.
void hoist_invariants(Graph& graph) {
  const Dominators dominators(graph);
  // Inner loops first, so that what leaves one can go on to leave the next.
  for (auto start = graph.order.rbegin(); start != graph.order.rend(); ++start) {
    const BlockList& predecessors = graph[*start].predecessors;
    if (predecessors.empty() || !dominators.dominates(*start, predecessors.back())) continue;
    hoist_from(graph, dominators, spine_of(dominators, *start, predecessors.back()),
               dominators.parent_of(*start),
               [&](ValueId value) { return kind_of(graph[value].op) == OpKind::Pure; });
  }
}

// Addresses are masked, so a load may pass the checks that stand before it. The handle of an array
// is worth taking from any branch, since its bounds can then be worked out before the loop as well.
// So is anything in a small loop, which has registers to spare.
void hoist_loads(Graph& graph) {
  constexpr std::size_t kMostBlocksInSmallLoop = 12;
  const Dominators dominators(graph);
  const Loops loops(graph);
  IdVector<ValueId, bool> is_array(graph.nodes.size());
  for (const BlockId block : graph.order) {
    for (const ValueId value : graph[block].nodes) {
      if (graph[value].op == Op::Element) is_array[graph[value].operands[0]] = true;
    }
  }
  for (const Loop& loop : loops) {
    if (loop.depth == 0) continue;
    const LoopEffects effects(graph, loops, loop);
    if (effects.has_calls) continue;
    const bool is_small = loops.blocks_of(loop).size() <= kMostBlocksInSmallLoop;
    const BlockId end = graph[loop.header].predecessors.back();
    hoist_from(graph, dominators, loops.blocks_of(loop), preheader_of(graph, loop),
               [&](ValueId value) {
                 const Node& node = graph[value];
                 if (!is_small && !is_array[value] && !dominators.dominates(node.block, end))
                   return false;
                 return is_load(node.op) ? !effects.may_change(access_of(graph, node))
                                         : kind_of(node.op) == OpKind::Pure;
               });
  }
}

}  // namespace ccs::ir
