#include <algorithm>

#include "vm/ir/dominators.h"
#include "vm/ir/passes.h"

namespace ccs::ir {
namespace {

// Only blocks that run in every round of the loop are looked at, so nothing is done in vain more
// often than the loop ends at once.
void hoist_from_loop(Graph& graph, const Dominators& dominators, BlockId start, BlockId end) {
  std::vector<BlockId> spine{end};
  while (spine.back() != start) spine.push_back(dominators.parent_of(spine.back()));

  const BlockId before = dominators.parent_of(start);
  const auto is_known_before = [&](ValueId value) {
    return graph[value].block == BlockId::None || dominators.dominates(graph[value].block, before);
  };
  for (auto block = spine.rbegin(); block != spine.rend(); ++block) {
    std::vector<ValueId>& nodes = graph[*block].nodes;
    graph.spend_work(nodes.size());
    for (const ValueId value : nodes) {
      Node& node = graph[value];
      if (kind_of(node.op) != OpKind::Pure ||
          !std::ranges::all_of(node.operands, is_known_before)) {
        continue;
      }
      node.block = before;
      graph[before].nodes.insert(graph[before].nodes.end() - 1, value);
    }
    std::erase_if(nodes, [&](ValueId value) { return graph[value].block != *block; });
  }
}

}  // namespace

void hoist_invariants(Graph& graph) {
  const Dominators dominators(graph);
  // Inner loops first, so that what leaves one can go on to leave the next.
  for (auto start = graph.order.rbegin(); start != graph.order.rend(); ++start) {
    const std::vector<BlockId>& predecessors = graph[*start].predecessors;
    if (!predecessors.empty() && dominators.dominates(*start, predecessors.back())) {
      hoist_from_loop(graph, dominators, *start, predecessors.back());
    }
  }
}

}  // namespace ccs::ir
