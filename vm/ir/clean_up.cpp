// What most passes end with: it removes the parameters, jumps and nodes that they have left over.
#include <utility>

#include "vm/ir/passes.h"
#include "vm/ir/replacements.h"

namespace ccs::ir {
namespace {

// Along with the arguments that are passed for them.
template <typename Predicate>
void erase_parameters(Graph& graph, BlockId block, Predicate goes) {
  ValueList& parameters = graph[block].parameters;
  for (const BlockId predecessor : graph[block].predecessors) {
    ValueList& arguments = graph.end_of(predecessor).operands;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (!goes(parameters[i])) arguments[kept++] = arguments[i];
    }
    arguments.shrink_to(kept);
  }
  parameters.erase_if(goes);
}

// The one value other than itself that a parameter is given, if there is just one.
ValueId sole_argument(const Graph& graph, BlockId block, std::size_t index,
                      Replacements& replacements) {
  ValueId sole = ValueId::None;
  for (const BlockId predecessor : graph[block].predecessors) {
    const ValueId argument = replacements.resolve(graph.end_of(predecessor).operands[index]);
    if (argument == graph[block].parameters[index] || argument == sole) continue;
    if (sole != ValueId::None) return ValueId::None;
    sole = argument;
  }
  return sole;
}

// Those of an outer loop only show to be needless once those of the inner loops have gone.
void remove_needless_parameters(Graph& graph) {
  Replacements replacements(graph);
  bool has_replaced = false;
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (auto block = graph.order.rbegin(); *block != BlockId::Entry; ++block) {
      const ValueList& parameters = graph[*block].parameters;
      graph.spend_work(1 + parameters.size());
      bool has_lost_one = false;
      for (std::size_t i = 0; i < parameters.size(); ++i) {
        const ValueId sole = sole_argument(graph, *block, i, replacements);
        if (sole == ValueId::None) continue;
        replacements.replace(parameters[i], sole);
        has_replaced = has_changed = has_lost_one = true;
      }
      if (!has_lost_one) continue;
      erase_parameters(graph, *block, [&](ValueId p) { return replacements.is_replaced(p); });
    }
  }
  if (has_replaced) replacements.apply(graph);
}

// A block with one predecessor has no parameters left.
void join_blocks(Graph& graph) {
  bool has_joined = false;
  for (const BlockId id : graph.order) {
    Block& block = graph[id];
    while (!block.nodes.empty() && graph.end_of(id).op == Op::Jump &&
           graph[block.successors[0]].predecessors.size() == 1) {
      const Block next = std::exchange(graph[block.successors[0]], {});
      block.nodes.pop_back();
      for (const ValueId value : next.nodes) {
        graph[value].block = id;
        block.nodes.push_back(value);
      }
      block.successors = next.successors;
      has_joined = true;
    }
  }
  if (has_joined) graph.refresh();
}

void remove_dead_code(Graph& graph) {
  IdVector<ValueId, std::uint8_t> is_live(graph.nodes.size());
  IdVector<ValueId, std::uint32_t> parameter_index(graph.nodes.size());
  ValueList pending;
  const auto mark = [&](ValueId value) {
    if (std::exchange(is_live[value], 1) == 0) pending.push_back(value);
  };
  for (const BlockId block : graph.order) {
    std::uint32_t index = 0;
    for (const ValueId parameter : graph[block].parameters) parameter_index[parameter] = index++;
    for (const ValueId value : graph[block].nodes)
      if (is_needed(graph[value].op)) mark(value);
  }
  while (!pending.empty()) {
    const ValueId value = pending.back();
    pending.pop_back();
    const Node& node = graph[value];
    if (node.op == Op::Parameter) {
      for (const BlockId predecessor : graph[node.block].predecessors) {
        mark(graph.end_of(predecessor).operands[parameter_index[value]]);
      }
    } else if (node.op != Op::Jump) {
      for (const ValueId operand : node.operands) mark(operand);
    }
  }

  const auto is_dead = [&](ValueId value) { return is_live[value] == 0; };
  for (const BlockId block : graph.order) {
    graph[block].nodes.erase_if(is_dead);
    if (block != BlockId::Entry && !graph[block].parameters.empty()) {
      erase_parameters(graph, block, is_dead);
    }
  }
}

}  // namespace

void clean_up(Graph& graph) {
  graph.refresh();
  remove_needless_parameters(graph);
  join_blocks(graph);
  remove_dead_code(graph);
}

}  // namespace ccs::ir
