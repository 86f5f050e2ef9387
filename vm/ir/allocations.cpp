// Scalar replacement of objects. AGS code returns a fresh object from each operation on a vector,
// and once those calls are inlined, most of the objects are only read back.
//
// An object can go if its fields are written only in the block that makes it, and nothing else is
// done with it but to read them. It may pass through a parameter, if all the arguments can go too.
// Nothing then depends on which object it is.
#include <algorithm>
#include <unordered_map>

#include "vm/ir/passes.h"
#include "vm/ir/replacements.h"

namespace ccs::ir {
namespace {

class AllocationRemover {
 public:
  explicit AllocationRemover(Graph& graph) : graph_(graph) {}

  bool run() {
    find_candidates();
    while (!objects_.empty() && strike_out_escapes()) graph_.spend_work(graph_.nodes.size());
    if (objects_.empty()) return false;
    add_parameters();
    Replacements replacements(graph_);
    for (const BlockId block : graph_.order) rewrite(block, replacements);
    replacements.apply(graph_);
    clean_up(graph_);
    return true;
  }

 private:
  static constexpr Word kMostFields = 16;

  // In the order of the blocks, a parameter comes after at least one of its arguments.
  void find_candidates() {
    for (const BlockId block : graph_.order) {
      for (const ValueId value : graph_[block].nodes) {
        const Node& node = graph_[value];
        if (node.op != Op::CallNative || node.immediates[0] != Environment::kNewObject) continue;
        const Word size = graph_.as_constant(node.operands[1]).value_or(~Word{0});
        if (size > kMostFields * kWordSize) continue;
        const ValueId zero = graph_.constant(0);
        objects_[value].resize(size / kWordSize, zero);
      }
      if (objects_.empty() || graph_.end_of(block).op != Op::Jump) continue;
      const ValueList& arguments = graph_.end_of(block).operands;
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (const auto passed = objects_.find(arguments[i]); passed != objects_.end()) {
          objects_.emplace(parameters_after(block)[i], ValueList(passed->second));
        }
      }
    }
  }

  const ValueList& parameters_after(BlockId block) const {
    return graph_[graph_[block].successors[0]].parameters;
  }

  // Says whether it found one.
  bool strike_out_escapes() {
    const std::size_t count = objects_.size();
    for (const BlockId block : graph_.order) {
      for (const ValueId value : graph_[block].nodes) {
        const Node& node = graph_[value];
        for (std::size_t i = 0; i < node.operands.size(); ++i) {
          if (node.op == Op::Jump) {
            keep_only_together(node.operands[i], parameters_after(block)[i]);
          } else if (objects_.contains(node.operands[i]) && !is_harmless(node, i)) {
            objects_.erase(node.operands[i]);
          }
        }
      }
    }
    return objects_.size() != count;
  }

  void keep_only_together(ValueId argument, ValueId parameter) {
    const auto from = objects_.find(argument);
    const auto to = objects_.find(parameter);
    if (from != objects_.end() && to != objects_.end() && from->second.size() == to->second.size())
      return;
    objects_.erase(argument);
    objects_.erase(parameter);
  }

  bool is_harmless(const Node& user, std::size_t operand) const {
    const ValueId object = user.operands[operand];
    const Word offset = user.immediates[0];
    const bool is_field =
        offset % kWordSize == 0 && offset / kWordSize < objects_.at(object).size();
    switch (user.op) {
      case Op::NonNull: return true;
      case Op::KeepAlive: return user.immediates[0] == 0;
      case Op::Load32: return is_field;
      case Op::Store32:
        return operand == 1 && is_field && graph_[object].op != Op::Parameter &&
               graph_[object].block == user.block;
      default: return false;
    }
  }

  // Those for the fields come after all others, in the order of the objects.
  void add_parameters() {
    for (const BlockId block : graph_.order) {
      for (const ValueId parameter : ValueList(graph_[block].parameters)) {
        if (const auto object = objects_.find(parameter); object != objects_.end()) {
          for (ValueId& field : object->second) field = graph_.add_parameter(block);
        }
      }
    }
  }

  // What is left of the objects is unused, and goes in the clean-up.
  void rewrite(BlockId block, Replacements& replacements) {
    const ValueId zero = graph_.constant(0);
    const auto is_gone = [&](ValueId value) { return objects_.contains(value); };
    bool follows_gone_call = false;
    graph_[block].nodes.erase_if([&](ValueId value) {
      Node& node = graph_[value];
      if (kind_of(node.op) == OpKind::Calls) return follows_gone_call = is_gone(value);
      if (node.op == Op::KeepAlive) {
        node.operands.erase_if(is_gone);
        return follows_gone_call || (node.operands.empty() && node.immediates[0] == 0);
      }
      if (node.op == Op::Jump) pass_fields(node.operands, zero);
      if (node.operands.empty() || !is_gone(node.operands.back())) return false;
      if (node.op == Op::NonNull) return true;
      ValueId& field = objects_[node.operands.back()][node.immediates[0] / kWordSize];
      if (node.op == Op::Load32) replacements.replace(value, field);
      if (node.op == Op::Store32) field = node.operands[0];
      return true;
    });
  }

  void pass_fields(ValueList& arguments, ValueId zero) const {
    for (std::size_t i = 0, count = arguments.size(); i < count; ++i) {
      if (const auto object = objects_.find(arguments[i]); object != objects_.end()) {
        arguments[i] = zero;
        arguments.append(object->second);
      }
    }
  }

  Graph& graph_;
  std::unordered_map<ValueId, ValueList> objects_;  // What their fields hold.
};

}  // namespace

bool remove_allocations(Graph& graph) { return AllocationRemover(graph).run(); }

}  // namespace ccs::ir
