// What each instruction does. execute<N> walks shape N while it is being compiled, and leaves
// straight code with no trace of the tree.
//
// Rules for editing:
// - Everything here must be inlined, and the address of Registers must never be passed to what is
//   not. Otherwise the state of the loop ends up in memory.
// - Slots and memory belong to the script. Mask every address that comes from them.
// - Before anything that can raise a fault or look at the frames, write back the position.
#pragma once

#include "vm/base/fault.h"
#include "vm/interpreter/dispatch.h"
#include "vm/interpreter/instruction_set.h"

#define CCS_INLINE [[gnu::always_inline]] inline

// One member of a record in the code. GCC would copy a whole record to the C++ stack first.
#define CCS_READ(start, Record, member) \
  read_unaligned<decltype(Record::member)>((start) + offsetof(Record, member))

namespace ccs::interpreter {

struct Registers {
  CodePointer ip;  // The start of the instruction that is running.
  Memory memory;
  Word* top;
  Address frame;
  Environment* env;
  Processor* processor;
  CodePointer loop_start = nullptr;

  CCS_INLINE Word slot(Address address) const {
    return read_unaligned<Word>(memory.base + address);
  }
  CCS_INLINE void set_slot(Address address, Word value) const {
    write_unaligned(memory.base + address, value);
  }
  CCS_INLINE bool is_interrupted() const { return env->interrupts.any(); }
  CCS_INLINE void write_back(CodePointer position) const {
    processor->top = top;
    processor->position = position;
  }
};

// Raises the fault of a part that has failed on these operands and this first immediate.
[[noreturn, gnu::cold, gnu::noinline]] void fail(Processor& processor, Part part, Word a, Word b,
                                                 Word n);

// The part at `Index` of instruction `Number`.
template <std::size_t Number, std::size_t Index>
struct Step {
  static constexpr const Shape& kShape = kInstructionSet[Number];
  static constexpr Part kPart = kShape[Index];
  static constexpr std::size_t kEnd = kShape.end_of(Index);
  static constexpr Part kFirstOperand = Index + 1 < kEnd ? kShape[Index + 1] : Part::Stop;
  static constexpr std::size_t kOffset =
      sizeof(Handler) + kShape.immediates_before(Index) * sizeof(Word);
  static constexpr std::size_t kEndOffset =
      sizeof(Handler) + kShape.immediates_before(kEnd) * sizeof(Word);
};

CCS_INLINE Word word_at(CodePointer code, std::size_t index) {
  return read_unaligned<Word>(code + index * sizeof(Word));
}

// Where a part is: the byte that stands for it in the table of sites, and its immediates.
struct Here {
  CodePointer position;
  CodePointer immediates;

