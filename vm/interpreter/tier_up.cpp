// Where the interpreter counts how hot a function is, and when it offers a call to native code.
#include <algorithm>

#include "vm/interpreter/interpreter.h"
#include "vm/ir/dominators.h"
#include "vm/ir/loops.h"

namespace ccs::interpreter {
namespace {

using ir::BlockId;

std::vector<OsrEntry> entry_and_loops(const ir::Graph& graph, const ir::Loops& loops,
                                      const BlockCode& code, bool is_eager) {
  constexpr std::size_t kFewestOperations = 24;
  std::vector<OsrEntry> osr_entries;
  std::size_t operations = 0;
  for (const BlockId block : graph.order) {
    operations += code[block].size();
    if (loops.around(block).header == block) osr_entries.push_back({&graph.function(), block});
  }
  const bool repeats = osr_entries.size() > 1 || graph.function().is_recursive;
  if (!is_eager && !repeats && operations < kFewestOperations) osr_entries.clear();
  return osr_entries;
}

bool may_yield(const ir::Node& node, const Environment& env) {
  const Word callee = node.immediates[0];
  return node.op == ir::Op::Call ? env.program.function(FunctionId{callee}).may_yield
                                 : node.op == ir::Op::CallNative && env.natives[callee].yields;
}

// A loop that may yield in every round is left out.
std::vector<OsrEntry> loops_and_exits(ir::Graph& graph, const ir::Loops& loops,
                                      const Environment& env) {
  const ir::Dominators dominators(graph);
  std::vector<BlockId> exits;
  IdVector<ir::LoopId, bool> always_yields(loops.size());
  for (const BlockId block : graph.order) {
    const auto yields = [&](ir::ValueId value) { return may_yield(graph[value], env); };
    if (block == BlockId::Entry) continue;
    if (graph.end_of(block).op != ir::Op::Return &&
        std::ranges::none_of(graph[block].nodes, yields)) {
      continue;
    }
    exits.push_back(block);
    const ir::Loop& loop = loops.around(block);
    if (loop.depth != 0 && dominators.dominates(block, graph[loop.header].predecessors.back())) {
      always_yields[loops.innermost(block)] = true;
    }
  }

  std::vector<OsrEntry> osr_entries;
  for (const ir::Loop& loop : loops) {
    if (loop.depth == 0 || always_yields[loops.innermost(loop.header)]) continue;
    osr_entries.push_back({&graph.function(), loop.header});
  }
  const std::size_t loop_count = osr_entries.size();
  if (loop_count == 0) return {};
  graph.spend_work(loop_count * exits.size());
  for (const BlockId block : exits) osr_entries.push_back({&graph.function(), block});
  for (OsrEntry& loop : std::span(osr_entries).first(loop_count)) {
    for (const OsrEntry& exit : std::span(osr_entries).subspan(loop_count))
      loop.exits.push_back(&exit);
  }
  return osr_entries;
}

}  // namespace

std::vector<OsrEntry> add_warm_spots(ir::Graph& graph, BlockCode& code,
                                     const Environment& environment, bool is_eager) {
  const ir::Loops loops(graph);
  std::vector<OsrEntry> osr_entries = graph.function().may_yield
                                          ? loops_and_exits(graph, loops, environment)
                                          : entry_and_loops(graph, loops, code, is_eager);
  for (std::size_t i = 0; i < osr_entries.size(); ++i) {
    std::vector<Operation>& start = code[osr_entries[i].block];
    start.insert(start.begin(), {.shape = Shape{Part::Warm}, .osr_entry = i});
  }
  return osr_entries;
}

// Says whether the offer was accepted, and sets the spot's countdown for the next.
bool Interpreter::offer(WarmSpot& spot) {
  constexpr std::uint32_t kPassesAfterRefusal = 1000;
  // They take about as long as changing tiers, so a short loop never loses much by that.
  constexpr std::uint32_t kPassesAfterLeaving = 32;
  if (is_delayed(*spot.routine)) return false;
  const OsrEntry& osr_entry = spot.osr_entry;
  const bool is_entry = osr_entry.block == BlockId::Entry;
  if (!is_entry && !osr_entry.function->may_yield && waits_for_next_call(spot)) return false;

  const bool is_exit = osr_entry.function->may_yield && osr_entry.exits.empty();
  if (is_exit || !offer_(osr_entry, processor_.frame)) {
    spot.countdown = kPassesAfterRefusal;
    return false;
  }
  if (is_entry) {
    spot.routine->is_jitted = true;
  } else {
    spot.countdown = std::min(*routines_.hot_threshold, kPassesAfterLeaving);
  }
  return true;
}

bool Interpreter::is_delayed(Routine& routine) {
  if (routine.delay) return false;
  routine.delay = stagger_.next_delay(*routines_.hot_threshold);
  for (WarmSpot& spot : routine.spots) spot.countdown += *routine.delay;
  return routine.delay != 0U;
}

// A hot loop makes its function hot. If that is being called again and again, the loop need not be
// compiled apart from it, unless it turns out to be long.
bool Interpreter::waits_for_next_call(WarmSpot& loop) const {
  constexpr std::uint32_t kPatience = 8;
  const std::uint32_t threshold = *routines_.hot_threshold;
  const std::uint32_t calls = threshold + loop.routine->delay.value_or(0) -
                              std::exchange(loop.routine->spots.front().countdown, 0);
  if (calls <= 1 || std::exchange(loop.was_put_off, true)) return false;
  loop.countdown = std::min(threshold, UINT32_MAX / kPatience) * kPatience;
  return true;
}

}  // namespace ccs::interpreter
