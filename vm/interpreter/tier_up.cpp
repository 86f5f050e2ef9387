// Where the interpreter counts how hot a function is, and when it offers a call to native code.
#include <algorithm>

#include "vm/interpreter/interpreter.h"
#include "vm/ir/dominators.h"
#include "vm/ir/loops.h"

namespace ccs::interpreter {
namespace {

using ir::BlockId;

// Changing tiers takes as long as this many operations, and a wait in native code as long as that
// many more than one here.
constexpr std::size_t kFewestOperations = 24;
constexpr std::size_t kFewestBetweenWaits = 96;

bool is_wait(const ir::Node& node, const Environment& env) {
  if (node.op != ir::Op::CallNative || node.immediates[0] == Environment::kCheckSlice) return false;
  const Native& native = env.natives[node.immediates[0]];
  return native.yields && native.intrinsic != Intrinsic::CallDelegate;
}

struct LoopSize {
  std::size_t operations = 0;  // Without those of the loops in it.
  bool always_waits = false;
};

IdVector<ir::LoopId, LoopSize> measure_loops(ir::Graph& graph, const ir::Loops& loops,
                                             const BlockCode& code, const Environment& env) {
  IdVector<ir::LoopId, LoopSize> sizes(loops.size());
  std::optional<ir::Dominators> dominators;
  for (const BlockId block : graph.order) {
    LoopSize& size = sizes[loops.innermost(block)];
    size.operations += code[block].size();
    const ir::Loop& loop = loops.around(block);
    const auto waits = [&](ir::ValueId value) { return is_wait(graph[value], env); };
    if (loop.depth == 0 || std::ranges::none_of(graph[block].nodes, waits)) continue;
    if (!dominators) dominators.emplace(graph);
    if (dominators->dominates(block, graph[loop.header].predecessors.back())) {
      size.always_waits = true;
    }
  }
  return sizes;
}

// Compiling takes the time of the whole function, which a small part of it is slower to repay.
std::uint32_t passes_for(std::uint32_t threshold, std::size_t part, std::size_t whole) {
  constexpr std::uint64_t kSteps = 16;
  const std::uint64_t more = std::min(kSteps * (whole - part) / part, kSteps * (kSteps - 1));
  return static_cast<std::uint32_t>(
      std::min<std::uint64_t>(threshold + threshold / kSteps * more, UINT32_MAX));
}

}  // namespace

std::vector<WarmSpot> add_warm_spots(ir::Graph& graph, BlockCode& code,
                                     const Environment& environment, std::uint32_t threshold) {
  const ir::Loops loops(graph);
  const IdVector<ir::LoopId, LoopSize> sizes = measure_loops(graph, loops, code, environment);
  std::size_t operations = 0;
  for (const LoopSize& size : sizes) operations += size.operations;
  const bool is_eager = threshold <= 1;
  const bool repeats = loops.size() > 1 || graph.function().is_recursive;
  if (!is_eager && !repeats && operations < kFewestOperations) return {};

  // A task that has started in native code stays there, and pays for that at each wait.
  const auto mostly_waits = [](const LoopSize& size) {
    return size.always_waits && size.operations < kFewestBetweenWaits;
  };
  const auto outside_loops = sizes.end() - 1;
  if (!is_eager && loops.size() > 1 && outside_loops->operations < kFewestBetweenWaits &&
      std::all_of(sizes.begin(), outside_loops, mostly_waits)) {
    return {};
  }

  std::vector<WarmSpot> spots;
  const std::optional start =
      graph.loop_start ? std::optional(graph.loop_start->position) : std::nullopt;
  for (const BlockId block : graph.order) {
    const LoopSize size = sizes[loops.innermost(block)];
    const bool is_entry = block == BlockId::Entry;
    if (loops.around(block).header != block || (is_entry && start)) continue;
    if (!is_eager && mostly_waits(size)) continue;
    code[block].insert(code[block].begin(), {.shape = Shape{Part::Warm}, .spot = spots.size()});
    spots.push_back({nullptr,
                     {&graph.function(), start, block},
                     is_entry ? threshold : passes_for(threshold, size.operations, operations)});
  }
  return spots;
}

// Says whether the offer was accepted, and sets the spot's countdown for the next.
bool Interpreter::offer(WarmSpot& spot) {
  constexpr std::uint32_t kPassesAfterRefusal = 1000;
  // They take about as long as changing tiers, so a short loop never loses much by that.
  constexpr std::uint32_t kPassesAfterLeaving = 32;
  if (is_delayed(*spot.routine)) return false;
  const OsrEntry& osr_entry = spot.osr_entry;
  const bool is_entry = osr_entry.block == BlockId::Entry;
  if (!is_entry && !osr_entry.loop_start && waits_for_next_call(spot)) return false;

  if (!offer_(osr_entry, processor_.frame)) {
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
  for (WarmSpot& spot : routine.spots) {
    spot.countdown += std::min(*routine.delay, UINT32_MAX - spot.countdown);
  }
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
