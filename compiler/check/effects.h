// Whether working out a value can change anything, as a call or an assignment can.
#pragma once

#include "compiler/check/checked_tree.h"

namespace ccs::compiler::checked {

struct HasEffects {
  template <typename... Parts>
  static bool in(const Parts*... parts) {
    return ((parts != nullptr && parts->has_effects) || ...);
  }

  bool operator()(const FieldPlace& node) const { return in(node.object); }
  bool operator()(const ElementPlace& node) const { return in(node.array, node.index); }
  bool operator()(const FunctionReference& node) const { return in(node.object); }
  bool operator()(const Retyped& node) const { return in(node.operand); }
  bool operator()(const Unary& node) const { return in(node.operand); }
  bool operator()(const Binary& node) const { return in(node.left, node.right); }
  bool operator()(const Conditional& node) const {
    return in(node.condition, node.if_true, node.if_false);
  }
  bool operator()(const Downcast& node) const { return in(node.operand); }
  bool operator()(const NewObject& node) const { return node.constructor != nullptr; }
  bool operator()(const NewArray& node) const { return in(node.size); }
  bool operator()(const AttributeAccess& /*node*/) const { return true; }
  bool operator()(const Call& /*node*/) const { return true; }
  bool operator()(const Assignment& /*node*/) const { return true; }
  bool operator()(const Update& /*node*/) const { return true; }

  bool operator()(const Value::Form& /*any*/) const = delete;

  template <typename Leaf>
  bool operator()(const Leaf& /*leaf*/) const {
    return false;
  }
};

}  // namespace ccs::compiler::checked
