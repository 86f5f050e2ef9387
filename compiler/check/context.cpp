#include "compiler/check/context.h"

namespace ccs::compiler {
namespace {

using namespace checked;

struct HasEffects {
  template <typename... Parts>
  static bool in(const Parts*... parts) {
    return ((parts != nullptr && parts->has_effects) || ...);
  }

  bool operator()(const FieldPlace& node) const { return in(node.object); }
  bool operator()(const ElementPlace& node) const { return in(node.array, node.index); }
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

  template <typename Leaf>
  bool operator()(const Leaf& /*leaf*/) const {
    return false;
  }
};

}  // namespace

std::string_view Context::excerpt(Range range) const {
  constexpr std::size_t kLongest = 60;
  const std::string_view text = unit.source.text(range);
  return text.size() > kLongest || text.find_first_of("\r\n") != std::string_view::npos ? "..."
                                                                                        : text;
}

const Value* Context::value(const Value::Form& form, const Type* type, Range range) {
  return make(Value{form, type, range, std::visit(HasEffects(), form)});
}

const Type& Context::definition_of(const Type& type) const {
  if (type.complete) return type;
  const Symbol* latest = unit.names.find(type.name)->global;
  return latest != nullptr && latest->type->id == type.id ? *latest->type : type;
}

const Type* Context::current_struct() const {
  return function != nullptr ? function->function->owner : nullptr;
}

}  // namespace ccs::compiler
