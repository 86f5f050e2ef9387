// Appends nodes to a block, and simplifies them on the way: it folds constants, drops checks that
// cannot fail, moves constant offsets into loads and stores, and reuses what was just computed.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "vm/ir/dominators.h"
#include "vm/ir/graph.h"

namespace ccs::ir {

// For nodes that only compute.
Word hash_of(const Node& node);
bool computes_alike(const Node& a, const Node& b);

// The immediates of a ModBy, and of a DivBy, for a divisor from 2 to the greatest int.
Immediates reciprocal_of(Word divisor);

class Builder {
 public:
  // With dominators, what is learnt in one block holds in others too. Blocks must then be built in
  // their preorder.
  explicit Builder(Graph& graph, const Dominators* dominators = nullptr)
      : graph_(graph), dominators_(dominators) {
    recent_.fill(ValueId::None);
  }

  BlockId block() const { return block_; }
  void move_to(BlockId block);
  void set_site(Site site) { site_ = site; }

  // Gives the value of the node, which may be one that was there before.
  ValueId emit(Op op, ValueList operands, Immediates immediates = {});

  void jump(BlockId target, ValueList arguments = {});
  void branch(ValueId condition, BlockId if_true, BlockId if_false);

  void learn_nonzero(ValueId value);
  // Whether the value is nonzero, if that is known.
  std::optional<bool> truth_of(ValueId value) const;

 private:
  // A value as base + offset.
  struct Sum {
    ValueId base;
    Word offset;
  };

  std::optional<ValueId> fold(Node& node);
  std::optional<ValueId> fold_constants(const Node& node);
  std::optional<ValueId> fold_add(ValueId a, ValueId b);
  std::optional<ValueId> fold_with_constant(Op op, ValueId a, Word b);
  std::optional<ValueId> fold_division(Op op, ValueId a, Word divisor);
  std::optional<ValueId> fold_zero_test(Op op, ValueId a);
  void fold_address(Node& node);

  Op op_of(ValueId value) const { return graph_[value].op; }
  ValueId operand(ValueId value, std::size_t index) const { return graph_[value].operands[index]; }
  Sum as_sum(ValueId value) const;
  bool is_address(ValueId value) const;
  bool is_boolean(ValueId value) const;

  ValueId append(Node node);
  ValueId& recent_like(const Node& node);

  Graph& graph_;
  const Dominators* dominators_;
  BlockId block_ = BlockId::Entry;
  Site site_;

  // Nodes by their hash. Those before `first_reusable_` lie in another block or before a call.
  // Reusing one of them would cost a slot that lives long, and save little.
  std::array<ValueId, 256> recent_{};
  ValueId first_reusable_{};
  IdVector<ValueId, BlockId> nonzero_from_;
};

}  // namespace ccs::ir