  CCS_INLINE Word operator[](std::size_t index) const { return word_at(immediates, index); }
};

template <Part Kind>
[[noreturn]] CCS_INLINE void fail_here(Registers& r, Here here, Word a = 0, Word b = 0,
                                       Word n = 0) {
  r.write_back(here.position);
  fail(*r.processor, Kind, a, b, n);
}

// Before whatever can take long. Code without loops can still have thousands of such steps.
CCS_INLINE void stop_if_interrupted(Registers& r, Here here) {
  if (r.is_interrupted()) [[unlikely]]
    fail_here<Part::Jump>(r, here);
}

// The same value, though the C++ compiler cannot tell, and so cannot optimise its use away.
template <typename T>
CCS_INLINE T disguised(T value) {
#ifdef __GNUC__
  asm volatile("" : "+r"(value));
#endif
  return value;
}

// Later loads wait for the address of a store, and a multiplication is a good part of that wait. A
// branch on the commonest sizes is predicted, and takes none of it.
CCS_INLINE std::uint64_t scale(Word index, Word size) {
  if (size == sizeof(Word)) [[likely]]
    return std::uint64_t{disguised(index)} * sizeof(Word);
  return size == 1 ? disguised(index) : std::uint64_t{index} * size;
}

// Parts with a value. vm/ir/ops.def says what their operands a and b are.

template <Part Kind>
CCS_INLINE Word apply(Registers& r, Here here, Word a, Word b) {
  constexpr std::size_t kCount = describe(Kind).immediates;
  const Word n = kCount > 0 ? here[0] : 0;
  if constexpr (ir::can_fault(op_of(Kind))) {
    if (ir::fails(op_of(Kind), a, b, n)) [[unlikely]]
      fail_here<Kind>(r, here, a, b, n);
  }
  return ir::compute(op_of(Kind), a, b, n, kCount > 1 ? here[1] : 0, kCount > 2 ? here[2] : 0);
}

template <>
CCS_INLINE Word apply<Part::Slot>(Registers& r, Here here, Word, Word) {
  return r.slot(here[0]);
}
template <>
CCS_INLINE Word apply<Part::Frame>(Registers& r, Here, Word, Word) {
  return r.frame;
}
template <>
CCS_INLINE Word apply<Part::NonNull>(Registers& r, Here here, Word a, Word) {
  if (ir::fails(ir::Op::NonNull, a, 0, here[0])) [[unlikely]] {
    if (r.env->heap.is_unusable(a)) fail_here<Part::NonNull>(r, here, a);
  }
  return a;
}
template <>
CCS_INLINE Word apply<Part::Load8>(Registers& r, Here here, Word a, Word) {
  return r.memory.load<std::uint8_t>(a + here[0]);
}
template <>
CCS_INLINE Word apply<Part::Load16>(Registers& r, Here here, Word a, Word) {
  return to_word(r.memory.load<std::int16_t>(a + here[0]));
}
template <>
CCS_INLINE Word apply<Part::Load32>(Registers& r, Here here, Word a, Word) {
  return r.memory.load(a + here[0]);
}
template <>
CCS_INLINE Word apply<Part::Index>(Registers& r, Here here, Word a, Word) {
  if (a >= here[0]) [[unlikely]]
    fail_here<Part::Index>(r, here, a, 0, here[0]);
  return static_cast<Word>(scale(a, here[1]));
}
template <>
CCS_INLINE Word apply<Part::Element>(Registers& r, Here here, Word a, Word b) {
  const std::uint64_t offset = scale(b, here[0]);
  if (offset >= ObjectHeader::of(r.memory, a).size) [[unlikely]] {
    fail_here<Part::Element>(r, here, a, b, here[0]);
  }
  return a + static_cast<Word>(offset);
}
template <>
CCS_INLINE Word apply<Part::CharAt>(Registers& r, Here here, Word a, Word b) {
  const ObjectHeader header = ObjectHeader::of(r.memory, a);
  if (b >= header.length) return 0;
  if (header.length != header.size) [[unlikely]] {
    stop_if_interrupted(r, here);
    return r.env->strings.char_at(a, b);
  }
  return r.memory.load<std::uint8_t>(a + b);
}
template <>
CCS_INLINE Word apply<Part::Cast>(Registers& r, Here here, Word a, Word) {
  return r.env->heap.cast(a, TypeId{here[0]});
}
template <>
CCS_INLINE Word apply<Part::SameText>(Registers& r, Here here, Word a, Word b) {
  if (a == 0 || b == 0) [[unlikely]]
    fail_here<Part::NonNullString>(r, here);
  stop_if_interrupted(r, here);
  return to_word(r.env->strings.equal(a, b));
}

// As a word, a float would pass through an integer register, which doubles the wait for it.
struct [[gnu::packed, gnu::may_alias]] UnalignedFloat {
  float value;
};
CCS_INLINE Word load_float(const std::uint8_t* place) {
  return to_word(reinterpret_cast<const UnalignedFloat*>(place)->value);
}
CCS_INLINE void store_float(std::uint8_t* place, Word value) {
  reinterpret_cast<UnalignedFloat*>(place)->value = as_float(value);
}

constexpr bool gives_float(Part part) {
  return (part >= Part::FAdd && part <= Part::FDiv) || part == Part::Sqrt || part == Part::ToFloat;
}
constexpr bool takes_floats(Part part) {
  return (part >= Part::FAdd && part <= Part::FGe) || part == Part::Sqrt ||
         (part >= Part::Round && part <= Part::Floor) ||
         (part >= Part::FAddTo && part <= Part::FMulBy);
}

template <std::size_t Number, std::size_t Index, bool IsFloat = false>
CCS_INLINE Word evaluate(Registers& r) {
  using S = Step<Number, Index>;
  constexpr std::size_t kOperands = describe(S::kPart).operands;
  constexpr bool kTakesFloats = takes_floats(S::kPart);
  const Here here{r.ip + Index, r.ip + S::kOffset};
  if constexpr (IsFloat && S::kPart == Part::Slot) {
    return load_float(r.memory.base + here[0]);
  } else if constexpr (IsFloat && S::kPart == Part::Load32) {
    return load_float(r.memory.at(evaluate<Number, Index + 1>(r) + here[0]));
  } else if constexpr (kOperands == 0) {
    return apply<S::kPart>(r, here, 0, 0);
  } else if constexpr (kOperands == 1) {
    return apply<S::kPart>(r, here, evaluate<Number, Index + 1, kTakesFloats>(r), 0);
  } else {
    constexpr std::size_t kSecond = S::kShape.end_of(Index + 1);
    const Word a = evaluate<Number, Index + 1, kTakesFloats>(r);
    const Word b = evaluate<Number, kSecond, kTakesFloats>(r);
    if constexpr (kOperands == 2) {
      return apply<S::kPart>(r, here, a, b);
    } else {
      // A Select. Written with ?:, the C++ compiler would be free to make it a branch again.
      const Word c = evaluate<Number, S::kShape.end_of(kSecond)>(r);
      return c ^ ((b ^ c) & (0 - to_word(a != 0)));
    }
  }
}

// Parts that write to memory.

template <Part Kind>
CCS_INLINE void store(Registers& r, Here here, Word value, Address address) {
  if constexpr (Kind == Part::Store8) {
    r.memory.store(address, static_cast<std::uint8_t>(value));
  } else if constexpr (Kind == Part::Store16) {
    r.memory.store(address, static_cast<std::uint16_t>(value));
  } else if constexpr (Kind == Part::Store32) {
    r.memory.store(address, value);
  } else if constexpr (Kind == Part::StoreHandle) {
    r.write_back(here.position);
    r.env->heap.store_handle(address, value);
  } else {
    constexpr ir::Op kOp = Kind == Part::AddTo      ? ir::Op::Add
                           : Kind == Part::SubFrom  ? ir::Op::Sub
                           : Kind == Part::FAddTo   ? ir::Op::FAdd
                           : Kind == Part::FSubFrom ? ir::Op::FSub
                                                    : ir::Op::FMul;
    std::uint8_t* const place = r.memory.at(address);
    if constexpr (takes_floats(Kind)) {
      store_float(place, ir::compute(kOp, load_float(place), value, 0, 0, 0));
    } else {
      write_unaligned(place, ir::compute(kOp, read_unaligned<Word>(place), value, 0, 0, 0));
    }
  }
}

template <std::size_t Number, std::size_t Index>
CCS_INLINE void write(Registers& r, Here here) {
  using S = Step<Number, Index>;
  const Word value = evaluate<Number, Index + 1, takes_floats(S::kPart)>(r);
  const Address address = evaluate<Number, S::kShape.end_of(Index + 1)>(r) + here[0];
  if constexpr (S::kPart == Part::Store32 && gives_float(S::kFirstOperand)) {
    store_float(r.memory.at(address), value);
  } else {
    store<S::kPart>(r, here, value, address);
  }
}

// Parts that decide which instruction comes next.

// A target is known only once its distance has been loaded, and every load of the next instruction
// waits for that. So the start of the innermost loop is kept in a register, and the loaded target
// merely confirms it, in a branch that the processor predicts and runs ahead of.
CCS_INLINE CodePointer jump(Registers& r, Here here, Word distance) {
  const CodePointer target = r.ip + as_int(distance);
  if (as_int(distance) > 0) return target;
  stop_if_interrupted(r, here);
  if (disguised(target) != r.loop_start) [[unlikely]]
    r.loop_start = disguised(target);
  return r.loop_start;
}

// Nearly all lists are so short that a loop would cost more than their items.
template <typename Action>
CCS_INLINE void for_few(std::size_t count, Action action) {
  if (count == 0) return;
  action(0);
  if (count == 1) return;
  action(1);
  for (std::size_t i = 2; i < count; ++i) action(i);
}

CCS_INLINE void push_slots(Registers& r, CodePointer slots, std::size_t count) {
  for_few(count, [&](std::size_t i) { r.top[i] = r.slot(word_at(slots, i)); });
  r.top += count;
}

CCS_INLINE void push_return_address(Registers& r, CodePointer address) {
  write_unaligned(r.top, address);
  r.top += kReturnAddressWords;
}

template <Part Kind>
CCS_INLINE CodePointer call_routine(Registers& r, Here here) {
  const CodePointer head = here.immediates;
  const CodePointer arguments = head + sizeof(CallHead);
  const std::size_t count = CCS_READ(head, CallHead, argument_count);
  if constexpr (Kind == Part::CallRecursive) {
    const std::size_t live_count = CCS_READ(head, CallHead, live_count);
    if (r.top + live_count > r.processor->limit) [[unlikely]]
      fail_here<Kind>(r, here);
    push_slots(r, arguments + count * sizeof(Address), live_count);
  }
  push_return_address(r, head + CCS_READ(head, CallHead, size));

  std::uint8_t* const parameters = r.memory.base + CCS_READ(head, CallHead, destination);
  for_few(count, [&](std::size_t i) {
    write_unaligned(parameters + i * sizeof(Word), r.slot(word_at(arguments, i)));
  });

  const auto& callee = *static_cast<const Routine*>(CCS_READ(head, CallHead, callee));
  r.frame += CCS_READ(head, CallHead, depth);
  if (r.frame + callee.stack_size > r.env->arena.stack_end() || r.is_interrupted()) [[unlikely]] {
    r.processor->callee = &callee;
    return r.processor->stop;
  }
  return callee.code.data();
}

// The arguments go on the control stack, where a collection finds them.
CCS_INLINE CodePointer call_native(Registers& r, Here here) {
  stop_if_interrupted(r, here);
  const CodePointer head = here.immediates;
  const CodePointer return_address = head + CCS_READ(head, CallHead, size);
  const std::size_t count = CCS_READ(head, CallHead, argument_count);
  Word* const words = r.top;
  push_slots(r, head + sizeof(CallHead), count);
  push_return_address(r, return_address);
  r.write_back(nullptr);
  r.top = words;
  r.env->stack_top = r.frame + CCS_READ(head, CallHead, depth);

  const auto& native = *static_cast<const Native*>(CCS_READ(head, CallHead, callee));
  const Word objects = CCS_READ(head, CallHead, destination);
  const Word result = native.code(native.context, words[0], {words + objects, count - objects});
  if (r.env->yield != Yield::None) [[unlikely]] {
    r.top = r.processor->top;
    r.set_slot(kResultSlot, result);
    return r.processor->stop;
  }
  r.set_slot(CCS_READ(return_address - sizeof(CallTail), CallTail, result), result);
  return return_address;
}

CCS_INLINE CodePointer return_with(Registers& r, Word result) {
  r.top -= kReturnAddressWords;
  const auto return_address = read_unaligned<CodePointer>(r.top);
  const CodePointer tail = return_address - sizeof(CallTail);
  r.frame -= CCS_READ(tail, CallTail, depth);
  if (const std::size_t count = CCS_READ(tail, CallTail, saved_count); count != 0) {
    const CodePointer slots = tail - count * sizeof(Address);
    r.top -= count;
    for_few(count, [&](std::size_t i) { r.set_slot(word_at(slots, i), r.top[i]); });
  }
  r.set_slot(CCS_READ(tail, CallTail, result), result);
  return return_address;
}

CCS_INLINE CodePointer warm(Registers& r, Here here) {
  auto* const spot = static_cast<WarmSpot*>(read_unaligned<void*>(here.immediates));
  if (spot->countdown != 0) [[likely]] {
    --spot->countdown;
    return here.immediates + sizeof(void*);
  }
  r.processor->callee = spot->routine;
  r.processor->hot_spot = spot;
  return r.processor->stop;
}

// Runs the trees of an instruction from the one at `Index` on. Gives the next instruction.
template <std::size_t Number, std::size_t Index = 0>
CCS_INLINE CodePointer execute(Registers& r) {
  using S = Step<Number, Index>;
  constexpr Part kPart = S::kPart;
  const Here here{r.ip + Index, r.ip + S::kOffset};

  if constexpr (kPart == Part::Set && gives_float(S::kFirstOperand)) {
    store_float(r.memory.base + here[0], evaluate<Number, Index + 1>(r));
  } else if constexpr (kPart == Part::Set) {
    r.set_slot(here[0], evaluate<Number, Index + 1>(r));
  } else if constexpr (kPart == Part::JumpIf || kPart == Part::JumpUnless) {
    if ((evaluate<Number, Index + 1>(r) != 0) == (kPart == Part::JumpIf)) {
      return jump(r, here, here[0]);
    }
  } else if constexpr (kPart == Part::Jump) {
    return jump(r, here, here[0]);
  } else if constexpr (kPart == Part::Switch) {
    const Word entry = std::min(evaluate<Number, Index + 1>(r) - here[0], here[1]);
    return jump(r, here, word_at(r.ip + S::kEndOffset, entry));
  } else if constexpr (kPart == Part::Return) {
    return return_with(r, evaluate<Number, Index + 1>(r));
  } else if constexpr (kPart == Part::CallNative) {
    return call_native(r, here);
  } else if constexpr (is_call(kPart)) {
    return call_routine<kPart>(r, here);
  } else if constexpr (kPart == Part::Warm) {
    return warm(r, here);
  } else if constexpr (kPart == Part::Stop) {
    r.write_back(nullptr);
    r.processor->frame = r.frame;
    return nullptr;
  } else if constexpr (kPart == Part::CountLoop) {
    if (!Environment::spend_loop_budget(r.memory)) fail_here<kPart>(r, here);
  } else if constexpr (kPart == Part::Count) {
    ++*read_unaligned<std::uint64_t*>(here.immediates);
  } else if constexpr (kPart == Part::Clear) {
    stop_if_interrupted(r, here);
    r.write_back(here.position);
    Memory{r.memory}.clear(evaluate<Number, Index + 1>(r), here[0]);
  } else {
    write<Number, Index>(r, here);
  }

  if constexpr (S::kEnd < S::kShape.size) {
    return execute<Number, S::kEnd>(r);
  } else {
    return r.ip + S::kEndOffset;
  }
}

}  // namespace ccs::interpreter
