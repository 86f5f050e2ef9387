#include "compiler/check/precedence_traps.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace ccs::compiler {
namespace {

// The operation that this is, unless parentheses have made its grouping plain.
const syntax::Binary* bare_operation(const syntax::Expression& expression) {
  return expression.parenthesized ? nullptr : expression.as<syntax::Binary>();
}

using Chain = std::vector<const syntax::Binary*>;

// The operations that no parentheses enclose, from left to right. False if a macro hides one.
bool flatten(const syntax::Binary& node, Chain& chain) {
  const auto descend = [&](const syntax::Expression* operand) {
    while (!operand->parenthesized && operand->as<syntax::Unary>() != nullptr) {
      operand = operand->as<syntax::Unary>()->operand;
    }
    const syntax::Binary* inner = bare_operation(*operand);
    return inner == nullptr || flatten(*inner, chain);
  };
  if (node.left->range.end > node.operator_range.begin ||
      node.operator_range.end > node.right->range.begin || !descend(node.left)) {
    return false;
  }
  chain.push_back(&node);
  return descend(node.right);
}

// The text, with parentheses around each operation but the last, as AGS 4 groups them.
std::string regroup(const Context& context, Range range,
                    std::span<const syntax::Binary* const> chain, bool enclosed) {
  std::string text(context.excerpt(range));
  if (chain.empty()) return text.starts_with('-') ? "(" + text + ")" : text;
  std::size_t last = 0;
  for (std::size_t i = 1; i < chain.size(); ++i) {
    if (level(chain[i]->op, Dialect::Ags4) >= level(chain[last]->op, Dialect::Ags4)) last = i;
  }
  const Range gap{chain[last]->left->range.end, chain[last]->right->range.begin};
  text = regroup(context, {range.begin, gap.begin}, chain.first(last), true);
  text += context.excerpt(gap);
  text += regroup(context, {gap.end, range.end}, chain.subspan(last + 1), true);
  return enclosed ? "(" + text + ")" : text;
}

// `start` is where the whole begins, and `group` where what AGS takes together does.
void report_grouping(Context& context, const syntax::Binary& node, std::uint32_t start,
                     std::uint32_t group) {
  const Range whole{start, node.right->range.end};
  const Report report = context.report(
      Problem::SurprisingPrecedence, node.operator_range, "AGS 3 reads this as {}({})",
      context.excerpt({start, group}), context.excerpt({group, whole.end}));
  if (Chain chain; context.excerpt(whole) != "..." && flatten(node, chain)) {
    report.hint("to work from left to right, write {}", regroup(context, whole, chain, false));
  } else {
    report.hint("to work from left to right, put each step in parentheses");
  }
}

}  // namespace

bool check_grouping(Context& context, const syntax::Binary& node) {
  const syntax::Expression* right = node.right;
  // A minus carries on over the operators after it.
  const auto* negation = right->parenthesized ? nullptr : right->as<syntax::Unary>();
  if (negation != nullptr && negation->op == Operator::Negate) right = negation->operand;

  const syntax::Binary* inner = bare_operation(*right);
  if (inner == nullptr || associates(node.op, inner->op) ||
      level(inner->op, Dialect::Ags4) < level(node.op, Dialect::Ags4) ||
      (is_equality(node.op) && is_comparison(inner->op) && !is_equality(inner->op))) {
    return false;
  }
  // Within one macro's text, all ranges are the same.
  if (node.left->range.end > node.right->range.begin ||
      inner->left->range.end > inner->right->range.begin) {
    context.report(Problem::SurprisingPrecedence, node.operator_range,
                   "AGS 3 applies the '{}' here before the '{}' on its left", spelling(inner->op),
                   spelling(node.op));
  } else {
    report_grouping(context, node, node.left->range.begin, node.right->range.begin);
  }
  return true;
}

void check_grouping(Context& context, const syntax::Unary& negation, Range range) {
  const syntax::Binary* inner = bare_operation(*negation.operand);
  if (inner == nullptr || (inner->op != Operator::Add && inner->op != Operator::Subtract)) return;
  report_grouping(context, *inner, range.begin, negation.operand->range.begin);
}

const syntax::Conditional* chained_before(const syntax::Conditional& node) {
  return node.condition->parenthesized ? nullptr : node.condition->as<syntax::Conditional>();
}

void check_grouping(Context& context, const syntax::Conditional& node) {
  std::vector<std::uint32_t> starts;  // Of the conditions after the first.
  bool has_middle = node.if_true != nullptr;
  for (const auto* link = chained_before(node); link != nullptr; link = chained_before(*link)) {
    starts.push_back(link->if_false->range.begin);
    has_middle = has_middle || link->if_true != nullptr;
  }
  // `a ?: b ?: c` means the same either way.
  if (starts.empty() || !has_middle) return;
  std::ranges::reverse(starts);

  const std::uint32_t end = node.if_false->range.end;
  const Report report = context.report(Problem::ChainedConditional, Range{starts.front(), end},
                                       "AGS takes all of '{}' as the condition of the last '?'",
                                       context.excerpt(node.condition->range));
  std::string nested;
  std::uint32_t from = node.condition->range.begin;
  for (const std::uint32_t start : starts) {
    if (start <= from) return;  // A macro hides where the parenthesis goes.
    nested.append(context.excerpt({from, start})).push_back('(');
    from = start;
  }
  nested.append(context.excerpt({from, end})).append(starts.size(), ')');
  report.hint("to test one condition after another, write {}", nested);
}

}  // namespace ccs::compiler
