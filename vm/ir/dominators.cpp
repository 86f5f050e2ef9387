#include "vm/ir/dominators.h"

namespace ccs::ir {
namespace {

// For each place in the graph's order, the place of the nearest dominator.
//
// Source code only makes loops that are entered at one block. Then the edges that close them add
// nothing, and one pass is enough. The caller checks that it was so.
std::vector<std::uint32_t> find_parents(Graph& graph,
                                        const IdVector<BlockId, std::uint32_t>& place_of) {
  std::vector<std::uint32_t> parents(graph.order.size());
  for (std::uint32_t place = 1; place < parents.size(); ++place) {
    std::uint32_t common = place;
    // From the last one back, each step of a long `else if` chain is climbed only once.
    const BlockList& predecessors = graph[graph.order[place]].predecessors;
    for (auto predecessor = predecessors.rbegin(); predecessor != predecessors.rend();
         ++predecessor) {
      std::uint32_t other = place_of[*predecessor];
      if (other >= place) continue;
      if (common == place) common = other;
      while (common != other) {
        std::uint32_t& later = common > other ? common : other;
        later = parents[later];
        graph.spend_work(1);
      }
    }
    parents[place] = common;
  }
  return parents;
}

}  // namespace

Dominators::Dominators(Graph& graph)
    : ranges_(graph.blocks.size()), parents_(graph.blocks.size()), preorder_(graph.order) {
  const BlockList& order = graph.order;
  IdVector<BlockId, std::uint32_t> place_of(graph.blocks.size());
  for (std::uint32_t place = 0; place < order.size(); ++place) place_of[order[place]] = place;
  const std::vector<std::uint32_t> parents = find_parents(graph, place_of);

  std::vector<std::uint32_t> sizes(order.size(), 1);
  for (std::size_t place = order.size(); --place > 0;) sizes[parents[place]] += sizes[place];
  for (std::size_t place = 0; place < order.size(); ++place) {
    // A range grows to its full size as the children take their parts of it.
    std::uint32_t& next_free = ranges_[order[parents[place]]].end;
    const std::uint32_t first = next_free;
    next_free += sizes[place];
    ranges_[order[place]] = {first, first + 1};
    parents_[order[place]] = order[parents[place]];
    preorder_[first] = order[place];
  }

  for (const BlockId block : order) {
    for (const BlockId next : graph[block].successors) {
      if (place_of[next] <= place_of[block] && !dominates(next, block)) {
        throw Untranslatable{"a loop has two entries"};
      }
    }
  }
}

}  // namespace ccs::ir
