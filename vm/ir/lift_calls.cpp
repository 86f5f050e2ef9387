// Lifts calls, of which some are inlined, and maps the frames wherever a task may be suspended.
#include <algorithm>
#include <array>
#include <utility>

#include "vm/ir/body_lifter.h"

namespace ccs::ir {
namespace {

// Sizes of functions are in words of bytecode, of which a statement takes some 25.
constexpr std::uint32_t kLargestInlined = 150;
constexpr std::uint32_t kLargestMaker = 300;
constexpr std::uint32_t kLargestInlinedInLoop = 600;
constexpr int kDeepestInlining = 6;

// Once it is inlined, its object may not be needed.
bool makes_object(const Function& function) {
  for (std::uint32_t at = function.entry; at < function.end; at = function.at(at).end()) {
    const Opcode opcode = function.at(at).opcode();
    if (opcode == Opcode::NewUserObject || opcode == Opcode::NewUserObject2) return true;
  }
  return false;
}

}  // namespace

ValueId BodyLifter::new_object(Word type, Word size) {
  return call_native(Environment::kNewObject, {constant(type), constant(size)}, false);
}

ValueId BodyLifter::new_array(Word type, ValueId length, Word element_size) {
  return call_native(Environment::kNewArray, {constant(type), length, constant(element_size)},
                     false);
}

// Last argument first.
ValueList BodyLifter::take_far_arguments() {
  const ValueList& pending = state_.far_stack;
  const std::optional<std::uint32_t> count = std::exchange(state_.next_arguments, std::nullopt);
  return {count ? pending.end() - static_cast<std::ptrdiff_t>(*count) : pending.begin(),
          pending.end()};
}

ValueId BodyLifter::lift_native_call(Instruction call) {
  const bool has_object = std::exchange(state_.next_has_object, false);
  ValueList operands = take_far_arguments();
  if (has_object) operands.push_back(reg(Register::OP));
  std::ranges::reverse(operands);

  const std::optional<ValueId> value =
      lift_intrinsic(lifting_.env.natives[call.callee()].intrinsic, operands, has_object);
  return value ? *value : call_native(call.callee(), std::move(operands), has_object);
}

// The linker has checked the number of arguments, and that a method has its object.
std::optional<ValueId> BodyLifter::lift_intrinsic(Intrinsic intrinsic, const ValueList& operands,
                                                  bool has_object) {
  constexpr std::array kByDirection = {Op::Floor, Op::Round, Op::Ceil};
  constexpr Word kLength = static_cast<Word>(offsetof(ObjectHeader, length) - sizeof(ObjectHeader));
  const std::size_t first = has_object ? 1 : 0;
  switch (intrinsic) {
    case Intrinsic::IntToFloat: return builder_.emit(Op::ToFloat, {operands[first]});
    case Intrinsic::Sqrt: return builder_.emit(Op::Sqrt, {operands[first]});
    case Intrinsic::FloatToInt: {
      const std::optional<Word> direction = graph_.as_constant(operands[first + 1]);
      if (!direction || *direction >= kByDirection.size()) return std::nullopt;
      return builder_.emit(kByDirection[*direction], {operands[first]});
    }
    case Intrinsic::Length: return builder_.emit(Op::Load32, {operands[0]}, {kLength});
    case Intrinsic::CharAt: return builder_.emit(Op::CharAt, {operands[0], operands[1]});
    case Intrinsic::SignedByteAt: {
      const ValueId byte = builder_.emit(Op::CharAt, {operands[0], operands[1]});
      return builder_.emit(Op::Shr, {builder_.emit(Op::Shl, {byte, constant(24)}), constant(24)});
    }
    default: return std::nullopt;
  }
}

ValueId BodyLifter::call_native(std::uint32_t native, ValueList operands, bool has_object) {
  const ValueId result = emit_call(Op::CallNative, native, std::move(operands), has_object);
  sp_at_call_ = state_.frame.top();
  if (lifting_.env.may_yield_in(native)) {
    map_frames(sp_at_call_, body_in_call());
  } else {
    keep_handles_alive();
  }
  return result;
}

ValueId BodyLifter::emit_call(Op op, Word callee, ValueList operands, bool has_object) {
  if (operands.size() > kMostArguments) throw Untranslatable{"a call has too many arguments"};
  graph_.spend_work(state_.frame.size());
  if (lifting_.env.is_debugged) state_.frame.store_copies();
  return builder_.emit(op, std::move(operands),
                       {callee, to_word(state_.frame.top()), to_word(has_object)});
}

void BodyLifter::keep_handles_alive() {
  if (ValueList handles = state_.frame.handles(); !handles.empty()) {
    builder_.emit(Op::KeepAlive, std::move(handles));
  }
}

// Says whether the callee can return.
bool BodyLifter::lift_call(Instruction call) {
  const Environment& env = lifting_.env;
  const Function& callee = env.program.function(FunctionId{call.callee()});
  const bool is_far = call.opcode() == Opcode::CallAs;
  const bool has_object = std::exchange(state_.next_has_object, false);

  const std::int32_t top = sp_at_call_ = state_.frame.top();
  const CellId cell = cell_made_at(call.position());
  if (is_far) {
    for (const ValueId argument : take_far_arguments()) state_.frame.push(argument, cell);
  }
  state_.frame.push(constant(0), cell);  // For the return address.

  const ValueId budget_address = constant(env.loop_budget());
  const std::optional<Word> budget = env.loop_budget_for(callee, is_far);
  const ValueId own_budget = budget ? builder_.emit(Op::Load32, {budget_address}) : ValueId::None;
  if (budget) builder_.emit(Op::Store32, {constant(*budget), budget_address});

  const std::optional<ValueId> result = should_inline(callee)
                                            ? inline_call(callee, has_object, is_far)
                                            : call_function(callee, has_object);
  if (!result) return false;
  builder_.set_site(site_);
  if (budget) {
    // As Environment::restore_loop_budget.
    const ValueId refill_address = constant(env.loop_refill());
    const ValueId refill = builder_.emit(Op::Load32, {refill_address});
    const ValueId refilled =
        builder_.emit(Op::Select, {refill, constant(env.full_loop_budget()), own_budget});
    builder_.emit(Op::Store32,
                  {builder_.emit(Op::Select, {own_budget, refilled, own_budget}), budget_address});
    const ValueId spent = builder_.emit(Op::Ne, {refill, constant(0)});
    builder_.emit(Op::Store32, {builder_.emit(Op::Sub, {refill, spent}), refill_address});
  }
  state_.frame.shrink_to(top);
  reg(Register::AX) = *result;
  return true;
}

std::optional<ValueId> BodyLifter::call_function(const Function& callee, bool has_object) {
  if (callee.parameter_count >= kMostArguments) {
    throw Untranslatable{"a callee has too many parameters"};
  }
  FrameModel& frame = state_.frame;
  ValueList operands;
  if (has_object) operands.push_back(reg(Register::OP));
  for (std::uint32_t i = 0; i < callee.parameter_count; ++i) {
    const std::int32_t offset = as_int(argument_address(to_word(frame.top()), i));
    operands.push_back(frame.read(frame.address_at(offset), Access::Word));
  }
  const ValueId result = emit_call(Op::Call, number_of(callee.id), std::move(operands), has_object);
  if (lifting_.env.may_suspend_in(callee)) {
    map_frames(frame.top() - as_int(kWordSize * (callee.parameter_count + 1)), body_in_call());
  } else {
    keep_handles_alive();
  }
  return result;
}

// A recursive function is inlined into itself once, which halves its calls.
bool BodyLifter::should_inline(const Function& callee) const {
  int depth = 0;
  int copies = 0;
  bool is_hot = callee.recursion_group == function_.recursion_group;
  for (const BodyLifter* body = this; body != nullptr; body = body->caller_) {
    ++depth;
    if (&body->function_ == &callee) ++copies;
    is_hot = is_hot || body->flow_[body->index_].is_in_loop;
  }
  const std::uint32_t size = callee.end - callee.entry;
  const bool fits_stack = to_word(state_.frame.top()) <= lifting_.env.arena.stack_end();
  return depth <= kDeepestInlining && copies <= 1 && fits_stack &&
         size <= std::min(kLargestInlinedInLoop, lifting_.inlining_left) &&
         (size <= kLargestInlined || is_hot || (size <= kLargestMaker && makes_object(callee))) &&
         !lifting_.env.never_translated.contains(callee.id);
}

std::optional<ValueId> BodyLifter::inline_call(const Function& callee, bool has_object,
                                               bool is_far) {
  lifting_.inlining_left -= callee.end - callee.entry;
  const ValueId self = has_object ? reg(Register::OP) : constant(0);
  std::vector<Path> returns =
      BodyLifter(lifting_, callee, std::move(state_.frame), self, this, is_far).run();
  if (returns.empty()) return std::nullopt;
  builder_.set_site(site_);
  LiftedState after = join(returns, false);
  state_.frame = std::move(after.frame);
  return after.registers[number_of(Register::AX)];
}

// Suspension.

// The task may be preempted here, and then goes on at the position.
void BodyLifter::count_step(std::uint32_t position) {
  if (!lifting_.env.counts_steps()) return;
  builder_.set_site(site_);
  if (lifting_.env.is_debugged) state_.frame.store_copies();
  const ValueId budget = constant(Environment::step_budget());
  const ValueId left = builder_.emit(Op::Sub, {builder_.emit(Op::Load32, {budget}), constant(1)});
  builder_.emit(Op::Store32, {left, budget});
  const std::array blocks = {graph_.blocks.add({}), graph_.blocks.add({}), graph_.blocks.add({})};
  const auto [if_spent, if_not, after] = blocks;
  builder_.branch(left, if_not, if_spent);
  builder_.move_to(if_not);
  builder_.jump(after);

  builder_.move_to(if_spent);
  const std::int32_t top = state_.frame.top();
  builder_.emit(Op::CallNative, {}, {Environment::kCheckSlice, to_word(top)});
  map_frames(top, {&function_, position, top, live_registers().before(position)});
  builder_.jump(after);
  builder_.move_to(after);
}

const LiveRegisters& BodyLifter::live_registers() const {
  if (!live_registers_) live_registers_.emplace(function_);
  return *live_registers_;
}

FrameMap::Body BodyLifter::body_in_call() const {
  return {&function_, site_.position, sp_at_call_,
          live_registers().across(function_.at(site_.position))};
}

// For the call that has just been emitted. The stack from `end` on is its callee's to describe.
void BodyLifter::map_frames(std::int32_t end, const FrameMap::Body& innermost) {
  FrameMap map;
  ValueList values;
  state_.frame.describe(end, map, values);
  add_bodies(innermost, map, values);
  const Word number = graph_.add_frame_map(std::move(map), values.size());
  builder_.emit(Op::KeepAlive, std::move(values), {number});
}

void BodyLifter::add_bodies(FrameMap::Body body, FrameMap& map, ValueList& values) const {
  if (caller_ != nullptr) caller_->add_bodies(caller_->body_in_call(), map, values);
  if (state_.next_has_object) body.registers.set(static_cast<std::size_t>(Register::OP));
  for (std::size_t i = 0; i < state_.registers.size(); ++i) {
    if (body.registers[i]) values.push_back(state_.registers[i]);
  }
  values.append(state_.far_stack);
  body.far_depth = static_cast<std::uint32_t>(state_.far_stack.size());
  body.next_arguments = state_.next_arguments;
  body.next_has_object = state_.next_has_object;
  if (lifting_.env.is_debugged) body.object = base_ - as_int(kWordSize);
  map.bodies.push_back(body);
}

}  // namespace ccs::ir
