// The first step of a translation: it reshapes updates, comparisons and null checks into trees.
#include <algorithm>
#include <unordered_map>
#include <utility>

#include "vm/interpreter/translation.h"
#include "vm/ir/passes.h"

namespace ccs::interpreter {
namespace {

using ir::BlockId;
using ir::Node;
using ir::Op;
using ir::ValueId;

std::optional<Op> update_for(Op op) {
  switch (op) {
    case Op::Add: return Op::AddTo;
    case Op::Sub: return Op::SubFrom;
    case Op::FAdd: return Op::FAddTo;
    case Op::FSub: return Op::FSubFrom;
    case Op::FMul: return Op::FMulBy;
    default: return std::nullopt;
  }
}

class Preparer {
 public:
  explicit Preparer(ir::Graph& graph)
      : graph_(graph), uses_(graph.count_uses()), is_kept_(graph.nodes.size()) {
    for (const BlockId block : graph.order) {
      for (const ValueId value : graph[block].nodes) {
        if (graph[value].op != Op::KeepAlive) continue;
        for (const ValueId operand : graph[value].operands) is_kept_[operand] = true;
      }
    }
  }

  void prepare(BlockId block) {
    block_ = block;
    null_checks_.clear();
    recent_loads_.clear();
    last_check_.reset();
    for (const ValueId value : std::exchange(graph_[block].nodes, {})) {
      const Op op = graph_[value].op;
      if (op == Op::Store32) form_update(graph_[value]);
      if (op == Op::Branch && compare_plainly(value)) {
        std::swap(graph_[block].successors[0], graph_[block].successors[1]);
      }
      if (op == Op::Select && is_lone_comparison(graph_[value].operands[0]) &&
          compare_plainly(value)) {
        std::swap(graph_[value].operands[1], graph_[value].operands[2]);
      }
      attach_null_check(value);
      note(value);
    }
    graph_[block].nodes.erase_if([](ValueId value) { return value == ValueId::None; });
    for (const ValueId value : graph_[block].nodes) form_float_equality(graph_[value]);
  }

 private:
  void note(ValueId value) {
    const Node& node = graph_[value];
    ir::ValueList& nodes = graph_[block_].nodes;
    if (node.op == Op::NonNull) null_checks_[node.operands[0]] = value;
    if (node.op == Op::Load32) recent_loads_.push_back(value);
    if (ir::changes_memory(node.op)) {
      recent_loads_.clear();
      if (!null_checks_.empty()) null_checks_ = {};
    }
    if (ir::is_needed(node.op)) last_check_ = nodes.size();
    nodes.push_back(value);
  }

  // `x = x + y` in memory becomes one node, since an instruction is a tree and has no place for an
  // address that is used twice.
  void form_update(Node& store) {
    const ValueId address = store.operands[1];
    const Node& result = graph_[store.operands[0]];
    const std::optional<Op> update = update_for(result.op);
    if (!update || uses_[store.operands[0]] != 1 || graph_.as_constant(address)) return;

    for (std::size_t side = 0; side < (ir::mirror_of(result.op) ? 2U : 1U); ++side) {
      const ValueId old = result.operands[side];
      if (std::ranges::find(recent_loads_, old) == recent_loads_.end() || uses_[old] != 1) continue;
      // The load may have got the null check of the address by now.
      const ValueId loaded_from = graph_[old].operands[0];
      const bool is_checked = graph_[loaded_from].op == Op::NonNull;
      if ((is_checked ? graph_[loaded_from].operands[0] : loaded_from) == address &&
          graph_[old].immediates == store.immediates) {
        store.op = *update;
        store.operands = {result.operands[1 - side], loaded_from};
        return;
      }
    }
  }

  bool is_lone_comparison(ValueId value) const {
    const Node& node = graph_[value];
    return (ir::is_int_comparison(node.op) || ir::is_float_ordering(node.op)) &&
           node.block == block_ && uses_[value] == 1;
  }

  // Makes the condition a comparison that stands just before its user, and is not Ne, Le or Ge.
  // Says whether that has turned it into its opposite.
  bool compare_plainly(ValueId user) {
    const ValueId condition = graph_[user].operands[0];
    Node comparison = is_lone_comparison(condition)
                          ? graph_[condition]
                          : Node{Op::Ne, {condition, graph_.constant(0)}, {}, {}, block_};
    const bool is_turned =
        comparison.op == Op::Ne || comparison.op == Op::Le || comparison.op == Op::Ge;
    if (is_turned) comparison.op = ir::opposite_of(comparison.op);
    const ValueId value = graph_.nodes.add(std::move(comparison));
    graph_[block_].nodes.push_back(value);
    graph_[user].operands[0] = value;
    return is_turned;
  }

  // An FEq or an FNe takes in the additions of 0.0 before a comparison. One that lies in another
  // block stays, as native code may need its value there.
  void form_float_equality(Node& node) const {
    if (node.op != Op::Eq && node.op != Op::Ne) return;
    const auto is_never_negative_zero = [&](ValueId value) {
      const std::optional<Word> constant = graph_.as_constant(value);
      return constant ? ir::plus_zero(*constant) == *constant
                      : graph_.adds_float_zero(value) && !is_kept_[value];
    };
    if (!std::ranges::all_of(node.operands, is_never_negative_zero)) return;
    node.op = node.op == Op::Eq ? Op::FEq : Op::FNe;
    for (ValueId& operand : node.operands) {
      if (graph_[operand].block == block_) operand = graph_[operand].operands[0];
    }
  }

  // A null check stands alone in the IR. Here the first access goes through it, so that the two can
  // be one instruction.
  void attach_null_check(ValueId value) {
    Node& node = graph_[value];
    const bool is_inner_array = node.op == Op::Add && graph_[node.operands[1]].op == Op::Index;
    if (!ir::is_load(node.op) && !ir::is_store(node.op) && node.op != Op::Element &&
        node.op != Op::CharAt && !is_inner_array) {
      return;
    }
    ValueId& address = node.operands[ir::is_store(node.op) ? 1 : 0];
    const auto found = null_checks_.find(address);
    if (found == null_checks_.end()) return;
    const ValueId check = found->second;
    null_checks_.erase(found);
    if (node.op != Op::Element) {
      address = check;
      return;
    }
    // Null has no elements, so Element finds it too. No other fault may come between the two.
    ValueId& last = graph_[block_].nodes[last_check_.value()];
    if (last == check && graph_.is_on_one_line(graph_[check].site, node.site)) last = ValueId::None;
  }

  ir::Graph& graph_;
  IdVector<ValueId, std::uint32_t> uses_;
  IdVector<ValueId, bool> is_kept_;  // By a KeepAlive, so a restore may give it any value.
  BlockId block_ = BlockId::None;
  // These two cover the nodes since memory last changed.
  std::unordered_map<ValueId, ValueId> null_checks_;  // By what they check.
  ir::ValueList recent_loads_;
  std::optional<std::size_t> last_check_;  // The index of the last node that can fault.
};

}  // namespace

void prepare_for_selection(ir::Graph& graph) {
  Preparer preparer(graph);
  for (const BlockId block : graph.order) preparer.prepare(block);
  ir::clean_up(graph);
}

}  // namespace ccs::interpreter
