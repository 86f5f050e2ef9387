// What each instruction does. execute<N> walks shape N while it is being compiled, and leaves
// straight code with no trace of the tree.
//
// Rules for editing:
// - Everything here must be inlined, and the address of Registers must never be passed to what is
//   not. Otherwise the state of the loop ends up in memory.
// - Slots and memory belong to the script. Mask every address that comes from them.
// - Before anything that can raise a fault or look at the frames, write back the position.
#pragma once

#include "vm/fault.h"
#include "vm/interpreter/dispatch.h"
#include "vm/interpreter/instruction_set.h"

#define CCS_INLINE [[gnu::always_inline]] inline

namespace ccs::interpreter {

struct Registers {
  CodePointer ip;  // The start of the instruction that is running.
  Memory memory;
  Word* top;
  Address frame;
  Environment* env;
  Processor* processor;

  CCS_INLINE Word slot(Address address) const {
    return read_unaligned<Word>(memory.base + address);
  }
  CCS_INLINE void set_slot(Address address, Word value) const {
    write_unaligned(memory.base + address, value);
  }
  CCS_INLINE bool is_interrupted() const {
    return env->is_interrupted.load(std::memory_order_relaxed);
  }
  CCS_INLINE void write_back(CodePointer position) const {
    processor->top = top;
    processor->position = position;
  }
};

// Raises the fault of a part that has failed on these operands and this first immediate.
[[noreturn, gnu::cold]] void fail(Processor& processor, Part part, Word a, Word b, Word n);

// The part at `Index` of instruction `Number`.
template <std::size_t Number, std::size_t Index>
struct Step {
  static constexpr const Shape& kShape = kInstructionSet[Number];
  static constexpr Part kPart = kShape[Index];
  static constexpr std::size_t kEnd = kShape.end_of(Index);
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

// Parts with a value.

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
CCS_INLINE Word apply<Part::NonNull>(Registers& r, Here here, Word address, Word) {
  if (ir::fails(ir::Op::NonNull, address, 0, here[0])) [[unlikely]] {
    if (r.env->heap.is_unusable(address)) fail_here<Part::NonNull>(r, here, address);
  }
  return address;
}
template <>
CCS_INLINE Word apply<Part::Load8>(Registers& r, Here here, Word address, Word) {
  return r.memory.load<std::uint8_t>(address + here[0]);
}
template <>
CCS_INLINE Word apply<Part::Load16>(Registers& r, Here here, Word address, Word) {
  return to_word(r.memory.load<std::int16_t>(address + here[0]));
}
template <>
CCS_INLINE Word apply<Part::Load32>(Registers& r, Here here, Word address, Word) {
  return r.memory.load(address + here[0]);
}
template <>
CCS_INLINE Word apply<Part::Element>(Registers& r, Here here, Word array, Word index) {
  const std::uint64_t offset = std::uint64_t{index} * here[0];
  if (offset >= ObjectHeader::of(r.memory, array).size) [[unlikely]] {
    fail_here<Part::Element>(r, here, array, index, here[0]);
  }
  return array + static_cast<Word>(offset);
}
template <>
CCS_INLINE Word apply<Part::CharAt>(Registers& r, Here, Word string, Word index) {
  const ObjectHeader header = ObjectHeader::of(r.memory, string);
  if (index >= header.length) return 0;
  if (header.length != header.size) [[unlikely]]
    return r.env->strings.char_at(string, index);
  return r.memory.load<std::uint8_t>(string + index);
}
template <>
CCS_INLINE Word apply<Part::Cast>(Registers& r, Here here, Word object, Word) {
  return r.env->heap.cast(object, TypeId{here[0]});
}
template <>
CCS_INLINE Word apply<Part::SameText>(Registers& r, Here here, Word a, Word b) {
  if (a == 0 || b == 0) [[unlikely]]
    fail_here<Part::NonNullString>(r, here);
  return to_word(r.env->strings.equal(a, b));
}

template <std::size_t Number, std::size_t Index>
CCS_INLINE Word evaluate(Registers& r) {
  using S = Step<Number, Index>;
  constexpr std::size_t kOperands = describe(S::kPart).operands;
  const Here here{r.ip + Index, r.ip + S::kOffset};
  if constexpr (kOperands == 0) {
    return apply<S::kPart>(r, here, 0, 0);
  } else if constexpr (kOperands == 1) {
    return apply<S::kPart>(r, here, evaluate<Number, Index + 1>(r), 0);
  } else {
    constexpr std::size_t kSecond = S::kShape.end_of(Index + 1);
    const Word a = evaluate<Number, Index + 1>(r);
    const Word b = evaluate<Number, kSecond>(r);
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
    r.memory.store(address, ir::compute(kOp, r.memory.load(address), value, 0, 0, 0));
  }
}

// Parts that decide which instruction comes next.

CCS_INLINE CodePointer jump(Registers& r, Here here, Word distance) {
  if (r.is_interrupted()) [[unlikely]]
    fail_here<Part::Jump>(r, here);
  return r.ip + as_int(distance);
}

// Nearly all lists are this short, and are copied without a loop. All words are read before the
// first is written, since a recursive call passes its parameters to themselves.
template <typename Read, typename Write>
CCS_INLINE bool copy_few(std::uint32_t count, Read read, Write write) {
  if (count == 0) return true;
  const Word first = read(0);
  if (count > 1) {
    const Word second = read(1);
    if (count > 2) {
      if (count > 3) return false;
      write(2, read(2));
    }
    write(1, second);
  }
  write(0, first);
  return true;
}

CCS_INLINE void push_slots(Registers& r, CodePointer slots, std::uint32_t count) {
  Word* const words = r.top;
  const auto read = [&](std::size_t i) { return r.slot(word_at(slots, i)); };
  const auto write = [&](std::size_t i, Word value) { words[i] = value; };
  if (!copy_few(count, read, write)) {
    for (std::size_t i = 0; i < count; ++i) write(i, read(i));
  }
  r.top += count;
}

CCS_INLINE void pop_slots(Registers& r, CodePointer slots, std::uint32_t count) {
  r.top -= count;
  const auto read = [&](std::size_t i) { return r.top[i]; };
  const auto write = [&](std::size_t i, Word value) { r.set_slot(word_at(slots, i), value); };
  if (!copy_few(count, read, write)) {
    for (std::size_t i = 0; i < count; ++i) write(i, read(i));
  }
}

CCS_INLINE void push_return_address(Registers& r, CodePointer address) {
  write_unaligned(r.top, address);
  r.top += kReturnAddressWords;
}

template <Part Kind>
CCS_INLINE CodePointer call_routine(Registers& r, Here here) {
  const auto head = read_unaligned<CallHead>(here.immediates);
  const CodePointer arguments = here.immediates + sizeof head;
  const CodePointer return_address = here.immediates + head.size;
  if constexpr (Kind == Part::CallRecursive) {
    const std::uint32_t count = CallTail::before(return_address).saved_count;
    if (r.top + count > r.processor->limit) [[unlikely]]
      fail_here<Kind>(r, here);
    push_slots(r, arguments + head.argument_count * sizeof(Address), count);
  }
  push_return_address(r, return_address);

  const auto read = [&](std::size_t i) { return r.slot(word_at(arguments, i)); };
  const auto write = [&](std::size_t i, Word value) {
    write_unaligned(r.memory.base + head.destination + i * sizeof value, value);
  };
  if (!copy_few(head.argument_count, read, write)) {
    for (std::size_t i = 0; i < head.argument_count; ++i) r.top[i] = read(i);
    for (std::size_t i = 0; i < head.argument_count; ++i) write(i, r.top[i]);
  }

  const auto& callee = *static_cast<const Routine*>(head.callee);
  r.frame += head.depth;
  if (r.frame + callee.stack_size > r.env->arena.stack_end() || r.is_interrupted()) [[unlikely]] {
    r.processor->callee = &callee;
    return r.processor->stop;
  }
  return callee.code.data();
}

// The arguments go on the control stack, where a collection finds them.
CCS_INLINE CodePointer call_native(Registers& r, Here here) {
  const auto head = read_unaligned<CallHead>(here.immediates);
  const CodePointer return_address = here.immediates + head.size;
  Word* const words = r.top;
  push_slots(r, here.immediates + sizeof head, head.argument_count);
  push_return_address(r, return_address);
  r.write_back(nullptr);
  r.top = words;
  r.env->stack_top = r.frame + head.depth;

  const auto& native = *static_cast<const Native*>(head.callee);
  const Word objects = head.destination;
  const Word result = native.code(native.context, objects != 0 ? words[0] : 0,
                                  {words + objects, head.argument_count - objects});
  r.set_slot(CallTail::before(return_address).result, result);
  return return_address;
}

CCS_INLINE CodePointer return_with(Registers& r, Word result) {
  r.top -= kReturnAddressWords;
  const auto return_address = read_unaligned<CodePointer>(r.top);
  const CallTail tail = CallTail::before(return_address);
  r.frame -= tail.depth;
  if (tail.saved_count != 0) pop_slots(r, tail.live_slots(return_address), tail.saved_count);
  r.set_slot(tail.result, result);
  return return_address;
}

// Runs the trees of an instruction from the one at `Index` on. Gives the next instruction.
template <std::size_t Number, std::size_t Index = 0>
CCS_INLINE CodePointer execute(Registers& r) {
  using S = Step<Number, Index>;
  constexpr Part kPart = S::kPart;
  const Here here{r.ip + Index, r.ip + S::kOffset};

  if constexpr (kPart == Part::Set) {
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
  } else if constexpr (kPart == Part::Stop) {
    r.write_back(nullptr);
    r.processor->frame = r.frame;
    return nullptr;
  } else if constexpr (kPart == Part::CountLoop) {
    if (!Environment::spend_loop_budget(r.memory)) fail_here<kPart>(r, here);
  } else if constexpr (kPart == Part::Clear) {
    r.write_back(here.position);
    Memory{r.memory}.clear(evaluate<Number, Index + 1>(r), here[0]);
  } else {
    const Word value = evaluate<Number, Index + 1>(r);
    const Address address = evaluate<Number, S::kShape.end_of(Index + 1)>(r);
    store<kPart>(r, here, value, address + here[0]);
  }

  if constexpr (S::kEnd < S::kShape.size) {
    return execute<Number, S::kEnd>(r);
  } else {
    return r.ip + S::kEndOffset;
  }
}

}  // namespace ccs::interpreter
