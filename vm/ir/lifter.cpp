#include "vm/ir/lifter.h"

#include <algorithm>
#include <array>
#include <utility>

#include "vm/ir/body_lifter.h"

namespace ccs::ir {
namespace {

constexpr std::uint32_t kMostInlinedInAll = 6000;  // In words of bytecode.

constexpr std::size_t kWorkPerWord = 100;
constexpr std::size_t kWorkPerFunction = 100'000;

}  // namespace

BodyLifter::BodyLifter(Lifting& lifting, const Function& function, FrameModel frame, ValueId self,
                       const BodyLifter* caller, bool is_far)
    : lifting_(lifting),
      graph_(lifting.graph),
      builder_(lifting.builder),
      function_(function),
      caller_(caller),
      body_(graph_.bodies.add(
          {&function, caller != nullptr ? std::optional(caller->site_) : std::nullopt})),
      base_(frame.top()),
      counts_loops_(lifting.env.limits_loops() && !function.ignores_loop_limit &&
                    (is_far || caller->counts_loops_)),
      flow_(find_flow_blocks(function, {caller == nullptr ? lifting.loop_start : std::nullopt,
                                        lifting.env.line_counts != nullptr})),
      arrivals_(flow_.size()),
      loop_starts_(flow_.size(), BlockId::None),
      state_{std::move(frame)} {
  graph_.allow_work(kWorkPerWord * (function.end - function.entry));
  graph_.stack_size = std::max(graph_.stack_size, to_word(base_) + function.frame_size);
  state_.registers.fill(constant(0));
  reg(Register::OP) = self;
}

std::vector<Path> BodyLifter::run() {
  site_ = {body_, function_.entry};
  const Environment& env = lifting_.env;
  builder_.set_site(site_);
  if (env.line_counts != nullptr) count(env.line_counts->of_calls(function_));
  if (env.is_debugged) state_.frame.store_in_place_of_last(reg(Register::OP));
  if (function_.is_recursive) count_step(function_.entry);
  arrive_at(0);
  for (index_ = 0; index_ < flow_.size(); ++index_) {
    if (arrivals_[index_].empty()) continue;
    const bool starts_loop = flow_[index_].starts_loop;
    const bool is_start = caller_ == nullptr && flow_[index_].begin == lifting_.loop_start;
    state_ = join(arrivals_[index_], starts_loop || is_start);
    arrivals_[index_].clear();
    if (is_start) note_loop_start();
    if (starts_loop) {
      loop_starts_[index_] = builder_.block();
      arrivals_[index_].push_back({builder_.block(), state_});
    }
    lift_block(flow_[index_]);
  }
  return std::move(returns_);
}

void BodyLifter::note_loop_start() {
  if (!state_.far_stack.empty() || state_.next_arguments || state_.next_has_object) {
    throw Untranslatable{"a loop begins within a call"};
  }
  FrameMap map;
  ValueList values;
  state_.frame.describe(state_.frame.top(), map, values);
  graph_.loop_start = {flow_[index_].begin, state_.frame.top(), std::move(map.pieces)};
  lifting_.start = builder_.block();
}

void BodyLifter::lift_block(const FlowBlock& block) {
  for (next_ = block.begin; next_ != block.end;) {
    const Instruction instruction = function_.at(next_);
    site_ = {body_, next_};
    builder_.set_site(site_);
    next_ = instruction.end();
    const Opcode opcode = instruction.opcode();
    if (opcode == Opcode::Ret) return leave(reg(Register::AX));
    if (instruction.is_jump()) return lift_jump(instruction, block.successors);
    if (opcode != Opcode::Call && opcode != Opcode::CallAs) {
      lift_instruction(instruction);
    } else if (!lift_call(instruction)) {
      return;
    }
  }
  arrive_at(block.successors[0]);
}

void BodyLifter::lift_jump(Instruction jump, std::span<const std::uint32_t> successors) {
  if (jump.opcode() == Opcode::Jmp) {
    if (counts_loops_ && jump.jump_target() <= jump.position()) builder_.emit(Op::CountLoop, {});
    return arrive_at(successors[0]);
  }
  const ValueId condition = reg(Register::AX);
  const std::size_t if_zero = jump.opcode() == Opcode::Jz ? 1 : 0;
  if (const std::optional<bool> truth = builder_.truth_of(condition)) {
    return arrive_at(successors[*truth ? 1 - if_zero : if_zero]);
  }
  const std::array edges = {graph_.blocks.add({}), graph_.blocks.add({})};
  builder_.branch(condition, edges[1 - if_zero], edges[if_zero]);
  for (std::size_t i = 0; i < edges.size(); ++i) {
    builder_.move_to(edges[i]);
    reg(Register::AX) = i == if_zero ? constant(0) : condition;
    arrive_at(successors[i]);
  }
}

void BodyLifter::arrive_at(std::uint32_t target) {
  graph_.spend_work(state_.frame.size() + state_.far_stack.size());
  if (flow_[target].begin == function_.end) return leave(constant(0));
  if (loop_starts_[target] == BlockId::None) {
    if (target < index_) throw Untranslatable{"a loop has two entries"};
    return arrivals_[target].push_back({builder_.block(), state_});
  }
  count_step(flow_[target].begin);
  arrivals_[target].front().state.frame.join(state_.frame);
  ValueList arguments;
  for (const ValueId* value : state_.values()) arguments.push_back(*value);
  builder_.jump(loop_starts_[target], std::move(arguments));
}

void BodyLifter::leave(ValueId result) {
  graph_.spend_work(state_.frame.size());
  LiftedState state{state_.frame};
  state.frame.shrink_to(base_);
  state.registers.fill(constant(0));
  state.registers[number_of(Register::AX)] = result;
  returns_.push_back({builder_.block(), std::move(state)});
}

// Goes on where the paths meet. What a loop will change is not known yet, so at its start every
// value gets a parameter, and those that turn out needless are removed later.
LiftedState BodyLifter::join(std::vector<Path>& paths, bool needs_all_parameters) {
  if (paths.size() == 1 && !needs_all_parameters) {
    if (builder_.block() != paths[0].block) builder_.move_to(paths[0].block);
    return std::move(paths[0].state);
  }
  LiftedState joined = paths[0].state;
  std::vector<ValuePlaces> incoming;
  incoming.reserve(paths.size());
  for (Path& path : paths) {
    joined.frame.join(path.state.frame);
    incoming.push_back(path.state.values());
  }

  const BlockId block = graph_.blocks.add({});
  const ValuePlaces values = joined.values();
  std::vector<ValueList> arguments(paths.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto agrees = [&](const auto& of_path) { return *of_path[i] == *values[i]; };
    if (!needs_all_parameters && std::ranges::all_of(incoming, agrees)) continue;
    *values[i] = graph_.add_parameter(block);
    for (std::size_t p = 0; p < paths.size(); ++p) arguments[p].push_back(*incoming[p][i]);
  }
  for (std::size_t p = 0; p < paths.size(); ++p) {
    builder_.move_to(paths[p].block);
    builder_.jump(block, std::move(arguments[p]));
  }
  builder_.move_to(block);
  return joined;
}

Lifted lift(const Function& function, const Environment& environment, Cells& cells,
            Inlining inlining, std::optional<std::uint32_t> loop_start) {
  if (function.parameter_count >= kMostArguments)
    throw Untranslatable{"it has too many parameters"};
  Graph graph;
  graph.allow_work(kWorkPerFunction);
  graph.nodes.reserve(std::min(function.end - function.entry, kMostInlinedInAll));
  graph.blocks.add({});
  Builder builder(graph);
  const ValueId self = graph.add_parameter(BlockId::Entry);
  for (std::uint32_t i = 0; i < function.parameter_count; ++i) graph.add_parameter(BlockId::Entry);

  FrameModel frame(graph, builder, cells, -as_int(kWordSize * (function.parameter_count + 1)));
  for (std::uint32_t i = function.parameter_count; i > 0; --i) {
    frame.push(graph[BlockId::Entry].parameters[i], cells.made_at(function.id, ~i));
  }
  frame.push(graph.constant(0), cells.made_at(function.id, ~0U));  // For the return address.

  Lifting lifting{
      environment, cells, graph, builder, inlining == Inlining::On ? kMostInlinedInAll : 0,
      loop_start};
  for (const Path& path :
       BodyLifter(lifting, function, std::move(frame), self, nullptr, true).run()) {
    builder.move_to(path.block);
    builder.emit(Op::Return, {path.state.registers[number_of(Register::AX)]});
  }
  if (loop_start && lifting.start == BlockId::None) throw Untranslatable{"it has no such loop"};
  return {std::move(graph), lifting.start};
}

}  // namespace ccs::ir
