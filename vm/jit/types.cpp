// A load, a parameter or a Select can give its word in either bank. Those that flow into each other
// form a group, and whatever computes with a member or is passed to one casts a vote. A wrong guess
// only costs a move.
#include "vm/jit/lowered.h"

namespace ccs::jit {
namespace {

using ir::Op;
using ir::ValueId;

bool is_flexible(Op op) {
  return op == Op::Load32 || op == Op::Parameter || op == Op::Select || op == Op::Call ||
         op == Op::CallNative;
}

bool gives_float(Op op) {
  return (op >= Op::FAdd && op <= Op::FDiv) || op == Op::Sqrt || op == Op::ToFloat;
}

// Positive for floats. Floats are tested for equality by their bits, so that says nothing.
int vote_on_operands(Op op) {
  if (op >= Op::FAdd && op <= Op::Floor) return op == Op::ToFloat ? -1 : 1;
  return op != Op::Eq && op != Op::Ne && ir::kind_of(op) < ir::OpKind::Writes ? -1 : 0;
}

class Election {
 public:
  explicit Election(const ir::Graph& graph)
      : graph_(graph), leaders_(graph.nodes.size(), ValueId::None), votes_(graph.nodes.size()) {}

  void count(const ir::Node& node, ValueId value) {
    if (node.op == Op::Jump) {
      const ir::Block& target = graph_[graph_[node.block].successors[0]];
      for (std::size_t i = 0; i < node.operands.size(); ++i) {
        flow(node.operands[i], target.parameters[i]);
      }
    } else if (node.op == Op::Select) {
      flow(node.operands[1], value);
      flow(node.operands[2], value);
    } else {
      for (const ValueId operand : node.operands) {
        votes_[leader_of(operand)] += vote_on_operands(node.op);
      }
    }
  }

  Type type_of(ValueId value) {
    const Op op = graph_[value].op;
    return (is_flexible(op) ? votes_[leader_of(value)] > 0 : gives_float(op)) ? Type::Float
                                                                              : Type::Word;
  }

 private:
  ValueId leader_of(ValueId value) {
    ValueId leader = value;
    while (leaders_[leader] != ValueId::None) leader = leaders_[leader];
    while (value != leader) value = std::exchange(leaders_[value], leader);
    return leader;
  }

  void flow(ValueId from, ValueId to) {
    const Op op = graph_[from].op;
    to = leader_of(to);
    if (!is_flexible(op)) {
      votes_[to] += op == Op::Constant ? 0 : gives_float(op) ? 1 : -1;
    } else if (from = leader_of(from); from != to) {
      leaders_[from] = to;
      votes_[to] += votes_[from];
    }
  }

  const ir::Graph& graph_;
  IdVector<ValueId, ValueId> leaders_;
  IdVector<ValueId, int> votes_;
};

}  // namespace

IdVector<ValueId, Type> infer_types(const ir::Graph& graph) {
  Election election(graph);
  for (const ir::BlockId block : graph.order) {
    for (const ValueId value : graph[block].nodes) election.count(graph[value], value);
  }
  IdVector<ValueId, Type> types;
  while (types.size() < graph.nodes.size()) types.add(election.type_of(types.next_id()));
  return types;
}

}  // namespace ccs::jit
