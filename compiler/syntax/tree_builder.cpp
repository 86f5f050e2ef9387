#include "compiler/syntax/tree_builder.h"

#include <algorithm>

#include "compiler/base/limits.h"
#include "compiler/syntax/salvage.h"

namespace ccs::compiler {
namespace syntax {
namespace {

// How deep a pass must recurse to walk a node. It need not for the left operand of a binary
// operator, nor for an `else if`.
struct Depth {
  template <typename Node>
  static int of(const Node* node) {
    return node != nullptr ? node->depth : 0;
  }
  static int of(const List<Item>& items) {
    int deepest = 0;
    for (const Item& item : items) deepest = std::max({deepest, of(item.label), of(item.value)});
    return deepest;
  }
  static int of(const List<Item>* items) { return items != nullptr ? of(*items) : 0; }
  static int of(const List<Statement>& statements) {
    int deepest = 0;
    for (const Statement& statement : statements) deepest = std::max(deepest, of(&statement));
    return deepest;
  }
  template <typename... Parts>
  static int above(const Parts&... parts) {
    return 1 + std::max({of(parts)...});
  }

  int operator()(const Member& node) const { return above(node.object); }
  int operator()(const Index& node) const { return above(node.array, node.index); }
  int operator()(const Call& node) const { return above(node.callee, node.arguments); }
  int operator()(const Unary& node) const { return above(node.operand); }
  int operator()(const Binary& node) const {
    return node.left->as<Binary>() != nullptr ? std::max(of(node.left), above(node.right))
                                              : above(node.left, node.right);
  }
  int operator()(const Conditional& node) const {
    return above(node.condition, node.if_true, node.if_false);
  }
  int operator()(const Cast& node) const { return above(node.operand); }
  int operator()(const NewObject& node) const { return above(node.arguments); }
  int operator()(const NewArray& node) const { return above(node.size); }
  int operator()(const Assignment& node) const { return std::max(of(node.target), of(node.value)); }
  int operator()(const BraceList& node) const { return above(node.items); }

  // A statement and the braces of its body count as one level.
  static int around(const Statement* body) {
    return body != nullptr && body->as<Block>() != nullptr ? of(body) : above(body);
  }
  int operator()(const Block& node) const { return above(node.statements); }
  int operator()(const If& node) const {
    const bool chained = node.if_false != nullptr && node.if_false->as<If>() != nullptr;
    return std::max(around(node.if_true), chained ? of(node.if_false) : around(node.if_false));
  }
  int operator()(const While& node) const { return around(node.body); }
  int operator()(const Do& node) const { return around(node.body); }
  int operator()(const For& node) const { return around(node.body); }
  int operator()(const Switch& node) const { return above(node.statements); }

  template <typename Leaf>
  int operator()(const Leaf& /*leaf*/) const {
    return 0;
  }
};

}  // namespace

Qualifiers qualified(Qualifiers qualifiers, const Token* token) {
  const std::uint16_t added = token->identifier->qualifier;
  const bool first = qualifiers.set == Qualifier::None;
  return {qualifiers.set | Qualifier{added},
          Qualifier{added},
          qualifiers.repeated | (qualifiers.set & Qualifier{added}),
          qualifiers.out_of_order || added < bits(qualifiers.set),
          {first ? token->range.begin : qualifiers.range.begin, token->range.end}};
}

}  // namespace syntax

syntax::Declaration* TreeBuilder::with_body(Declaration* head, Declarator* function,
                                            const Statement* body) {
  head->declarators = syntax::list_of(function);
  head->body = body;
  return head;
}

syntax::Declaration* TreeBuilder::declared_as(Declaration* variables, syntax::Qualifiers qualifiers,
                                              syntax::Name type) {
  if (variables == nullptr) return nullptr;
  variables->qualifiers = qualifiers;
  variables->qualifiers.set = qualifiers.set & (kAnyImport | Qualifier::Readonly);
  variables->type.name = type;
  variables->type.range = type.range;
  return variables;
}

bool TreeBuilder::too_deep(std::uint32_t depth, Range range) {
  if (depth <= kMaxNesting) return false;
  if (!std::exchange(reported_depth_, true)) {
    reporter_.report(Problem::NestingTooDeep, range, "this nests more than {} deep", kMaxNesting);
    reporter_.silence_warnings();
  }
  return true;
}

syntax::Statement* TreeBuilder::statement(const Statement::Form& form, TokenSpan span) {
  const auto depth = static_cast<std::uint16_t>(std::visit(syntax::Depth(), form));
  const Range whole = range(span);
  // All that encloses it is too deep as well, and so is never checked.
  if (too_deep(depth, whole))
    return arena_.make(Statement{syntax::Invalid{}, whole, kMaxNesting, nullptr});
  return arena_.make_in_place<Statement>(form, whole, depth, nullptr);
}

syntax::Invalid TreeBuilder::broken(TokenSpan dropped) {
  if (reporter_.index() == nullptr) return {};
  return {salvage(tokens_, dropped, reporter_.source(), *this).first};
}

syntax::Statement* TreeBuilder::broken_statement(TokenSpan& span, TokenSpan dropped) {
  if (reporter_.index() != nullptr) span.end = std::max(span.end, dropped.end);
  return statement(broken(dropped), span);
}

syntax::Expression* TreeBuilder::make_expression(const Expression::Form& form, Range range) {
  const auto depth = static_cast<std::uint16_t>(std::visit(syntax::Depth(), form));
  if (too_deep(depth, range)) {
    return arena_.make(Expression{syntax::Invalid{}, range, kMaxNesting, false});
  }
  return arena_.make_in_place<Expression>(form, range, depth, false);
}

// The shunting-yard algorithm, with the dialect's levels.
syntax::Expression* TreeBuilder::group_chain(std::uint32_t start) {
  const CompileOptions& options = reporter_.options();
  const auto chain = std::span(chain_).subspan(start);
  if (checks_changes_ && chain.size() > 3) check_old_grouping(chain, reporter_);
  for (const Link& link : chain) {
    if (link.operand != nullptr) {
      operands_.push_back(link.operand);
      negate_literal();
      continue;
    }
    while (!is_prefix(link.op) && !operators_.empty() &&
           binds_before(operators_.back().op, link.op, options.dialect, options.left_to_right)) {
      apply_last_operator();
    }
    operators_.push_back(link);
  }
  while (!operators_.empty()) apply_last_operator();
  chain_.resize(start);
  Expression* whole = operands_.back();
  operands_.clear();
  return whole;
}

// A minus takes the integer after it at once. In AGS 3 it still opens a group, as any other minus
// does: 100/-7*2 is 100/(-7*2).
void TreeBuilder::negate_literal() {
  if (operators_.empty() || operators_.back().op != Operator::Negate ||
      !is_integer(*operands_.back())) {
    return;
  }
  Link group = operators_.back();
  apply_last_operator();
  group.only_groups = true;
  operators_.push_back(group);
}

void TreeBuilder::apply_last_operator() {
  const Link link = operators_.back();
  operators_.pop_back();
  if (link.only_groups) return;
  const Expression* right = operands_.back();
  if (is_prefix(link.op)) {
    operands_.back() =
        make_expression(syntax::Unary{link.op, false, right}, {link.range.begin, right->range.end});
    return;
  }
  operands_.pop_back();
  const Expression* left = operands_.back();
  operands_.back() = make_expression(syntax::Binary{link.op, link.range, left, right},
                                     {left->range.begin, right->range.end});
}

}  // namespace ccs::compiler
