#include "vm/ir/loops.h"

#include <algorithm>

#include "vm/ir/builder.h"
#include "vm/ir/passes.h"

namespace ccs::ir {

Loops::Loops(Graph& graph)
    : innermost_(graph.blocks.size(), LoopId::None), places_(graph.blocks.size()) {
  for (std::uint32_t place = 0; place < graph.order.size(); ++place) {
    places_[graph.order[place]] = place;
  }
  for (auto block = graph.order.rbegin(); block != graph.order.rend(); ++block) {
    find_loop(graph, *block);
  }
  const LoopId function = loops_.next_id();
  for (Loop& loop : loops_)
    if (loop.parent == LoopId::None) loop.parent = function;
  loops_.add({BlockId::Entry});
  std::ranges::replace(innermost_, LoopId::None, function);
  put_in_order(graph);
}

// Goes backwards from the edges that close the loop. The loops inside it are known already.
void Loops::find_loop(Graph& graph, BlockId header) {
  BlockList pending;
  for (const BlockId from : graph[header].predecessors) {
    if (places_[from] >= places_[header]) pending.push_back(from);
  }
  if (pending.empty()) return;
  const LoopId id = innermost_[header] = loops_.add({header});
  while (!pending.empty()) {
    BlockId block = pending.back();
    pending.pop_back();
    if (LoopId inner = innermost_[block]; inner == LoopId::None) {
      innermost_[block] = id;
    } else {
      for (; loops_[inner].parent != LoopId::None; inner = loops_[inner].parent) {
        graph.spend_work(1);
      }
      if (inner == id) continue;
      loops_[inner].parent = id;
      block = loops_[inner].header;
    }
    pending.append(graph[block].predecessors);
  }
}

void Loops::put_in_order(const Graph& graph) {
  IdVector<LoopId, std::uint32_t> sizes(loops_.size());
  for (const BlockId block : graph.order) ++sizes[innermost_[block]];
  for (LoopId id{}; loops_[id].parent != LoopId::None; id = LoopId{number_of(id) + 1}) {
    sizes[loops_[id].parent] += sizes[id];
  }
  // A loop's end moves on as its blocks and the loops in it take their places.
  order_ = graph.order;
  for (const BlockId block : graph.order) {
    Loop& loop = loops_[innermost_[block]];
    if (is_header(block)) {
      Loop& parent = loops_[loop.parent];
      loop.depth = parent.depth + 1;
      loop.begin = loop.end = parent.end;
      parent.end += sizes[innermost_[block]];
    }
    places_[block] = loop.end++;
    order_[places_[block]] = block;
  }
}

void add_preheaders(Graph& graph) {
  const Loops loops(graph);
  Builder builder(graph);
  for (const Loop& loop : loops) {
    BlockList entries = graph[loop.header].predecessors;
    entries.erase_if([&](BlockId from) { return loops.contains(loop, from); });
    if (entries.size() <= 1) continue;
    const BlockId preheader = graph.blocks.add({});
    while (graph[preheader].parameters.size() < graph[loop.header].parameters.size()) {
      graph.add_parameter(preheader);
    }
    builder.move_to(preheader);
    builder.jump(loop.header, graph[preheader].parameters);
    for (const BlockId from : entries) graph[from].successors = {preheader};
  }
  graph.refresh();
}

}  // namespace ccs::ir
