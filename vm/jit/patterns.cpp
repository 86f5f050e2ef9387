#include "vm/jit/patterns.h"

#include <algorithm>

namespace ccs::jit {
namespace {

// Only a real call can have a frame map.
bool is_substring(const ir::Node& node, const Environment& env) {
  return node.op == ir::Op::CallNative && node.immediates[2] != 0 &&
         env.natives[node.immediates[0]].intrinsic == Intrinsic::Substring &&
         !env.may_yield_in(node.immediates[0]);
}

bool only_compares(const ir::Graph& graph, const ir::Node& user, const Environment& env) {
  if (user.op == ir::Op::SameText) {
    return !is_substring(graph[user.operands[0]], env) ||
           !is_substring(graph[user.operands[1]], env);
  }
  return user.op == ir::Op::NonNullString || user.op == ir::Op::NonNull ||
         (user.op == ir::Op::KeepAlive && user.immediates[0] == 0);
}

struct LoopSurvey {
  const ir::Graph& graph;
  const ir::Loops& loops;
  const ir::Loop& loop;

  bool is_invariant(ir::ValueId value) const { return !loops.contains(loop, graph[value].block); }

  bool does_little() const {
    constexpr std::size_t kMostNodes = 40;
    const auto takes_long = [&](ir::ValueId value) {
      const ir::Op op = graph[value].op;
      return ir::kind_of(op) == ir::OpKind::Calls || op == ir::Op::Clear ||
             op == ir::Op::SameText || op == ir::Op::CharAt;
    };
    std::size_t nodes = 0;
    return std::ranges::all_of(loops.blocks_of(loop), [&](ir::BlockId block) {
      nodes += graph[block].nodes.size();
      return nodes <= kMostNodes && &loops.around(block) == &loop &&
             std::ranges::none_of(graph[block].nodes, takes_long);
    });
  }

  // Whether it is the counter, plus something that stays the same.
  bool follows(ir::ValueId value, ir::ValueId counter) const {
    const ir::Node& sum = graph[value];
    if (sum.op != ir::Op::Add) return value == counter;
    return (sum.operands[0] == counter && is_invariant(sum.operands[1])) ||
           (sum.operands[1] == counter && is_invariant(sum.operands[0]));
  }

  bool moves_in_each_round(ir::ValueId next, ir::ValueId counter,
                           const ir::OperandRanges& ranges) const {
    if (next == counter || !follows(next, counter)) return false;
    const ir::Range step = ranges[next][graph[next].operands[0] == counter ? 1 : 0];
    return step.low > 0 || step.high < 0;
  }

  // A dynamic array can be as large as the memory, which a time limit could not wait for.
  bool bounds(const ir::Node& check, ir::ValueId counter, const Environment& env) const {
    constexpr Word kMostElements = 1 << 20;
    if (check.op == ir::Op::Index) {
      return check.immediates[0] <= kMostElements && follows(check.operands[0], counter);
    }
    return check.op == ir::Op::Element && env.time_limit.count() == 0 &&
           is_invariant(check.operands[0]) && follows(check.operands[1], counter);
  }
};

}  // namespace

std::unordered_set<ir::ValueId> find_slices(const ir::Graph& graph, const Environment& env) {
  std::unordered_set<ir::ValueId> slices;
  for (const ir::BlockId block : graph.order) {
    for (const ir::ValueId value : graph[block].nodes) {
      const ir::Node& node = graph[value];
      if (!slices.empty() && !only_compares(graph, node, env)) {
        for (const ir::ValueId operand : node.operands) slices.erase(operand);
      }
      if (is_substring(node, env)) slices.insert(value);
    }
  }
  return slices;
}

IdVector<ir::LoopId, bool> find_short_loops(const ir::Graph& graph, const ir::Loops& loops,
                                            const ir::Dominators& dominators,
                                            const ir::OperandRanges& ranges,
                                            const Environment& env) {
  IdVector<ir::LoopId, bool> is_short(loops.size());
  for (const ir::Loop& loop : loops) {
    const LoopSurvey survey{graph, loops, loop};
    const ir::Block& header = graph[loop.header];
    if (loop.depth == 0 || header.predecessors.size() != 2 || !survey.does_little()) continue;
    const ir::BlockId end = header.predecessors.back();
    for (std::size_t i = 0; i < header.parameters.size(); ++i) {
      const ir::ValueId counter = header.parameters[i];
      const auto bounds_it = [&](ir::BlockId block) {
        return dominators.dominates(block, end) &&
               std::ranges::any_of(graph[block].nodes, [&](ir::ValueId value) {
                 return survey.bounds(graph[value], counter, env);
               });
      };
      if (survey.moves_in_each_round(graph.end_of(end).operands[i], counter, ranges) &&
          std::ranges::any_of(loops.blocks_of(loop), bounds_it)) {
        is_short[loops.innermost(loop.header)] = true;
      }
    }
  }
  return is_short;
}

}  // namespace ccs::jit
