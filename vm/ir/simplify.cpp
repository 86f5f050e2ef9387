// Feeds every node through the builder again, in the order of the dominators.
#include <utility>

#include "vm/ir/builder.h"
#include "vm/ir/passes.h"

namespace ccs::ir {
namespace {

class Simplifier {
 public:
  explicit Simplifier(Graph& graph)
      : graph_(graph),
        dominators_(graph),
        builder_(graph, &dominators_),
        rebuilt_(graph.nodes.size(), ValueId::None) {}

  void run() {
    for (const BlockId block : dominators_.preorder()) {
      const ValueList nodes = std::exchange(graph_[block].nodes, {});
      builder_.move_to(block);
      if (block == BlockId::Entry) frame_ = builder_.emit(Op::Frame, {});
      learn_from_branch(block);
      for (const ValueId value : nodes) rebuild(value);
    }
  }

 private:
  void learn_from_branch(BlockId block) {
    if (graph_[block].predecessors.size() != 1) return;
    const BlockId predecessor = graph_[block].predecessors[0];
    const Node& end = graph_.end_of(predecessor);
    if (end.op == Op::Branch && graph_[predecessor].successors[0] == block) {
      builder_.learn_nonzero(end.operands[0]);
    }
  }

  void rebuild(ValueId value) {
    Node node = std::move(graph_[value]);
    builder_.set_site(node.site);
    for (ValueId& operand : node.operands) operand = current(operand);
    if (node.op == Op::Branch) {
      const BlockList& successors = graph_[node.block].successors;
      return builder_.branch(node.operands[0], successors[0], successors[1]);
    }
    rebuilt_[value] = builder_.emit(node.op, std::move(node.operands), node.immediates);
  }

  ValueId current(ValueId value) {
    if (graph_[value].op == Op::Local) {
      return builder_.emit(Op::Add, {frame_, graph_.constant(graph_[value].immediates[0])});
    }
    return rebuilt_[value] != ValueId::None ? rebuilt_[value] : value;
  }

  Graph& graph_;
  Dominators dominators_;
  Builder builder_;
  IdVector<ValueId, ValueId> rebuilt_;
  ValueId frame_ = ValueId::None;
};

}  // namespace

void simplify(Graph& graph) {
  Simplifier(graph).run();
  clean_up(graph);
}

}  // namespace ccs::ir
