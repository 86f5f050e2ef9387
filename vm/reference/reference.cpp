#include "vm/reference/reference.h"

#include <utility>

#include "vm/base/fault.h"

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
  finish_call(finished.value);
  return run();
}

Transfer Reference::proceed(Word result) {
  if (!std::exchange(frames_.back().is_preempted, false)) finish_call(result);
  return run();
}

// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is one flat table.
Transfer Reference::run() {
  while (true) {
    const Frame& frame = frames_.back();
    const Instruction instruction = frame.function->at(frame.position);
    const bool ran_off_the_end = frame.position == frame.function->end;

    if (ran_off_the_end || instruction.opcode() == Opcode::Ret) {
      const Word result = ran_off_the_end ? 0 : reg(Register::AX);
      const bool was_started = frame.was_started;
      unwind(frames_.size() - 1);
      if (was_started) return {.value = result};
      finish_call(result);
    } else if (instruction.opcode() == Opcode::Call || instruction.opcode() == Opcode::CallAs) {
      const Transfer call = prepare_call(instruction);
      if (hands_over_(call)) return call;
      enter(call);
      if (is_preempted_at_entry()) return {};
    } else if (instruction.is_jump() && takes_jump(instruction)) {
      frames_.back().position = instruction.jump_target();
      if (instruction.jump_target() <= instruction.position() && is_preempted_at_step()) return {};
    } else {
      execute(instruction);
      if (env_.yield != Yield::None) return {};
      frames_.back().position = instruction.end();
    }
  }
}

// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is one flat table.
void Reference::execute(Instruction instruction) {
  Word& a = reg(instruction.a());
  Word& b = reg(instruction.b());
  const Word n = instruction.last_literal();
  Word& mar = reg(Register::MAR);
  Word& sp = reg(Register::SP);
  Heap& heap = env_.heap;
  env_.stack_top = sp;
  env_.check_interrupts();
  if (instruction.moves_sp()) return move_sp(sp + static_cast<Word>(instruction.sp_change()));

  switch (instruction.opcode()) {
    // Registers and the stacks.
    case Opcode::LitToReg: a = n; break;
    case Opcode::RegToReg: b = a; break;
    case Opcode::LoadSpOffs: mar = sp - n; break;
    case Opcode::PushReg: push(a); break;
    case Opcode::PopReg:
      a = memory_.load(sp - kWordSize);
      move_sp(sp - kWordSize);
      break;
    case Opcode::PushReal:
      if (far_stack_.size() >= env_.side_stack_words()) env_.raise_stack_overflow();
      far_stack_.push_back(a);
      break;
    case Opcode::SubRealStack: far_stack_.resize(far_stack_.size() - n); break;

    // Integers.
    case Opcode::Add: a += n; break;
    case Opcode::Sub: a -= n; break;
    case Opcode::Mul:
      unwrapped_product_ = std::int64_t{as_int(a)} * as_int(n);
      a *= n;
      break;
    case Opcode::AddReg: a += b; break;
    case Opcode::SubReg: a -= b; break;
    case Opcode::MulReg: a *= b; break;
    case Opcode::DivReg:
    case Opcode::ModReg:
      if (b == 0) raise_division_by_zero();
      a = instruction.opcode() == Opcode::DivReg ? divide(a, b) : modulo(a, b);
      break;
    case Opcode::BitAnd: a &= b; break;
    case Opcode::BitOr: a |= b; break;
    case Opcode::XorReg: a ^= b; break;
    case Opcode::ShiftLeft: a = shift_left(a, b); break;
    case Opcode::ShiftRight: a = shift_right(a, b); break;
    case Opcode::IsEqual: a = to_word(a == b); break;
    case Opcode::NotEqual: a = to_word(a != b); break;
    case Opcode::Greater: a = to_word(as_int(a) > as_int(b)); break;
    case Opcode::LessThan: a = to_word(as_int(a) < as_int(b)); break;
    case Opcode::Gte: a = to_word(as_int(a) >= as_int(b)); break;
    case Opcode::Lte: a = to_word(as_int(a) <= as_int(b)); break;
    case Opcode::And: a = to_word(a != 0 && b != 0); break;
    case Opcode::Or: a = to_word(a != 0 || b != 0); break;
    case Opcode::NotReg: a = to_word(a == 0); break;

    // Floats.
    case Opcode::FAdd: a = to_word(as_float(a) + static_cast<float>(as_int(n))); break;
    case Opcode::FSub: a = to_word(as_float(a) - static_cast<float>(as_int(n))); break;
    case Opcode::FAddReg: a = float_result(as_float(a) + as_float(b), a, b); break;
    case Opcode::FSubReg: a = float_result(as_float(a) - as_float(b), a, b); break;
    case Opcode::FMulReg: a = float_result(as_float(a) * as_float(b), a, b); break;
    case Opcode::FDivReg:
      if (as_float(b) == 0) raise_division_by_zero();
      a = float_result(as_float(a) / as_float(b), a, b);
      break;
    case Opcode::FGreater: a = float_truth(as_float(a) > as_float(b)); break;
    case Opcode::FLessThan: a = float_truth(as_float(a) < as_float(b)); break;
    case Opcode::FGte: a = float_truth(as_float(a) >= as_float(b)); break;
    case Opcode::FLte: a = float_truth(as_float(a) <= as_float(b)); break;

    // Memory.
    case Opcode::MemRead: a = memory_.load(mar); break;
    case Opcode::MemReadW: a = to_word(memory_.load<std::int16_t>(mar)); break;
    case Opcode::MemReadB: a = memory_.load<std::uint8_t>(mar); break;
    case Opcode::MemWrite: memory_.store(mar, a); break;
    case Opcode::MemWriteW: memory_.store(mar, static_cast<std::uint16_t>(a)); break;
    case Opcode::MemWriteB: memory_.store(mar, static_cast<std::uint8_t>(a)); break;
    case Opcode::WriteLit: std::memcpy(memory_.at(mar), &n, instruction.literal(0)); break;
    case Opcode::ZeroMemory: memory_.clear(mar, n); break;

    // Checks.
    case Opcode::CheckNull:
      if (heap.is_unusable(mar)) heap.raise_unusable(mar);
      break;
    case Opcode::CheckNullReg:
      if (a == 0) raise_null_string();
      break;
    case Opcode::CheckBounds:
      if (a >= n && !guards_dynamic_index(*frames_.back().function, instruction)) {
        raise_index_out_of_range(as_int(a), n);
      }
      break;
    case Opcode::DynamicBounds: check_dynamic_bounds(a); break;

    // Managed objects. No release frees anything at once, so MEMZEROPTRND needs no care.
    case Opcode::MemReadPtr: a = memory_.load(mar); break;
    case Opcode::MemInitPtr: memory_.store(mar, Word{0}); [[fallthrough]];
    case Opcode::MemWritePtr: heap.store_handle(mar, a); break;
    case Opcode::MemZeroPtr:
    case Opcode::MemZeroPtrNd: heap.store_handle(mar, 0); break;
    case Opcode::NewUserObject: a = heap.new_object(TypeId::UntypedObject, n); break;
    case Opcode::NewUserObject2: a = heap.new_object(TypeId{instruction.literal(1)}, n); break;
    case Opcode::NewArray:
      a = heap.new_array(n != 0 ? TypeId::HandleArray : TypeId::PlainArray, as_int(a),
                         instruction.literal(1));
      break;
    case Opcode::NewArray2: a = heap.new_array(TypeId{instruction.literal(1)}, as_int(a), n); break;
    case Opcode::DynamicCast: a = heap.cast(a, TypeId{n}); break;
    case Opcode::CreateString: a = env_.strings.copy(a); break;
    case Opcode::StringsEqual: a = to_word(env_.strings.equal(a, b)); break;
    case Opcode::StringsNotEq: a = to_word(!env_.strings.equal(a, b)); break;

    // Calls.
    case Opcode::NumFuncArgs: frames_.back().next_arguments = n; break;
    case Opcode::CallObj:
      if (heap.is_unusable(a)) heap.raise_unusable(a);
      reg(Register::OP) = a;
      frames_.back().next_has_object = true;
      break;
    case Opcode::CallExt: call_native(env_.natives[instruction.callee()]); break;

    case Opcode::LineNum:
      if (observer_ != nullptr) {
        observer_->begin_line(*frames_.back().function, instruction.position());
      }
      break;

    // The linker has taken what it needs from these.
    case Opcode::ThisBase:
    case Opcode::LoopCheckOff:
    // And run() has dealt with these.
    case Opcode::Jz:
    case Opcode::Jnz:
    case Opcode::Jmp:
    case Opcode::Call:
    case Opcode::CallAs:
    case Opcode::Ret: break;
  }
}

