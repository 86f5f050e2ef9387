#include "compiler/syntax/old_grouping.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "compiler/base/changes.h"

namespace ccs::compiler {
namespace {

// Groups a chain as TreeBuilder does for AGS 3, and notes the parentheses that AGS 4 needs for it.
class OldGrouping {
 public:
  explicit OldGrouping(bool left_to_right) : left_to_right_(left_to_right) {}

  std::vector<Range> find(std::span<const ChainLink> chain) && {
    for (const ChainLink& link : chain) {
      if (link.operand != nullptr) {
        add_operand(*link.operand);
        continue;
      }
      while (!is_prefix(link.op) && !operators_.empty() &&
             binds_before(operators_.back().op, link.op, Dialect::Ags3, left_to_right_)) {
        apply();
      }
      operators_.push_back(link);
    }
    while (!operators_.empty()) apply();
    return std::move(groups_);
  }

 private:
  struct Term {
    Range range;
    Operator last = Operator::None;  // The last that it applies between two operands.
  };

  void add_operand(const syntax::Expression& operand) {
    terms_.push_back({operand.range});
    if (!operators_.empty() && operators_.back().op == Operator::Negate && is_integer(operand)) {
      terms_.back().range.begin = operators_.back().range.begin;
      operators_.back().only_groups = true;
    }
  }

  void apply() {
    const ChainLink link = operators_.back();
    operators_.pop_back();
    if (link.only_groups) return;
    const Term right = terms_.back();
    const bool needs_group = right.last != Operator::None && !associates(link.op, right.last) &&
                             level(right.last, Dialect::Ags4) >= level(link.op, Dialect::Ags4);
    if (needs_group) groups_.push_back(right.range);
    if (is_prefix(link.op)) {
      terms_.back() = {{link.range.begin, right.range.end},
                       needs_group ? Operator::None : right.last};
    } else {
      terms_.pop_back();
      terms_.back() = {{terms_.back().range.begin, right.range.end}, link.op};
    }
  }

  bool left_to_right_;
  std::vector<ChainLink> operators_;
  std::vector<Term> terms_;
  std::vector<Range> groups_;
};

Range range_of_link(const ChainLink& link) {
  return link.operand != nullptr ? link.operand->range : link.range;
}

// `text` starts at the offset `start`.
std::string with_parentheses(std::string text, std::uint32_t start, std::span<const Range> groups) {
  std::vector<std::pair<std::uint32_t, char>> marks;
  for (const Range group : groups)
    marks.insert(marks.end(), {{group.begin, '('}, {group.end, ')'}});
  std::sort(marks.rbegin(), marks.rend());
  for (const auto& [offset, mark] : marks) text.insert(offset - start, 1, mark);
  return text;
}

}  // namespace

void check_old_grouping(std::span<const ChainLink> chain, Reporter& reporter) {
  const std::vector<Range> groups = OldGrouping(reporter.options().left_to_right).find(chain);
  if (groups.empty()) return;
  const Range whole{range_of_link(chain.front()).begin, range_of_link(chain.back()).end};
  const Report report =
      warn_of_change(reporter, whole, "AGS 4 applies these operators in another order than AGS 3");
  // All the parts of one macro have the same range.
  const auto overlap = [](const ChainLink& a, const ChainLink& b) {
    return range_of_link(a).end > range_of_link(b).begin;
  };
  constexpr std::size_t kLongest = 200;
  const std::string_view text = reporter.source().text(whole);
  if (std::ranges::adjacent_find(chain, overlap) != chain.end()) {
    report.hint("a macro here hides an operator; put its text, and each step, in parentheses");
  } else if (text.size() > kLongest || text.find_first_of("\r\n") != std::string_view::npos) {
    const Range group = std::ranges::min(groups, {}, &Range::begin);
    report.note({&reporter.source(), group}, "AGS 3 takes this as one; put it in parentheses");
  } else {
    report.hint("to keep its meaning, write {}",
                with_parentheses(std::string(text), whole.begin, groups));
  }
}

}  // namespace ccs::compiler
