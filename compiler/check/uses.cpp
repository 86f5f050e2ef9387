#include "compiler/check/uses.h"

#include <algorithm>
#include <utility>

namespace ccs::compiler {
namespace {

class UseLister {
 public:
  using Role = ValueUse::Role;

  explicit UseLister(const Function& function) : function_(function) {}

  std::vector<ValueUse> list(const checked::Block& block) && {
    (*this)(block);
    return std::move(uses_);
  }

  // Statements.
  void operator()(const checked::Block& block) {
    for (const checked::Statement& statement : block.statements) std::visit(*this, statement.form);
  }
  void operator()(const checked::Declare& node) {
    add_whole({node.initial_value, Role::Stored, nullptr, node.variable, node.variable->type});
  }
  void operator()(const checked::Evaluate& node) { add_whole({node.value, Role::Discarded}); }
  void operator()(const checked::If& node) {
    for (const checked::Branch& branch : node.branches) {
      add_whole({branch.condition, Role::Condition});
      (*this)(branch.body);
    }
  }
  void operator()(const checked::Loop& node) {
    ++loops_;
    if (!node.tests_last) add_whole({node.condition, Role::Condition});
    (*this)(node.body);
    add_whole({node.step, Role::Discarded});
    if (node.tests_last) add_whole({node.condition, Role::Condition});
    --loops_;
  }
  void operator()(const checked::Switch& node) {
    add_whole({node.value, Role::Subject});
    for (const checked::Case& entry : node.cases) {
      add_whole({entry.value, Role::Case, node.value});
      (*this)(entry.body);
    }
  }
  void operator()(const checked::Return& node) {
    add_whole({node.value, Role::Result, nullptr, &function_, function_.type});
  }

  // The parts of values.
  void operator()(const checked::FieldPlace& node) { add(node.object, Role::Base); }
  void operator()(const checked::ElementPlace& node) {
    add(node.array, Role::Base);
    add(node.index, Role::Number);
  }
  void operator()(const checked::AttributeAccess& node) {
    add(node.object, Role::Base);
    add(node.index, Role::Number);
  }
  void operator()(const checked::Call& node) {
    add(node.object, Role::Base);
    const std::span<const Parameter> parameters = node.function->parameters;
    for (std::size_t i = 0; i < node.arguments.size(); ++i) {
      const Parameter* parameter = i < parameters.size() ? &parameters[i] : nullptr;
      pending_.push_back({node.arguments[i], Role::Argument, whole_, node.function,
                          parameter != nullptr ? parameter->type : nullptr, parameter});
    }
  }
  void operator()(const checked::FunctionReference& node) { add(node.object, Role::Base); }
  void operator()(const checked::Retyped& node) { add(node.operand, Role::Operand); }
  void operator()(const checked::Unary& node) {
    add(node.operand, node.opcode == Opcode::NotReg ? Role::Condition : Role::Operand);
  }
  void operator()(const checked::Binary& node) {
    add(node.left, Role::Operand);
    add(node.right, Role::Operand);
  }
  void operator()(const checked::Conditional& node) {
    add(node.condition, Role::Condition);
    add(node.if_true, Role::Operand);
    add(node.if_false, Role::Operand);
  }
  void operator()(const checked::Downcast& node) { add(node.operand, Role::Operand); }
  void operator()(const checked::NewObject& node) {
    if (node.constructor != nullptr) (*this)(*node.constructor);
  }
  void operator()(const checked::NewArray& node) { add(node.size, Role::Number); }
  void operator()(const checked::Assignment& node) {
    pending_.push_back(
        {node.value, Role::Stored, whole_, symbol_of(*node.target), node.target->type});
    add(node.target, Role::Target);
  }
  void operator()(const checked::Update& node) {
    add(node.value, Role::Operand);
    add(node.target, Role::Target);
  }

  template <typename Leaf>
  void operator()(const Leaf& /*node*/) {}

 private:
  void add(const checked::Value* part, Role role) { pending_.push_back({part, role, whole_}); }

  // A long sum nests too deeply for recursion.
  void add_whole(const ValueUse& root) {
    pending_.push_back(root);
    while (!pending_.empty()) {
      ValueUse use = pending_.back();
      pending_.pop_back();
      if (use.value == nullptr || use.value->is_error()) continue;
      use.loops = loops_;
      uses_.push_back(use);
      whole_ = use.value;
      const auto first_part = static_cast<std::ptrdiff_t>(pending_.size());
      std::visit(*this, whole_->form);
      std::reverse(pending_.begin() + first_part, pending_.end());
    }
  }

  const Function& function_;
  const checked::Value* whole_ = nullptr;
  std::uint32_t loops_ = 0;
  std::vector<ValueUse> pending_;
  std::vector<ValueUse> uses_;
};

}  // namespace

std::vector<ValueUse> list_uses(const checked::FunctionBody& body) {
  return UseLister(*body.function).list(body.block);
}

FileUses::FileUses(std::span<const checked::FunctionBody> bodies) {
  for (const checked::FunctionBody& body : bodies) {
    lists_.push_back(list_uses(body));
    bodies_[body.function->id] = &body;
  }
}

const Symbol* FileUses::parameter_of(const ValueUse& use) const {
  if (use.parameter == nullptr) return nullptr;
  const Function& callee = *use.receiver->as<Function>();
  const auto body = bodies_.find(callee.id);
  const auto position = static_cast<std::size_t>(use.parameter - callee.parameters.data());
  if (body == bodies_.end() || position >= body->second->parameters.size()) return nullptr;
  return body->second->parameters[position];
}

const Symbol* symbol_of(const checked::Value& value) {
  const checked::Value* whole = &value;
  while (const auto* element = whole->as<checked::ElementPlace>()) whole = element->array;
  if (const auto* local = whole->as<checked::LocalPlace>()) return local->variable;
  if (const auto* global = whole->as<checked::GlobalPlace>()) return global->variable;
  if (const auto* field = whole->as<checked::FieldPlace>()) return field->field;
  if (const auto* call = whole->as<checked::Call>()) return call->function;
  const auto* access = whole->as<checked::AttributeAccess>();
  return access != nullptr ? access->attribute : nullptr;
}

}  // namespace ccs::compiler
