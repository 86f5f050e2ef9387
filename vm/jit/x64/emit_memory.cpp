// Accesses to the arena, their checks, and the paths of the heap that need no call.
#include <bit>
#include <cstddef>

#include "vm/jit/x64/emitter.h"

namespace ccs::jit::x64 {
namespace {

using namespace x86::regs;
using x86::Inst::Id;

constexpr int kGranuleShift = std::countr_zero(HeapLayout::kGranule);
constexpr Word kVectorSize = 16;

x86::Mem in_arena(x86::Gpd address, std::int32_t offset = 0, std::uint32_t size = kWordSize) {
  return x86::ptr(kArena, address.r64(), 0, offset, size);
}

x86::Mem in_header(x86::Gpd object, std::size_t member) {
  return in_arena(object, static_cast<std::int32_t>(member - sizeof(ObjectHeader)));
}

x86::Mem sized(x86::Mem place, std::uint32_t size) {
  place.setSize(size);
  return place;
}

}  // namespace

void Emitter::mask(x86::Gpd to, x86::Gpd address, Word offset) {
  if (offset != 0) {
    a_.lea(to, x86::ptr(address.r64(), as_int(offset)));
  } else if (to != address) {
    a_.mov(to, address);
  }
  a_.and_(to, context_.env.memory.mask);
}

void Emitter::emit_access(const Instruction& access) {
  const Inputs& in = access.inputs;
  const x86::Gpq base = in[0].at.is_register()       ? gp(in[0]).r64()
                        : access.address.is_in_frame ? kFrame
                                                     : kArena;
  x86::Mem place = x86::dword_ptr(base, access.address.offset);
  if (in[1].at.is_register()) {
    place.setIndex(gp(in[1]).r64(), to_word(std::countr_zero(access.address.scale)));
  }
  const Location to = access.to;
  switch (access.code) {
    case Code::Load8: a_.movzx(gp(to), sized(place, 1)); return;
    case Code::Load16: a_.movsx(gp(to), sized(place, 2)); return;
    case Code::Load32:
      to.is_float_register() ? a_.vmovss(xmm(to), place) : a_.mov(gp(to), place);
      return;
    case Code::Store32: return store_word(place, in[2].at);
    case Code::Clear: return clear(place, access.immediates[0]);
    default: break;
  }
  const bool is_byte = access.code == Code::Store8;
  const Location value = in[2].at;
  if (value.is_constant()) {
    a_.mov(sized(place, is_byte ? 1 : 2), value.number & (is_byte ? 0xFF : 0xFFFF));
    return;
  }
  if (!value.is_register()) a_.mov(eax, slot(value.number));
  const x86::Gpd whole = value.is_register() ? gp(value) : eax;
  is_byte ? a_.mov(sized(place, 1), whole.r8()) : a_.mov(sized(place, 2), whole.r16());
}

void Emitter::clear(x86::Mem start, Word size) {
  if (size >= kVectorSize) a_.vxorps(kFloatScratch, kFloatScratch, kFloatScratch);
  for (Word done = 0; done < size;) {
    const Word piece = std::min(std::bit_floor(size - done), kVectorSize);
    const x86::Mem place = sized(start.cloneAdjusted(done), piece);
    piece == kVectorSize ? a_.vmovups(place, kFloatScratch) : a_.mov(place, 0);
    done += piece;
  }
}

void Emitter::emit_null_check(const Instruction& check) {
  const x86::Gpd address = gp(check.inputs[0]);
  a_.test(address, address);
  if (check.code == Code::NonNullString) {
    a_.jz(fault_of(check));
  } else {
    const SlowPath null_or_mortal = slow_path_of(check);
    a_.jle(null_or_mortal.start);
    a_.bind(null_or_mortal.back);
  }
}

void Emitter::emit_element(const Instruction& element) {
  const x86::Gpd to = gp(element.to);
  const x86::Gpd array = gp(element.inputs[0]);
  const x86::Gpq index = gp(element.inputs[1]).r64();
  const Word size = element.immediates[0];
  mask(eax, array);
  a_.mov(eax, in_header(eax, offsetof(ObjectHeader, size)));
  if (std::has_single_bit(size)) {
    a_.mov(to.r64(), index);
    if (size != 1) a_.shl(to.r64(), std::countr_zero(size));
  } else {
    a_.imul(to.r64(), index, size);
  }
  a_.cmp(to.r64(), rax);
  a_.jae(fault_of(element));
  a_.add(to, array);
}

void Emitter::emit_array_size(const Instruction& instruction) {
  const x86::Gpd to = gp(instruction.to);
  const x86::Gpd room = gp(instruction.spares[0]);
  mask(eax, gp(instruction.inputs[0]));
  a_.mov(to, in_header(eax, offsetof(ObjectHeader, size)));
  a_.mov(room, context_.env.memory.mask + 1);
  a_.sub(room, eax);
  a_.cmp(to, room);
  a_.cmova(to, room);
}

// The helper is for text with characters of several bytes.
void Emitter::emit_char_at(const Instruction& instruction) {
  const x86::Gpd to = gp(instruction.to);
  const x86::Gpd text = gp(instruction.inputs[0]);
  const x86::Gpd index = gp(instruction.inputs[1]);
  const SlowPath slow = slow_path_of(instruction);
  a_.xor_(to, to);
  a_.mov(eax, in_header(text, offsetof(ObjectHeader, length)));
  a_.cmp(index, eax);
  a_.jae(slow.back);
  a_.cmp(eax, in_header(text, offsetof(ObjectHeader, size)));
  a_.jne(slow.start);
  a_.lea(eax, x86::ptr(text.r64(), index.r64()));
  mask(eax, eax);
  a_.movzx(to, in_arena(eax, 0, 1));
  a_.bind(slow.back);
}

// Most texts differ in their first byte. The helper is for the others, and for null.
void Emitter::emit_same_text(const Instruction& instruction) {
  const x86::Gpd to = gp(instruction.to);
  const x86::Gpd spare = gp(instruction.spares[0]);
  const SlowPath slow = slow_path_of(instruction);
  for (const auto& [text, byte] :
       {std::pair(gp(instruction.inputs[0]), to), std::pair(gp(instruction.inputs[1]), spare)}) {
    a_.test(text, text);
    a_.jz(slow.start);
    mask(eax, text);
    a_.movzx(byte, in_arena(eax, 0, 1));
  }
  a_.cmp(to, spare);
  a_.je(slow.start);
  a_.xor_(to, to);
  a_.bind(slow.back);
}

// The native is for errors, for no characters, and for characters of several bytes.
void Emitter::emit_slice(const Instruction& call) {
  const x86::Gpd to = gp(call.to);
  const x86::Gpd text = gp(call.inputs[0]);
  const x86::Gpd index = gp(call.inputs[1]);
  const x86::Gpd count = gp(call.inputs[2]);
  const SlowPath slow = slow_path_of(call);
  a_.test(count, count);
  a_.jle(slow.start);
  mask(to, text);
  a_.mov(eax, in_header(to, offsetof(ObjectHeader, length)));
  a_.cmp(eax, in_header(to, offsetof(ObjectHeader, size)));
  a_.jne(slow.start);
  a_.cmp(index, eax);
  a_.ja(slow.start);
  a_.add(to, index);
  a_.bind(slow.back);
}

// A budget of 0 sets the carry, and so stays 0.
void Emitter::emit_count_loop(const Instruction& instruction) {
  const x86::Mem budget = x86::dword_ptr(kArena, as_int(Environment::loop_budget()));
  a_.mov(eax, budget);
  a_.cmp(eax, 1);
  a_.je(fault_of(instruction));
  a_.adc(eax, -1);
  a_.mov(budget, eax);
}

void Emitter::emit_allocate(const Instruction& call) {
  const ObjectHeader header = *small_object_of(call);
  const Word size = Word{sizeof header} + header.size;
  const x86::Gpd block = gp(call.to);
  const x86::Gpd spare = gp(call.spares[0]);
  const x86::Mem free_list = in_environment(heap_.free_list_for(size), sizeof(Address));
  const SlowPath slow = slow_path_of(call);
  a_.mov(block, free_list);
  a_.test(block, block);
  a_.jz(slow.start);
  a_.sub(in_environment(heap_.budget, sizeof *heap_.budget), size);
  a_.js(slow.start);

  a_.mov(eax, block);
  a_.shr(eax, kGranuleShift - 2);
  a_.add(rax, pointer_to(heap_.states));
  a_.mov(spare, x86::ptr(rax));
  a_.mov(free_list, spare);
  a_.mov(x86::dword_ptr(rax), HeapLayout::kInUse | HeapLayout::kUnclaimed | HeapLayout::kReached);
  a_.add(in_environment(heap_.bytes_in_use, sizeof *heap_.bytes_in_use),
         HeapLayout::block_size_for(size));
  list_as_unclaimed(block);

  // The first granule has the header, and one word of the object.
  a_.mov(rax, number_of(header.type) | std::uint64_t{header.length} << 32);
  a_.mov(in_arena(block, 0, sizeof(std::uint64_t)), rax);
  a_.mov(in_arena(block, offsetof(ObjectHeader, size), sizeof(std::uint64_t)), header.size);
  clear(in_arena(block, HeapLayout::kGranule), (size - 1) & ~(HeapLayout::kGranule - 1));
  a_.add(block, sizeof header);
  a_.bind(slow.back);
}

void Emitter::list_as_unclaimed(x86::Gpd block) {
  const x86::Mem end = in_environment(heap_.unclaimed_end, sizeof(Address*));
  a_.mov(rax, end);
  a_.mov(x86::ptr(rax), block);
  a_.add(rax, sizeof(Address));
  a_.mov(end, rax);
}

// The helper is for the stack, fixed objects, the cycle collector's suspects, and the first store
// to each global.
void Emitter::emit_store_handle(const Instruction& store) {
  const Location object = store.inputs[0].at;
  const x86::Gpd place = gp(store.inputs[1]);
  const x86::Gpd first = gp(store.spares[0]);
  const x86::Gpd second = gp(store.spares[1]);
  const SlowPath slow = slow_path_of(store);
  require_counted_place(place, first, slow.start);

  a_.mov(rax, pointer_to(heap_.states));
  move({store.spares[1], object});
  if (object != Location{Location::Kind::Constant, 0}) {
    const Label retained = a_.newLabel();
    const x86::Mem state = x86::dword_ptr(rax, first.r64(), 2);
    a_.test(second, second);
    a_.short_().jz(retained);
    mask(first, second);
    a_.shr(first, kGranuleShift);
    a_.test(state, HeapLayout::kReached);
    a_.jz(slow.start);
    a_.add(state, HeapLayout::kOneReference);
    a_.bind(retained);
  }
  a_.mov(first, in_arena(place));
  a_.mov(in_arena(place), second);
  a_.test(first, first);
  a_.jz(slow.back);
  release(first, second);
  a_.bind(slow.back);
}

// A place in an object, or one that has had a handle before.
void Emitter::require_counted_place(x86::Gpd place, x86::Gpd spare, Label otherwise) {
  const Label is_counted = a_.newLabel();
  a_.mov(eax, place);
  a_.shr(eax, std::countr_zero(kPageSize));
  a_.imul(eax, eax, HeapLayout::kPageEntrySize);
  a_.add(rax, pointer_to(heap_.first_block_size));
  a_.cmp(x86::dword_ptr(rax), 0);
  a_.short_().jne(is_counted);
  a_.mov(spare, place);
  a_.shr(spare, 5);
  a_.mov(rax, pointer_to(heap_.handle_places));
  a_.mov(eax, x86::ptr(rax, spare.r64(), 2));
  a_.bt(eax, place);
  a_.jnc(otherwise);
  a_.bind(is_counted);
}

// rax has the table of states.
void Emitter::release(x86::Gpd object, x86::Gpd spare) {
  const x86::Mem state = x86::dword_ptr(rax, object.r64(), 2);
  const Label done = a_.newLabel();
  mask(object, object);
  a_.shr(object, kGranuleShift);
  a_.mov(spare, state);
  a_.test(spare, HeapLayout::kInUse);
  a_.short_().jz(done);
  a_.sub(spare, HeapLayout::kOneReference);
  a_.short_().jb(done);
  a_.mov(state, spare);
  a_.test(spare, as_int(HeapLayout::kUnclaimed | (0 - HeapLayout::kOneReference)));
  a_.short_().jnz(done);
  a_.or_(state, HeapLayout::kUnclaimed);
  a_.shl(object, kGranuleShift);
  list_as_unclaimed(object);
  a_.bind(done);
}

}  // namespace ccs::jit::x64
