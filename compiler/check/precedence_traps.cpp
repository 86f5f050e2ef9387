#include "compiler/check/precedence_traps.h"

namespace ccs::compiler {
namespace {

// The operation that this is, unless parentheses have made its grouping plain.
const syntax::Binary* bare_operation(const syntax::Expression& expression) {
  return expression.parenthesized ? nullptr : expression.as<syntax::Binary>();
}

// Whether `a first (b second c)` is always `(a first b) second c`, but for the rounding of floats.
bool associates(Operator first, Operator second) {
  switch (first) {
    case Operator::Add: return second == Operator::Add || second == Operator::Subtract;
    case Operator::Multiply:
    case Operator::BitAnd:
    case Operator::BitOr:
    case Operator::BitXor:
    case Operator::And:
    case Operator::Or: return second == first;
    default: return false;
  }
}

// `start` is where the whole begins, and `group` where what AGS takes together does.
void report_grouping(Context& context, Range operator_range, std::uint32_t start,
                     std::uint32_t group, const syntax::Binary& inner) {
  const std::uint32_t end = inner.right->range.end;
  const std::uint32_t middle = inner.left->range.end;
  context
      .report(Problem::SurprisingPrecedence, operator_range, "AGS 3 reads this as {}({})",
              context.excerpt({start, group}), context.excerpt({group, end}))
      .hint("to work from left to right, write ({}){}", context.excerpt({start, middle}),
            context.excerpt({middle, end}));
}

}  // namespace

void check_grouping(Context& context, const syntax::Binary& node) {
  const syntax::Expression* right = node.right;
  // A minus carries on over the operators after it.
  const auto* negation = right->parenthesized ? nullptr : right->as<syntax::Unary>();
  if (negation != nullptr && negation->op == Operator::Negate) right = negation->operand;

  const syntax::Binary* inner = bare_operation(*right);
  if (inner == nullptr || associates(node.op, inner->op) ||
      level(inner->op, Dialect::Ags4) < level(node.op, Dialect::Ags4) ||
      (is_equality(node.op) && is_comparison(inner->op) && !is_equality(inner->op))) {
    return;
  }
  // Within one macro's text, all ranges are the same.
  if (node.left->range.end > node.right->range.begin ||
      inner->left->range.end > inner->right->range.begin) {
    context.report(Problem::SurprisingPrecedence, node.operator_range,
                   "AGS 3 applies the '{}' here before the '{}' on its left", spelling(inner->op),
                   spelling(node.op));
    return;
  }
  report_grouping(context, node.operator_range, node.left->range.begin, node.right->range.begin,
                  *inner);
}

void check_grouping(Context& context, const syntax::Unary& negation, Range range) {
  const syntax::Binary* inner = bare_operation(*negation.operand);
  if (inner == nullptr || (inner->op != Operator::Add && inner->op != Operator::Subtract)) return;
  report_grouping(context, inner->operator_range, range.begin, negation.operand->range.begin,
                  *inner);
}

void check_grouping(Context& context, const syntax::Conditional& node) {
  const auto* inner = node.condition->as<syntax::Conditional>();
  if (inner == nullptr || node.condition->parenthesized) return;
  // `a ?: b ?: c` means the same either way.
  if (inner->if_true == nullptr && node.if_true == nullptr) return;
  const Range second{inner->if_false->range.begin, node.if_false->range.end};
  context
      .report(Problem::ChainedConditional, second,
              "AGS takes all of '{}' as the condition of the last '?'",
              context.excerpt(node.condition->range))
      .hint("to test one condition after another, write ({})", context.excerpt(second));
}

}  // namespace ccs::compiler
