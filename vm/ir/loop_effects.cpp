#include "vm/ir/loop_effects.h"

#include "vm/core/environment.h"

namespace ccs::ir {

MemoryAccess written_by(const Graph& graph, const Node& node) {
  if (node.op == Op::CountLoop) return {.offset = Environment::loop_budget(), .size = kWordSize};
  return access_of(graph, node);
}

LoopEffects::LoopEffects(Graph& graph, const Loops& loops, const Loop& loop) {
  constexpr std::size_t kMostWrites = 128;
  for (const BlockId block : loops.blocks_of(loop)) {
    graph.spend_work(graph[block].nodes.size());
    for (const ValueId value : graph[block].nodes) {
      const Node& node = graph[value];
      if (kind_of(node.op) == OpKind::Writes) writes.push_back({value, written_by(graph, node)});
      has_calls = kind_of(node.op) == OpKind::Calls || writes.size() > kMostWrites;
      if (has_calls) return;
    }
  }
}

}  // namespace ccs::ir
