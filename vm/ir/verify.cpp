#include "vm/ir/verify.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace ccs::ir {
namespace {

std::size_t value_count_of(const FrameMap& map) {
  std::size_t count = map.pieces.size();
  for (const FrameMap::Body& body : map.bodies) count += body.registers.count() + body.far_depth;
  return count;
}

class GraphVerifier {
 public:
  GraphVerifier(const Graph& graph, std::string_view step) : graph_(graph), check_(graph, step) {}

  void run() {
    check_.require(graph_[BlockId::Entry].predecessors.empty(), "no edge leads to the entry");
    for (const BlockId block : graph_.order) {
      check_nodes(block);
      check_edges(block);
    }
  }

 private:
  void check_nodes(BlockId id) {
    const Block& block = graph_[id];
    for (const ValueId parameter : block.parameters) {
      check_.require(graph_[parameter].op == Op::Parameter && graph_[parameter].block == id,
                     "a parameter belongs to its block");
      check_.define(number_of(parameter), id);
    }
    check_.require(!block.nodes.empty(), "a block has an end");
    bool follows_call = false;
    for (const ValueId value : block.nodes) {
      const Node& node = graph_[value];
      check_.require(node.block == id && node.op > Op::Parameter, "a node belongs to its block");
      check_.require((kind_of(node.op) == OpKind::Ends) == (value == block.nodes.back()),
                     "the last node of a block ends it, and no other does");
      check_operands(node);
      if (node.op == Op::KeepAlive) check_keeper(node, follows_call);
      if (is_needed(node.op)) follows_call = kind_of(node.op) == OpKind::Calls;
      check_.define(number_of(value), id);
    }
  }

  void check_operands(const Node& node) const {
    const std::size_t count = info(node.op).operands;
    check_.require(count == kMany || count == node.operands.size(),
                   "a node has as many operands as its operation takes");
    for (const ValueId operand : node.operands) {
      check_.require(graph_.nodes.contains(operand), "an operand exists");
      const Op op = graph_[operand].op;
      check_.require(kind_of(op) < OpKind::Writes || kind_of(op) == OpKind::Calls,
                     "an operand has a value");
      if (op != Op::Constant && op != Op::Local) check_.use(number_of(operand), node.block);
    }
  }

  void check_keeper(const Node& keeper, bool follows_call) const {
    const Word map = keeper.immediates[0];
    check_.require(follows_call, "a KeepAlive follows a call");
    check_.require(
        map == 0 || (map <= graph_.frame_maps.size() &&
                     keeper.operands.size() == value_count_of(graph_.frame_maps[map - 1])),
        "a KeepAlive has the values of its frame map");
  }

  void check_edges(BlockId id) const {
    const Node& end = graph_.end_of(id);
    const BlockList& successors = graph_[id].successors;
    if (end.op == Op::Return) return check_.require(successors.empty(), "a Return leads nowhere");
    if (end.op == Op::Jump) {
      return check_.require(
          successors.size() == 1 && graph_[successors[0]].parameters.size() == end.operands.size(),
          "a Jump has an argument for each parameter of its one successor");
    }
    check_.require(end.op == Op::Branch ? successors.size() == 2 : successors.size() > 2,
                   "a Branch has two successors, and a Switch has more");
    for (const BlockId next : successors) {
      const auto is_this = [&](BlockId from) { return from == id; };
      check_.require(graph_[next].parameters.empty() &&
                         std::ranges::all_of(graph_[next].predecessors, is_this),
                     "the successor of a Branch has no parameters and no other predecessor");
    }
  }

  const Graph& graph_;
  InvariantCheck check_;
};

}  // namespace

InvariantCheck::InvariantCheck(const Graph& graph, std::string_view step)
    : function_(graph.function()), step_(step), dominators_(check_order(graph)) {}

// This works on a copy, so that checking spends none of the work that the translation is allowed.
Dominators InvariantCheck::check_order(const Graph& graph) const {
  Graph copy;
  copy.blocks = graph.blocks;
  copy.allow_work(std::numeric_limits<std::size_t>::max());
  copy.refresh();
  require(copy.order == graph.order, "the order of the blocks is up to date");
  for (const BlockId block : graph.order) {
    require(copy[block].predecessors == graph[block].predecessors,
            "the predecessors of a block are up to date");
  }
  return Dominators(copy);
}

void InvariantCheck::require(bool holds, std::string_view invariant) const {
  if (holds) return;
  throw std::logic_error(fmt::format("in the translation of '{}', {} has broken an invariant: {}",
                                     function_.name(), step_, invariant));
}

void InvariantCheck::define(std::uint32_t value, BlockId block) {
  require(homes_.emplace(value, block).second, "a value is defined only once");
}

void InvariantCheck::use(std::uint32_t value, BlockId block) const {
  const auto home = homes_.find(value);
  require(home != homes_.end() && dominators_.dominates(home->second, block),
          "a value is defined on every path to its use");
}

void verify(const Graph& graph, std::string_view step) { GraphVerifier(graph, step).run(); }

}  // namespace ccs::ir
