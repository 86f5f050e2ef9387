// Calls, returns, loops and lines. instructions.cpp has what lies between them.
#include "vm/reference/reference.h"

#include <utility>

#include "vm/base/fault.h"
#include "vm/base/small_vector.h"

namespace ccs {
namespace {

class ObservedCall {
 public:
  ObservedCall(Observer* observer, const Native& native) : observer_(observer) {
    if (observer_ != nullptr) observer_->enter(native);
  }
  ObservedCall(const ObservedCall&) = delete;
  ObservedCall& operator=(const ObservedCall&) = delete;
  ~ObservedCall() {
    if (observer_ != nullptr) observer_->leave();
  }

 private:
  Observer* observer_;
};

}  // namespace

Transfer Reference::start(const Transfer& call) {
  enter(call);
  frames_.back().was_started = true;
  return is_preempted_at_entry() ? Transfer() : run();
}

Transfer Reference::resume(const Transfer& finished) {
  clear_above_last_frame();
  finish_call(finished.value);
  return run();
}

Transfer Reference::proceed(Word result) {
  if (!std::exchange(frames_.back().is_preempted, false)) {
    clear_above_last_frame();
    finish_call(result);
  }
  return run();
}

Transfer Reference::run() {
  std::optional<Transfer> transfer;
  while (!transfer) {
    Frame& frame = frames_.back();
    run_straight(frame);
    if (frame.position == frame.function->end) {
      transfer = leave(0);
      continue;
    }
    const Instruction instruction = frame.function->at(frame.position);
    env_.stack_top = frame[Register::SP];
    switch (instruction.opcode()) {
      case Opcode::Ret: transfer = leave(frame[Register::AX]); break;
      case Opcode::Call:
      case Opcode::CallAs: transfer = call(instruction); break;
      case Opcode::CallExt: transfer = call_native(instruction); break;
      case Opcode::LineNum: transfer = begin_line(instruction); break;
      default: transfer = jump_back(instruction);
    }
  }
  return *transfer;
}

// These give nothing if this tier goes on.

std::optional<Transfer> Reference::leave(Word result) {
  const bool was_started = frames_.back().was_started;
  unwind(frames_.size() - 1);
  if (was_started) return Transfer{.value = result};
  finish_call(result);
  return std::nullopt;
}

std::optional<Transfer> Reference::call(Instruction instruction) {
  const Transfer callee = prepare_call(instruction);
  if (dispatcher_.takes(callee)) return callee;
  enter(callee);
  return is_preempted_at_entry() ? std::optional(Transfer()) : std::nullopt;
}

std::optional<Transfer> Reference::call_native(Instruction instruction) {
  env_.check_interrupts();
  const Native& native = env_.natives[instruction.callee()];
  // The host may call back into script, which moves both the far stack and the frames.
  const std::span<const Word> pushed = take_far_arguments();
  const SmallVector<Word, 8> arguments(pushed.rbegin(), pushed.rend());
  const ObservedCall observed(call_observer_, native);
  const Address object = frames_.back().lent_object = take_object();
  const Word result = native.code(native.context, object, arguments);
  if (env_.is_sample_due()) env_.take_sample();
  if (env_.yield != Yield::None) return Transfer{.value = result};
  finish_call(result);
  return std::nullopt;
}

std::optional<Transfer> Reference::jump_back(Instruction jump) {
  env_.check_interrupts();
  if (jump.opcode() == Opcode::Jmp && env_.limits_loops() &&
      !Environment::spend_loop_budget(memory_)) {
    env_.raise_loop_limit();
  }
  Frame& frame = frames_.back();
  frame.position = jump.jump_target();
  if (is_preempted_at_step()) return Transfer();
  const bool is_handed_over = env_.warm_up.has_warm_loop(*frame.function) &&
                              far_stack_.size() == frame.far_base && dispatcher_.takes_over(frame);
  return is_handed_over ? std::optional(Transfer{frame.function}) : std::nullopt;
}

std::optional<Transfer> Reference::begin_line(Instruction instruction) {
  const Function& function = *frames_.back().function;
  if (env_.line_counts != nullptr) ++env_.line_counts->of_line(function, instruction.position());
  if (env_.is_sample_due()) env_.take_sample();
  if (observer_ != nullptr) {
    env_.check_interrupts();
    observer_->begin_line(function, instruction.position());
  }
  frames_.back().position = instruction.end();
  frames_.back().is_preempted = env_.yield != Yield::None;
  return frames_.back().is_preempted ? std::optional(Transfer()) : std::nullopt;
}

bool Reference::is_preempted_at_step() {
  if (!env_.counts_steps()) return false;
  const Word left = memory_.load(Environment::step_budget()) - 1;
  memory_.store(Environment::step_budget(), left);
  if (left != 0) return false;
  env_.stack_top = reg(Register::SP);
  const Native& check = env_.natives[Environment::kCheckSlice];
  check.code(check.context, 0, {});
  return frames_.back().is_preempted = env_.yield != Yield::None;
}

bool Reference::is_preempted_at_entry() {
  return frames_.back().function->is_recursive && is_preempted_at_step();
}

Transfer Reference::prepare_call(Instruction instruction) {
  const Function& callee = env_.program.function(FunctionId{instruction.callee()});
  const bool is_far = instruction.opcode() == Opcode::CallAs;
  const std::span<const Word> arguments = is_far ? take_far_arguments() : std::span<const Word>();
  const Address sp = reg(Register::SP);
  const Address frame = sp + static_cast<Word>(arguments.size_bytes()) + kWordSize;
  env_.check_interrupts();
  if (!env_.has_room(frame, callee.frame_size)) env_.raise_stack_overflow();

  for (std::uint32_t i = 0; i < arguments.size(); ++i) {
    memory_.store(sp + i * kWordSize, arguments[i]);
  }
  if (const std::optional<Word> budget = env_.loop_budget_for(callee, is_far)) {
    frames_.back().own_loop_budget = memory_.load(env_.loop_budget());
    memory_.store(env_.loop_budget(), *budget);
  }
  return {&callee, frame, take_object()};
}

void Reference::enter(const Transfer& call) {
  // With the word for the return address, where a leftover could keep an object alive.
  memory_.clear(call.frame - kWordSize, kWordSize + call.callee->frame_size);
  frames_.push_back(
      {call.callee, call.callee->entry, static_cast<std::uint32_t>(far_stack_.size())});
  reg(Register::SP) = call.frame;
  frames_.back().object = reg(Register::OP) = call.value;
  frames_.back().end = call.frame + call.callee->frame_size;
  env_.stack_top = call.frame;
  env_.warm_up.note_call(*call.callee);
  if (env_.line_counts != nullptr) ++env_.line_counts->of_calls(*call.callee);
  if (call_observer_ != nullptr) call_observer_->enter(*call.callee, false);
}

void Reference::clear_above_last_frame() {
  constexpr Word kBytesPerWordOfWork = 32;
  Frame& frame = frames_.back();
  const Address sp = frame[Register::SP];
  if (frame.end <= sp) return;
  memory_.clear(sp, frame.end - sp);
  env_.warm_up.note_run(*frame.function, (frame.end - sp) / kBytesPerWordOfWork);
}

void Reference::unwind_observed(std::size_t height) {
  for (; frames_.size() > height; frames_.pop_back()) {
    call_observer_->leave();
    far_stack_.resize(frames_.back().far_base);
  }
}

void Reference::finish_call(Word result) {
  Frame& frame = frames_.back();
  if (const std::optional<Word> budget = std::exchange(frame.own_loop_budget, std::nullopt)) {
    env_.restore_loop_budget(*budget);
  }
  frame.lent_object = 0;
  reg(Register::AX) = result;
  frame.position = frame.function->at(frame.position).end();
}

// Last argument first. They stay on the far stack until SUBREALSTACK.
std::span<const Word> Reference::take_far_arguments() {
  Frame& frame = frames_.back();
  const std::span<const Word> pending = std::span(far_stack_).subspan(frame.far_base);
  const std::optional<std::uint32_t> count = std::exchange(frame.next_arguments, std::nullopt);
  return count ? pending.last(*count) : pending;
}

Address Reference::take_object() {
  return std::exchange(frames_.back().next_has_object, false) ? reg(Register::OP) : 0;
}

void Reference::list_frames(std::size_t low, std::size_t high,
                            std::vector<CodePlace>& places) const {
  while (high-- > low) places.push_back({frames_[high].function, frames_[high].position});
}

}  // namespace ccs
