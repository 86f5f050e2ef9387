#include <bit>
#include <cstddef>

#include "vm/jit/heap_layout.h"
#include "vm/jit/x64/conventions.h"

namespace ccs::jit {
namespace x64 {
namespace {

using asmjit::Label;
using namespace x86::regs;

// System V has the callee keep these.
constexpr std::array kHostRegisters = {rbx, rbp, r12, r13, r14, r15};

class ThunkWriter {
 public:
  ThunkWriter(x86::Assembler& assembler, const Exchange& exchange)
      : a_(assembler), exchange_(exchange), leave_(a_.newLabel()) {}

  // The host's stack ends up aligned for calls, with the outer call's `host_stack` on top.
  Label enter() {
    const Label start = begin();
    for (const x86::Gpq& kept : kHostRegisters) a_.push(kept);
    find_exchange();
    a_.push(field(exchange_.host_stack));
    a_.mov(field(exchange_.host_stack), rsp);
    a_.mov(rsp, field(exchange_.top));
    a_.mov(kEnvironment, address_of(exchange_.env));
    a_.mov(kArena, address_of(exchange_.env->memory.base));
    a_.mov(kFrame, field(exchange_.frame));
    a_.mov(rax, rdi);
    for (std::size_t i = 0; i < kArgumentRegisters.size(); ++i) {
      a_.mov(x86::gpd(kArgumentRegisters[i]), field(exchange_.arguments[i]));
    }
    a_.call(rax);
    return start;
  }

  // It follows `enter` at once. The upper half of a result is 0, which is Exit::Returned.
  Label finish() {
    const Label start = here();
    find_exchange();
    a_.bind(leave_);
    a_.mov(field(exchange_.top), rsp);
    a_.mov(rsp, field(exchange_.host_stack));
    a_.pop(field(exchange_.host_stack));
    for (auto kept = kHostRegisters.rbegin(); kept != kHostRegisters.rend(); ++kept) a_.pop(*kept);
    a_.ret();
    return start;
  }

  Label resume() {
    const Label start = begin();
    a_.pop(rax);
    a_.mov(rbp, rsp);  // As after a helper.
    a_.mov(eax, x86::gpd(kArgumentRegisters[0]));
    a_.ret();
    return start;
  }

  // rax is the Callee.
  Label hand_over() {
    const Label start = begin();
    find_exchange();
    a_.mov(field(exchange_.callee), rax);
    a_.mov(field(exchange_.frame), kFrame);
    for (std::size_t i = 0; i < kArgumentRegisters.size(); ++i) {
      a_.mov(field(exchange_.arguments[i]), x86::gpd(kArgumentRegisters[i]));
    }
    leave(Exit::HandedOver);
    return start;
  }

  // eax and edx are the operands of the check.
  Label fault() {
    const Label start = begin();
    find_exchange();
    a_.mov(field(exchange_.arguments[0]), eax);
    a_.mov(field(exchange_.arguments[1]), edx);
    leave(Exit::Faulted);
    return start;
  }

  // Heap::is_unusable, for an eax that is not positive. It changes no register if it returns.
  Label check_usable(Label fault) {
    constexpr Word kDeadState = HeapLayout::kInUse | HeapLayout::kDead;
    const Label start = begin();
    a_.test(eax, eax);
    a_.jz(fault);
    a_.push(rcx);
    a_.push(rdx);
    a_.mov(ecx, eax);
    a_.and_(ecx, exchange_.env->memory.mask);
    a_.shr(ecx, std::countr_zero(HeapLayout::kGranule));
    a_.mov(rdx, address_of(HeapLayout(exchange_.env->heap).states));
    a_.mov(ecx, x86::ptr(rdx, rcx, 2));
    a_.and_(ecx, kDeadState);
    a_.cmp(ecx, kDeadState);
    a_.pop(rdx);
    a_.pop(rcx);
    a_.je(fault);
    a_.ret();
    return start;
  }

 private:
  Label here() {
    const Label label = a_.newLabel();
    a_.bind(label);
    return label;
  }
  Label begin() {
    a_.align(asmjit::AlignMode::kCode, 16);
    return here();
  }

  void find_exchange() { a_.mov(kExchange, address_of(&exchange_)); }

  template <typename T>
  x86::Mem field(const T& member) const {
    return in_exchange(exchange_, member);
  }

  void leave(Exit exit) {
    a_.mov(rax, std::bit_cast<std::uint64_t>(Outcome{0, exit}));
    a_.jmp(leave_);
  }

  x86::Assembler& a_;
  const Exchange& exchange_;
  Label leave_;  // With the Exchange found, and the Outcome in rax.
};

}  // namespace
}  // namespace x64

Thunks backend::make_thunks(
    const Exchange& exchange,
    const std::function<CodePointer(std::span<const std::uint8_t>)>& install) {
  x64::Assembly assembly(Listing::Off);
  x64::ThunkWriter writer(assembly.assembler(), exchange);
  const asmjit::Label enter = writer.enter();
  const asmjit::Label finish = writer.finish();
  const asmjit::Label resume = writer.resume();
  const asmjit::Label hand_over = writer.hand_over();
  const asmjit::Label fault = writer.fault();
  const asmjit::Label check_usable = writer.check_usable(fault);

  const CodePointer code = install(assembly.bytes());
  const auto at = [&](asmjit::Label label) { return code + assembly.offset_of(label); };
  return {at(enter), at(resume), at(finish), at(hand_over), at(fault), at(check_usable)};
}

}  // namespace ccs::jit
