// Walks down the tree of dominators, and takes back what it has learnt when it leaves a branch.
#include "vm/ir/ranges.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "vm/ir/dominators.h"

namespace ccs::ir {
namespace {

// A result that may have wrapped can be anything.
Range wrapped(std::int64_t low, std::int64_t high) {
  return low >= Range::kLeast && high <= Range::kGreatest ? Range{low, high} : Range{};
}

Range either(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

Range product(Range a, Range b) {
  const auto [low, high] =
      std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return wrapped(low, high);
}

Range remainder(Range a, std::int64_t greatest_divisor) {
  return {a.low < 0 ? 1 - greatest_divisor : 0, greatest_divisor - 1};
}

Range bitwise(Op op, Range a, Range b) {
  if (op == Op::And && (a.low >= 0 || b.low >= 0)) {
    return {0, a.low < 0 ? b.high : b.low < 0 ? a.high : std::min(a.high, b.high)};
  }
  if (a.low < 0 || b.low < 0) return {};
  return {0, std::int64_t{std::bit_ceil(static_cast<Word>(std::max(a.high, b.high)) + 1)} - 1};
}

Range result_of(const Node& node, Range a, Range b) {
  const bool is_known_shift = b.low == b.high && b.is_index_below(31);
  const auto divided = [&](std::int64_t end) -> std::int64_t {
    const Immediates& by = node.immediates;
    return as_int(compute(Op::DivBy, static_cast<Word>(end), 0, by[0], by[1], 0));
  };
  switch (node.op) {
    case Op::Add: return wrapped(a.low + b.low, a.high + b.high);
    case Op::Sub: return wrapped(a.low - b.high, a.high - b.low);
    case Op::Mul: return product(a, b);
    case Op::Div: return a.low >= 0 && b.low >= 0 ? Range{0, a.high} : Range{};
    case Op::Mod: return remainder(a, std::max({-b.low, b.high, std::int64_t{1}}));
    case Op::DivBy: return {divided(a.low), divided(a.high)};
    case Op::ModBy: return remainder(a, node.immediates[2]);
    case Op::And:
    case Op::Or:
    case Op::Xor: return bitwise(node.op, a, b);
    case Op::Shl: return is_known_shift ? product(a, {1 << b.low, 1 << b.low}) : Range{};
    case Op::Shr:
      return is_known_shift ? Range{a.low >> b.low, a.high >> b.low} : either(a, {0, 0});
    case Op::Load8: return {0, std::numeric_limits<std::uint8_t>::max()};
    case Op::Load16:
    case Op::ToShort:
      return {std::numeric_limits<std::int16_t>::min(), std::numeric_limits<std::int16_t>::max()};
    default: return is_int_comparison(node.op) || node.op == Op::Both ? Range{0, 1} : Range{};
  }
}

// What is known to be true on one side of a Branch.
struct Test {
  Op op;
  ValueId a;
  ValueId b;
};

class RangeFinder {
 public:
  RangeFinder(Graph& graph, const Loops& loops)
      : graph_(graph),
        loops_(loops),
        dominators_(graph),
        ranges_(graph.nodes.size()),
        passed_(graph.nodes.size()),
        operands_(graph.nodes.size()) {}

  OperandRanges run() && {
    for (const BlockId block : dominators_.preorder()) {
      for (; !learnt_.empty() && !dominators_.dominates(learnt_.back().block, block);
           learnt_.pop_back()) {
        ranges_[learnt_.back().value] = learnt_.back().before;
      }
      block_ = block;
      enter();
      for (const ValueId value : graph_[block].nodes) visit(value);
    }
    return std::move(operands_);
  }

 private:
  struct Learnt {
    BlockId block;
    ValueId value;
    Range before;
  };

  Range range_of(ValueId value) const {
    const std::optional<Word> constant = graph_.as_constant(value);
    return constant ? Range{as_int(*constant), as_int(*constant)} : ranges_[value];
  }

  // If nothing is left, the block cannot be reached, and the wider range does no harm.
  void narrow(ValueId value, std::int64_t low, std::int64_t high) {
    const Range before = range_of(value);
    const Range after{std::max(low, before.low), std::min(high, before.high)};
    if (after.low > after.high) return;
    learnt_.push_back({block_, value, before});
    ranges_[value] = after;
  }

  std::optional<Test> test_between(BlockId from, BlockId to) const {
    const Node& end = graph_.end_of(from);
    if (end.op != Op::Branch || !is_int_comparison(graph_[end.operands[0]].op)) return std::nullopt;
    const Node& comparison = graph_[end.operands[0]];
    return Test{graph_[from].successors[0] == to ? comparison.op : opposite_of(comparison.op),
                comparison.operands[0], comparison.operands[1]};
  }

  void assume(Test test) {
    const Range b = range_of(test.b);
    switch (test.op) {
      case Op::Eq: return narrow(test.a, b.low, b.high);
      case Op::Lt: return narrow(test.a, Range::kLeast, b.high - 1);
      case Op::Le: return narrow(test.a, Range::kLeast, b.high);
      case Op::Gt: return narrow(test.a, b.low + 1, Range::kGreatest);
      case Op::Ge: return narrow(test.a, b.low, Range::kGreatest);
      default: return;
    }
  }

  // The preorder has passed all the block's predecessors, but for those that close its loop.
  void enter() {
    const Block& block = graph_[block_];
    if (block_ == BlockId::Entry) return;
    if (const std::optional<Test> test = test_between(block.predecessors[0], block_)) {
      assume(*test);
      assume({*mirror_of(test->op), test->b, test->a});
    }
    for (std::size_t i = 0; i < block.parameters.size(); ++i) {
      const ValueId parameter = block.parameters[i];
      ranges_[parameter] = loops_.is_header(block_) ? range_of_counter(i) : *passed_[parameter];
    }
  }

  // A counter never comes back past its start, if the loop's test keeps it from wrapping.
  Range range_of_counter(std::size_t index) const {
    const Block& header = graph_[block_];
    const ValueId counter = header.parameters[index];
    const std::optional<Range> steps = steps_of(index);
    std::optional<Test> test = test_to_stay();
    if (!steps || !test) return {};
    if (test->b == counter) test = {*mirror_of(test->op), test->b, test->a};
    if (test->a != counter) return {};

    const Range start = *passed_[counter];
    const Range limit =
        loops_.contains(loops_.around(block_), graph_[test->b].block) ? Range{} : range_of(test->b);
    const std::int64_t margin = test->op == Op::Lt || test->op == Op::Gt ? 1 : 0;
    if (steps->low >= 0 && (test->op == Op::Lt || test->op == Op::Le)) {
      return wrapped(start.low, std::max(start.high, limit.high - margin + steps->high));
    }
    if (steps->high <= 0 && (test->op == Op::Gt || test->op == Op::Ge)) {
      return wrapped(std::min(start.low, limit.low + margin + steps->low), start.high);
    }
    return {};
  }

  // What each round adds to a parameter of the header, if that is known before the loop.
  std::optional<Range> steps_of(std::size_t index) const {
    const Loop& loop = loops_.around(block_);
    Range steps{0, 0};
    for (const BlockId from : graph_[block_].predecessors) {
      if (!loops_.contains(loop, from)) continue;
      const Node& next = graph_[graph_.end_of(from).operands[index]];
      if (next.op != Op::Add || next.operands[0] != graph_[block_].parameters[index] ||
          loops_.contains(loop, graph_[next.operands[1]].block)) {
        return std::nullopt;
      }
      steps = either(steps, range_of(next.operands[1]));
    }
    return steps;
  }

  std::optional<Test> test_to_stay() const {
    const Loop& loop = loops_.around(block_);
    const BlockList& next = graph_[block_].successors;
    if (next.size() != 2 || loops_.contains(loop, next[0]) == loops_.contains(loop, next[1])) {
      return std::nullopt;
    }
    return test_between(block_, next[loops_.contains(loop, next[0]) ? 0 : 1]);
  }

  void visit(ValueId value) {
    const Node& node = graph_[value];
    if (node.op == Op::Jump) return pass_arguments(node);
    if (node.operands.empty()) return;
    const Range a = range_of(node.operands[0]);
    const Range b = node.operands.size() > 1 ? range_of(node.operands[1]) : Range{};
    operands_[value] = {a, b};
    ranges_[value] =
        node.op == Op::Select ? either(b, range_of(node.operands[2])) : result_of(node, a, b);
    if (node.op == Op::Index && as_int(node.immediates[0]) > 0) {
      narrow(node.operands[0], 0, node.immediates[0] - 1);
    }
  }

  void pass_arguments(const Node& jump) {
    const ValueList& parameters = graph_[graph_[block_].successors[0]].parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Range argument = range_of(jump.operands[i]);
      std::optional<Range>& passed = passed_[parameters[i]];
      passed = either(argument, passed.value_or(argument));
    }
  }

  const Graph& graph_;
  const Loops& loops_;
  Dominators dominators_;
  BlockId block_ = BlockId::Entry;
  IdVector<ValueId, Range> ranges_;                 // At the current point.
  IdVector<ValueId, std::optional<Range>> passed_;  // To each parameter, so far.
  std::vector<Learnt> learnt_;
  OperandRanges operands_;
};

}  // namespace

OperandRanges find_ranges(Graph& graph, const Loops& loops) {
  return RangeFinder(graph, loops).run();
}

}  // namespace ccs::ir
