// Makes the nodes that the grammar's actions ask for. It also keeps the tree shallow enough for the
// later passes to recurse over.
#pragma once

#include <span>
#include <vector>

#include "compiler/base/changes.h"
#include "compiler/base/reporter.h"
#include "compiler/syntax/old_grouping.h"
#include "compiler/syntax/token.h"
#include "compiler/syntax/tree.h"

namespace ccs::compiler::syntax {

template <typename T>
List<T> appended(List<T> list, T* element) {
  list.append(element);
  return list;
}
template <typename T>
List<T> list_of(T* element) {
  return appended({}, element);
}

inline Name name_of(const Token* token) { return {token->identifier, token->range}; }
Qualifiers qualified(Qualifiers qualifiers, const Token* token);

// To the grammar, `f()` has one argument, which is skipped.
inline List<Item> without_empty_call(List<Item> arguments) {
  return arguments.size == 1 && arguments.first->value == nullptr ? List<Item>{} : arguments;
}

}  // namespace ccs::compiler::syntax

namespace ccs::compiler {

class TreeBuilder {
 public:
  using Expression = syntax::Expression;
  using Statement = syntax::Statement;
  using Declarator = syntax::Declarator;
  using Declaration = syntax::Declaration;
  using Definition = syntax::Definition;

  TreeBuilder(std::span<const Token> tokens, Arena& arena, Reporter& reporter)
      : tokens_(tokens), arena_(arena), reporter_(reporter) {}

  void add(Definition* definition) { definitions_.append(definition); }
  List<Definition> definitions() const { return definitions_; }

  template <typename... Entries>
  void double_stacks(std::ptrdiff_t& capacity, Entries*&... stacks) {
    const auto size = static_cast<std::size_t>(std::exchange(capacity, 2 * capacity));
    ((stacks = std::copy_n(stacks, size, arena_.make_array<Entries>(2 * size).data()) - size), ...);
  }

  template <typename T>
  const T* keep(T value) {
    return arena_.make(value);
  }
  Range range(TokenSpan span) const {
    const Range first = tokens_[span.begin].range;
    return {first.begin, span.end > span.begin ? tokens_[span.end - 1].range.end : first.end};
  }

  Definition* definition(Definition::Form form) { return arena_.make(Definition{form, nullptr}); }
  Definition* function(Declaration* head, Declarator* function, const Statement* body) {
    return definition(with_body(head, function, body));
  }
  static Declaration* with_body(Declaration* head, Declarator* function, const Statement* body);
  // Gives the variables after a struct's or an enum's body, if any, that type.
  static Declaration* declared_as(Declaration* variables, syntax::Qualifiers qualifiers,
                                  syntax::Name type);

  Declaration* declaration(syntax::Qualifiers qualifiers, syntax::TypeName type,
                           List<Declarator> declarators) {
    return arena_.make(
        Declaration{.qualifiers = qualifiers, .type = type, .declarators = declarators});
  }
  Declarator* declarator(syntax::Name name, List<syntax::Dimension> dimensions = {}) {
    return arena_.make(Declarator{.name = name, .dimensions = dimensions});
  }
  syntax::Dimension* dimension(const Expression* size, TokenSpan span) {
    return arena_.make(syntax::Dimension{size, range(span), nullptr});
  }
  syntax::Parameter* parameter(syntax::Parameter parameter, TokenSpan span) {
    parameter.range = range(span);
    return arena_.make(parameter);
  }

  Statement* statement(const Statement::Form& form, TokenSpan span);
  syntax::Invalid broken(TokenSpan dropped);
  // For an index, `span` grows to the end of what was dropped, and so do the scopes around it.
  Statement* broken_statement(TokenSpan& span, TokenSpan dropped);
  Statement* local_struct(const syntax::Struct& structure, TokenSpan head) {
    add(definition(structure));
    return statement(syntax::LocalStruct{structure.members.first}, head);
  }

  Expression* expression(const Expression::Form& form, TokenSpan span) {
    return make_expression(form, range(span));
  }
  Expression* reference(const Token* name) {
    return make_expression(syntax::Reference{syntax::name_of(name)}, name->range);
  }
  Expression* assignment(const Expression* target, const Token* sign, const Expression* value) {
    return make_expression(syntax::Assignment{sign->op, sign->range, target, value},
                           {target->range.begin, value->range.end});
  }
  Expression* parenthesized(Expression* inner, TokenSpan span) const {
    inner->range = range(span);
    inner->parenthesized = true;
    return inner;
  }
  syntax::Item* item(const Expression* label, const Expression* value, TokenSpan span) {
    return arena_.make(syntax::Item{label, value, range(span), nullptr});
  }

  // The parts of a chain of operators are added in order, and each call returns the position of its
  // part. Grouping the chain that starts at a position removes its parts again.
  std::uint32_t add_operand(Expression* operand) { return add_link(operand, Operator::None, {}); }
  std::uint32_t add_operator(Operator op, const Token* token) {
    return add_link(nullptr, op, token->range);
  }
  Expression* group_chain(std::uint32_t start);

 private:
  using Link = ChainLink;

  Expression* make_expression(const Expression::Form& form, Range range);
  bool too_deep(std::uint32_t depth, Range range);

  std::uint32_t add_link(Expression* operand, Operator op, Range range) {
    Link& link = chain_.emplace_back();
    link.operand = operand;
    link.op = op;
    link.range = range;
    return to_u32(chain_.size() - 1);
  }
  void negate_literal();
  void apply_last_operator();

  std::span<const Token> tokens_;
  Arena& arena_;
  Reporter& reporter_;
  const bool checks_changes_ = wants_changes(reporter_);
  List<Definition> definitions_{};
  bool reported_depth_ = false;

  std::vector<Link> chain_;
  // The two stacks of group_chain().
  std::vector<Link> operators_;
  std::vector<Expression*> operands_;
};

}  // namespace ccs::compiler
