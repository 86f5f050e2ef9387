// What the instructions do that stay within their frame. Each gets its own copy of one switch, from
// which the C++ compiler drops the other cases.
#include <cstring>
#include <utility>

#include "vm/base/fault.h"
#include "vm/reference/reference.h"

namespace ccs {
namespace {

// These can collect garbage, or take long.
constexpr bool is_slow(Opcode code) {
  return code == Opcode::ZeroMemory || (code >= Opcode::NewArray && code <= Opcode::NewArray2) ||
         (code >= Opcode::CreateString && code <= Opcode::StringsNotEq);
}

}  // namespace

// AGS 4.0's code counts on reading zeros where something was popped.
[[gnu::always_inline]] inline void Reference::move_sp(Word& sp, Address to) {
  const Address old = std::exchange(sp, to);
  if (to + kWordSize == old) {
    memory_.store(to, Word{0});
  } else if (to < old) {
    memory_.clear(to, old - to);
  }
}

template <Opcode Code>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is one flat table.
[[gnu::always_inline]] inline void Reference::execute(Frame& frame, Instruction instruction) {
  constexpr std::string_view kOperands = info(Code).operands;
  constexpr bool kHasA = kOperands.starts_with('r');
  constexpr bool kHasB = kOperands == "rr";
  constexpr auto kCount = static_cast<std::uint32_t>(kOperands.size());
  Word& a = frame[kHasA ? instruction.reg(0) : Register::AX];
  Word& b = frame[kHasB ? instruction.reg(1) : Register::AX];
  const Word n = kCount != 0 ? instruction.literal(kCount - 1) : 0;
  Word& mar = frame[Register::MAR];
  Word& sp = frame[Register::SP];
  Heap& heap = env_.heap;
  if constexpr (is_slow(Code)) {
    env_.stack_top = sp;
    env_.check_interrupts();
  } else if constexpr (Code == Opcode::Add || Code == Opcode::Sub) {
    if (&a == &sp) return move_sp(sp, Code == Opcode::Add ? sp + n : sp - n);
  }

  switch (Code) {
    // Registers and the stacks.
    case Opcode::LitToReg: a = n; break;
    case Opcode::RegToReg: b = a; break;
    case Opcode::LoadSpOffs: mar = sp - n; break;
    case Opcode::PushReg:
      memory_.store(sp, a);
      sp += kWordSize;
      break;
    case Opcode::PopReg:
      a = memory_.load(sp - kWordSize);
      move_sp(sp, sp - kWordSize);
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
      a = Code == Opcode::DivReg ? divide(a, b) : modulo(a, b);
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
      if (a >= n && !guards_dynamic_index(*frame.function, instruction)) {
        raise_index_out_of_range(as_int(a), n);
      }
      break;
    case Opcode::DynamicBounds: check_dynamic_bounds(mar, a); break;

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
    case Opcode::NumFuncArgs: frame.next_arguments = n; break;
    case Opcode::CallObj:
      if (heap.is_unusable(a)) heap.raise_unusable(a);
      frame[Register::OP] = a;
      frame.next_has_object = true;
      break;

    // The linker has taken what it needs from the others, or step() deals with them.
    default: break;
  }
}

// Says whether the instruction could be run here.
template <Opcode Code>
[[gnu::always_inline]] inline bool Reference::step(Frame& frame, Instruction instruction,
                                                   std::uint32_t& next, std::uint32_t& skipped) {
  constexpr std::uint32_t kLength = info(Code).length();
  if constexpr (Code == Opcode::Ret || Code == Opcode::Call || Code == Opcode::CallAs ||
                Code == Opcode::CallExt) {
    return false;
  } else if constexpr (Code == Opcode::Jmp || Code == Opcode::Jz || Code == Opcode::Jnz) {
    if (Code == Opcode::Jmp || (frame[Register::AX] == 0) == (Code == Opcode::Jz)) {
      if (as_int(instruction.literal()) < 0) return false;
      next += instruction.literal();
      skipped += instruction.literal();
    }
  } else if constexpr (Code == Opcode::LineNum) {
    if (observer_ != nullptr || env_.line_counts != nullptr || env_.is_sample_due()) return false;
  } else {
    execute<Code>(frame, instruction);
  }
  next += kLength;
  return true;
}

// Stops at a call, a return, a backward jump that is taken, or a line that has to be reported.
void Reference::run_straight(Frame& frame) {
  constexpr std::uint32_t kWordsPerStop = 8;
  const Function& function = *frame.function;
  const std::span<const std::int32_t> code = function.code();
  const std::uint32_t begin = frame.position;
  const std::uint32_t end = function.end;
  std::uint32_t skipped = 0;
  std::uint32_t next = begin;
  for (bool goes_on = true; goes_on && next != end; frame.position = next) {
    const Instruction instruction(code, next);
    switch (instruction.opcode()) {
#define CCS_OPCODE(number, name, mnemonic, operands, effect)         \
  case Opcode::name:                                                 \
    goes_on = step<Opcode::name>(frame, instruction, next, skipped); \
    break;
#include "ccscript/opcodes.def"
#undef CCS_OPCODE
      default: __builtin_unreachable();
    }
  }
  env_.warm_up.note_run(function, next - begin - skipped + kWordsPerStop);
}

// An index so large that scaling it wrapped is out of range, wherever it has ended up.
void Reference::check_dynamic_bounds(Address array, Word offset) {
  const std::int64_t product = std::exchange(unwrapped_product_, 0);
  const std::int64_t exact = static_cast<Word>(product) == offset ? product : as_int(offset);
  if (exact < 0 || exact >= env_.heap.header(array).size)
    raise_outside_array(memory_, array, exact);
}

}  // namespace ccs
