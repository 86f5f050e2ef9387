#include "vm/jit/liveness.h"

#include <algorithm>

#include "vm/ir/dominators.h"
#include "vm/ir/live_in.h"

namespace ccs::jit {
namespace {

using ir::BlockId;

constexpr std::uint32_t kNever = ~0U;

// A loop is taken to run eight times.
std::uint64_t weight_at(std::uint32_t depth) {
  return std::uint64_t{1} << 3 * std::min(depth, 10U);
}

}  // namespace

Liveness::Liveness(Lowered& function)
    : loops_(function.loops),
      homes_(function.types.size()),
      uses_(function.types.size(), {Use{kNever, 0}}),
      is_used_(function.types.size()),
      live_in_block_(function.types.size(), BlockId::None),
      loop_facts_(loops_.size()) {
  list_uses(function);
  for (const BlockId block : loops_.order()) mark_last_uses(function, block);
  gather_loop_facts(function);
}

void Liveness::list_uses(Lowered& function) {
  std::vector<ir::DistantUse<TempId>> distant_uses;
  std::uint32_t position = 0;
  for (const BlockId block : loops_.order()) {
    starts_.push_back(position);
    for (const TempId parameter : function.blocks[block].parameters) homes_[parameter] = block;
    for (const Step& step : function.blocks[block].steps) {
      for (const Input& input : step.instruction.inputs) {
        const TempId temp = input.temp;
        if (temp == TempId::None) continue;
        is_used_[temp] = true;
        if (homes_[temp] != block) distant_uses.push_back({temp, homes_[temp], block});
        if (input.need != Input::Need::Kept) note_use(temp, block, position);
      }
      if (step.instruction.result != TempId::None) homes_[step.instruction.result] = block;
      ++position;
    }
  }
  starts_.push_back(position);
  live_in_ = ir::find_live_in(function.graph, std::move(distant_uses));
}

void Liveness::note_use(TempId temp, BlockId block, std::uint32_t position) {
  std::vector<Use>& uses = uses_[temp];
  uses.back().position = position;
  uses.push_back({kNever, uses.back().weight_before + weight_at(loops_.around(block).depth)});
}

// Goes backwards from what the successors need, and counts on the way how much is live.
void Liveness::mark_last_uses(Lowered& function, BlockId block) {
  std::array<int, 2> live{};
  const auto make_live = [&](TempId temp) {
    const bool was_dead = std::exchange(live_in_block_[temp], block) != block;
    if (was_dead) ++live[bank_of(function.types[temp])];
    return was_dead;
  };
  for (const BlockId next : function.graph[block].successors) {
    function.graph.spend_work(live_in_[next].size());
    for (const TempId temp : live_in_[next]) make_live(temp);
  }
  std::array<int, 2>& most = loop_facts_[loops_.innermost(block)].pressure;
  std::vector<Step>& steps = function.blocks[block].steps;
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    Instruction& instruction = step->instruction;
    if (instruction.result != TempId::None) {
      instruction.is_result_used = !make_live(instruction.result);
      --live[bank_of(function.types[instruction.result])];
    }
    for (Input& input : instruction.inputs) {
      if (input.temp != TempId::None) input.is_last = make_live(input.temp);
    }
    most = {std::max(most[0], live[0] + info(instruction.code).spares), std::max(most[1], live[1])};
  }
}

void Liveness::gather_loop_facts(Lowered& function) {
  const ir::Dominators dominators(function.graph);
  for (const BlockId block : loops_.order()) {
    const ir::Loop& loop = loops_.around(block);
    const auto calls = [](const Step& s) {
      return info(s.instruction.code).kind == CodeKind::Calls;
    };
    if (loop.depth == 0 || std::ranges::none_of(function.blocks[block].steps, calls)) continue;
    LoopFacts& facts = loop_facts_[loops_.innermost(block)];
    facts.has_calls = true;
    facts.always_calls =
        facts.always_calls ||
        dominators.dominates(block, function.graph[loop.header].predecessors.back());
  }
  for (ir::LoopId id{}; loops_[id].depth != 0; id = ir::LoopId{number_of(id) + 1}) {
    const LoopFacts& inner = loop_facts_[id];
    LoopFacts& outer = loop_facts_[loops_[id].parent];
    outer.has_calls = outer.has_calls || inner.has_calls;
    outer.always_calls = outer.always_calls || inner.always_calls;
    outer.pressure = {std::max(outer.pressure[0], inner.pressure[0]),
                      std::max(outer.pressure[1], inner.pressure[1])};
  }
}

const Liveness::Use& Liveness::first_use_from(TempId temp, std::uint32_t position) const {
  return *std::ranges::lower_bound(uses_[temp], position, {}, &Use::position);
}

std::uint64_t Liveness::distance_to_use(TempId temp, BlockId block, std::uint32_t position) const {
  const std::uint32_t next = first_use_from(temp, position).position;
  std::uint64_t exits = 0;
  for (const ir::Loop* loop = &loops_.around(block); loop->depth != 0;
       loop = &loops_[loop->parent], exits += starts_.back()) {
    const std::uint32_t begin = starts_[loop->begin];
    const std::uint32_t end = starts_[loop->end];
    if (next < end) break;
    const std::uint32_t again = first_use_from(temp, begin).position;
    if (again < end && !loops_.contains(*loop, homes_[temp])) {
      return exits + (end - position) + (again - begin);
    }
  }
  return exits + (next - position);
}

std::uint64_t Liveness::weight_in(const ir::Loop& loop, TempId temp) const {
  return first_use_from(temp, starts_[loop.end]).weight_before -
         first_use_from(temp, starts_[loop.begin]).weight_before;
}

}  // namespace ccs::jit