bool Reference::takes_jump(Instruction jump) {
  const bool is_plain = jump.opcode() == Opcode::Jmp;
  if (!is_plain && (reg(Register::AX) == 0) != (jump.opcode() == Opcode::Jz)) return false;
  if (jump.jump_target() > jump.position()) return true;

  env_.check_interrupts();
  if (is_plain && env_.limits_loops() && !Environment::spend_loop_budget(memory_)) {
    env_.raise_loop_limit();
  }
  return true;
}

bool Reference::is_preempted_at_step() {
  if (!env_.has_time_slices()) return false;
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
  memory_.clear(call.frame, call.callee->frame_size);
  frames_.push_back(
      {call.callee, call.callee->entry, static_cast<std::uint32_t>(far_stack_.size())});
  reg(Register::SP) = call.frame;
  frames_.back().object = reg(Register::OP) = call.value;
  env_.stack_top = call.frame;
  if (observer_ != nullptr) observer_->enter(*call.callee, false);
}

void Reference::unwind_observed(std::size_t height) {
  for (; frames_.size() > height; frames_.pop_back()) {
    observer_->leave();
    far_stack_.resize(frames_.back().far_base);
  }
}

void Reference::finish_call(Word result) {
  Frame& frame = frames_.back();
  if (const std::optional<Word> budget = std::exchange(frame.own_loop_budget, std::nullopt)) {
    env_.restore_loop_budget(*budget);
  }
  reg(Register::AX) = result;
  frame.position = frame.function->at(frame.position).end();
}

void Reference::call_native(const Native& native) {
  // The host may call back into script, which moves both the far stack and the frames.
  const std::span<const Word> pushed = take_far_arguments();
  const std::vector<Word> arguments(pushed.rbegin(), pushed.rend());
  const ObservedCall observed(observer_, native);
  const Word result = native.code(native.context, take_object(), arguments);
  reg(Register::AX) = result;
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

void Reference::push(Word value) {
  memory_.store(reg(Register::SP), value);
  reg(Register::SP) += kWordSize;
}

// AGS 4.0's code counts on reading zeros where something was popped.
void Reference::move_sp(Address sp) {
  const Address old = std::exchange(reg(Register::SP), sp);
  if (sp < old) memory_.clear(sp, old - sp);
}

// An index so large that scaling it wrapped is out of range, wherever it has ended up.
void Reference::check_dynamic_bounds(Word offset) {
  const std::int64_t product = std::exchange(unwrapped_product_, 0);
  const std::int64_t exact = static_cast<Word>(product) == offset ? product : as_int(offset);
  const Address array = reg(Register::MAR);
  if (exact < 0 || exact >= env_.heap.header(array).size)
    raise_outside_array(memory_, array, exact);
}

void Reference::list_frames(std::size_t low, std::size_t high,
                            std::vector<CodePlace>& places) const {
  while (high-- > low) places.push_back({frames_[high].function, frames_[high].position});
}

void Reference::pin_roots() const {
  for (const Word argument : far_stack_) env_.heap.pin(argument);
  for (const Frame& frame : frames_)
    for (const Word value : frame.registers) env_.heap.pin(value);
}

}  // namespace ccs
