#include "debugger/values/evaluator.h"

#include "debugger/values/operators.h"

namespace ccs::debugger {
namespace {

class TreeWalk {
 public:
  TreeWalk(Debuggee& debuggee, const DebugFrame* frame, Effects effects)
      : debuggee_(debuggee),
        values_(debuggee.values),
        frame_(frame),
        near_(frame != nullptr ? frame->function->module : nullptr),
        effects_(effects) {}

  Operand operand(const syntax::Expression& expression) {
    return std::visit([&](const auto& node) { return Operand(walk(node)); }, expression.form);
  }

 private:
  using Operator = compiler::Operator;

  TypedValue value(const syntax::Expression& expression) {
    return debuggee_.read(operand(expression));
  }

  TypedValue walk(const syntax::Number& node) const {
    const Word bits = to_word(node.bits);
    return node.form == syntax::NumberForm::Float ? values_.real(bits) : values_.integer(bits);
  }
  TypedValue walk(const syntax::Text& node) { return values_.text(node.bytes); }
  static TypedValue walk(const syntax::Null& /*node*/) { return Values::null(); }
  Operand walk(const syntax::This& /*node*/) { return variable("this"); }
  Operand walk(const syntax::Reference& node) { return variable(std::string(node.name.text())); }

  Operand variable(const std::string& name) {
    if (const auto found = debuggee_.find_variable(name, frame_)) return *found;
    refuse("there is no variable '{}' here", name);
  }

  // The T of `T.member`, if that is a struct and no variable. Otherwise it is empty.
  std::string static_owner(const syntax::Member& node) {
    const auto* reference = node.object->as<syntax::Reference>();
    if (reference == nullptr) return {};
    const std::string name(reference->name.text());
    return debuggee_.find_variable(name, frame_) || debuggee_.lineage_named(name).empty() ? ""
                                                                                          : name;
  }

  Operand walk(const syntax::Member& node) {
    const std::string name(node.name.text());
    const std::string owner = static_owner(node);
    if (!owner.empty()) return debuggee_.find_static_member(owner, name, near_);
    return debuggee_.find_member(value(*node.object), name, near_);
  }

  Operand walk(const syntax::Index& node) {
    Operand array = operand(*node.array);
    auto* attribute = std::get_if<Attribute>(&array);
    if (attribute != nullptr && attribute->is_indexed && !attribute->index) {
      attribute->index = value(*node.index);
      return array;
    }
    const TypedValue elements = debuggee_.read(array);
    return debuggee_.element(elements, value(*node.index));
  }

  TypedValue walk(const syntax::Call& node) {
    if (effects_ == Effects::None) refuse("a function is not called here");
    std::optional<TypedValue> object;
    const Callee callee = find_callee(*node.callee, object);
    std::vector<TypedValue> arguments;
    for (const syntax::Item& item : node.arguments) {
      if (item.label != nullptr || item.value == nullptr)
        refuse("the debugger takes arguments only in order");
      arguments.push_back(value(*item.value));
    }
    add_default_arguments(callee, arguments);
    return debuggee_.call(callee, object ? &*object : nullptr, arguments);
  }

  Callee find_callee(const syntax::Expression& named, std::optional<TypedValue>& object) {
    std::string name;
    std::optional<Callee> callee;
    if (const auto* reference = named.as<syntax::Reference>()) {
      name = reference->name.text();
      callee = debuggee_.functions.find(name, near_);
    } else if (const auto* member = named.as<syntax::Member>()) {
      name = member->name.text();
      const std::string owner = static_owner(*member);
      std::vector<std::string> lineage;
      if (!owner.empty()) {
        lineage = debuggee_.lineage_named(owner);
      } else {
        object = value(*member->object);
        if (values_.sort_of(*object) == Sort::Pointer && object->word == 0) raise_null_pointer();
        lineage = values_.lineage_of(*object);
      }
      callee = debuggee_.functions.find_member(lineage, name, near_);
    } else {
      refuse("the debugger calls functions only by name");
    }
    if (!callee) refuse("there is no function '{}' here", name);
    return *std::move(callee);
  }

  void add_default_arguments(const Callee& callee, std::vector<TypedValue>& arguments) {
    const auto* declaration = debuggee_.functions.library_declaration(callee);
    if (declaration == nullptr) return;
    std::size_t index = 0;
    for (const syntax::Parameter& parameter : *declaration->parameters) {
      if (index++ == arguments.size() && parameter.default_value != nullptr)
        arguments.push_back(value(*parameter.default_value));
    }
  }

  TypedValue walk(const syntax::Unary& node) {
    if (!compiler::is_step(node.op)) return apply(values_, node.op, value(*node.operand));
    const Operand target = target_of(*node.operand);
    const TypedValue old = debuggee_.read(target);
    const Operator op = node.op == Operator::Increment ? Operator::Add : Operator::Subtract;
    const TypedValue now = debuggee_.write(target, apply(values_, op, old, values_.integer(1)));
    return node.is_postfix ? TypedValue{old.type, old.word} : now;
  }

  TypedValue walk(const syntax::Binary& node) {
    const TypedValue left = value(*node.left);
    if (!compiler::is_logical(node.op)) return apply(values_, node.op, left, value(*node.right));
    const bool decides = values_.is_true(left) == (node.op == Operator::Or);
    return values_.truth(values_.is_true(decides ? left : value(*node.right)));
  }

  TypedValue walk(const syntax::Conditional& node) {
    const TypedValue condition = value(*node.condition);
    if (!values_.is_true(condition)) return value(*node.if_false);
    return node.if_true != nullptr ? value(*node.if_true) : condition;
  }

  TypedValue walk(const syntax::Assignment& node) {
    const Operand target = target_of(*node.target);
    const TypedValue given = value(*node.value);
    return debuggee_.write(target, node.op == Operator::None
                                       ? given
                                       : apply(values_, node.op, debuggee_.read(target), given));
  }

  Operand target_of(const syntax::Expression& expression) {
    if (effects_ != Effects::Assignments) refuse("a variable is not changed here; '==' compares");
    return operand(expression);
  }

  template <typename Other>
  static TypedValue walk(const Other& /*node*/) {
    refuse("the debugger has neither 'new' nor 'as'");
  }

  Debuggee& debuggee_;
  Values& values_;
  const DebugFrame* frame_;
  const Module* near_;
  Effects effects_;
};

}  // namespace

Operand Evaluator::evaluate(const std::string& text, const DebugFrame* frame, Effects effects) {
  constexpr std::size_t kMostKept = 100;
  const bool is_ags3 =
      frame != nullptr && frame->function->module->script.version < kAgs4ObjectVersion;
  const Dialect dialect = is_ags3 ? Dialect::Ags3 : Dialect::Ags4;
  if (parsed_.size() > kMostKept) parsed_.clear();
  const ParsedExpression& parsed =
      parsed_.try_emplace({text, dialect}, text, dialect).first->second;
  return TreeWalk(debuggee_, frame, effects).operand(parsed.tree());
}

}  // namespace ccs::debugger
