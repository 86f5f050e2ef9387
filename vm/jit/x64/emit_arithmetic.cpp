// The result's register may be that of an input, so each sequence reads its inputs first.
#include <bit>

#include "vm/jit/x64/emitter.h"

namespace ccs::jit::x64 {
namespace {

using namespace x86::regs;
using x86::Inst::Id;

constexpr Word kSignBit = 31;

x86::CondCode condition_for(ir::Op comparison) {
  switch (comparison) {
    case ir::Op::Eq: return x86::CondCode::kE;
    case ir::Op::Lt: return x86::CondCode::kL;
    case ir::Op::Le: return x86::CondCode::kLE;
    case ir::Op::Gt: return x86::CondCode::kG;
    case ir::Op::Ge: return x86::CondCode::kGE;
    case ir::Op::FGt: return x86::CondCode::kA;  // These two are false for NaN.
    case ir::Op::FGe: return x86::CondCode::kAE;
    default: return x86::CondCode::kNE;
  }
}

}  // namespace

void Emitter::emit_binary(Id id, const Instruction& instruction) {
  const Location to = instruction.to;
  Location a = instruction.inputs[0].at;
  Location b = instruction.inputs[1].at;
  if (to == b && id != Id::kIdSub) std::swap(a, b);
  const Location work = to == b && a != b ? Location::in_register(kScratch.id()) : to;
  move({work, a});
  a_.emit(id, gp(work), operand(b));
  move({to, work});
}

void Emitter::emit_add(const Instruction& add) {
  const Location a = add.inputs[0].at;
  const Location b = add.inputs[1].at;
  if (add.to == a || add.to == b || b.kind == Location::Kind::Slot) {
    return emit_binary(Id::kIdAdd, add);
  }
  a_.lea(gp(add.to), b.is_constant() ? x86::ptr(gp(a).r64(), as_int(b.number))
                                     : x86::ptr(gp(a).r64(), gp(b).r64()));
}

void Emitter::emit_multiply(const Instruction& multiply) {
  const Location b = multiply.inputs[1].at;
  if (!b.is_constant()) return emit_binary(Id::kIdImul, multiply);
  const x86::Gpd to = gp(multiply.to);
  const x86::Gpd a = gp(multiply.inputs[0]);
  const Word factor = b.number;
  if (factor == 2 || factor == 3 || factor == 5 || factor == 9) {
    a_.lea(to, x86::ptr(a.r64(), a.r64(), to_word(std::countr_zero(factor - 1))));
  } else if (std::has_single_bit(factor)) {
    move({multiply.to, multiply.inputs[0].at});
    if (factor != 1) a_.shl(to, std::countr_zero(factor));
  } else {
    a_.imul(to, a, as_int(factor));
  }
}

void Emitter::emit_shift(const Instruction& shift) {
  const bool is_left = shift.code == Code::Shl;
  const Location count = shift.inputs[1].at;
  if (count.is_constant()) {
    move({shift.to, shift.inputs[0].at});
    a_.emit(is_left ? Id::kIdShl : Id::kIdSar, gp(shift.to), count.number & kSignBit);
  } else {
    a_.emit(is_left ? Id::kIdShlx : Id::kIdSarx, gp(shift.to), gp(shift.inputs[0]), gp(count));
  }
}

// idiv needs rdx, whose value waits in the spare register. It would trap on the least int by -1.
void Emitter::emit_division(const Instruction& division) {
  const x86::Gpq spare = gp(division.spares[0]).r64();
  const x86::Gpd b = gp(division.inputs[1]);
  const Label done = a_.newLabel();
  a_.mov(eax, gp(division.inputs[0]));
  if (division.immediates[0] == 0) {
    const Label is_ordinary = a_.newLabel();
    a_.test(b, b);
    a_.jz(fault_of(division));
    a_.cmp(b, -1);
    a_.short_().jne(is_ordinary);
    division.code == Code::Div ? a_.neg(eax) : a_.xor_(eax, eax);
    a_.short_().jmp(done);
    a_.bind(is_ordinary);
  }
  a_.mov(spare, rdx);
  a_.cdq(edx, eax);
  a_.idiv(edx, eax, b == edx ? spare.r32() : b);
  if (division.code == Code::Mod) a_.mov(eax, edx);
  a_.mov(rdx, spare);
  a_.bind(done);
  a_.mov(gp(division.to), eax);
}

void Emitter::emit_constant_division(const Instruction& division) {
  const auto [multiplier, shift, divisor] = division.immediates;
  if (std::has_single_bit(divisor)) return emit_power_of_two_division(division);
  const x86::Gpd a = gp(division.inputs[0]);
  const bool may_be_negative = division.code == Code::DivBy || division.code == Code::ModBy;
  may_be_negative ? a_.movsxd(rax, a) : a_.mov(eax, a);
  a_.imul(rax, constant(multiplier));
  a_.sar(rax, shift);
  if (may_be_negative) {
    a_.bt(a, kSignBit);
    a_.adc(eax, 0);
  }
  if (division.code == Code::DivBy || division.code == Code::NaturalDivBy) {
    a_.mov(gp(division.to), eax);
  } else {
    a_.imul(eax, eax, -as_int(divisor));
    a_.lea(gp(division.to), x86::ptr(a.r64(), rax));
  }
}

void Emitter::emit_power_of_two_division(const Instruction& division) {
  const std::int32_t divisor = as_int(division.immediates[2]);
  const x86::Gpd to = gp(division.to);
  const x86::Gpd a = gp(division.inputs[0]);
  if (division.code == Code::DivBy || division.code == Code::ModBy) {
    a_.lea(eax, x86::ptr(a.r64(), divisor - 1));  // So as to round towards zero.
    a_.test(a, a);
    a_.cmovns(eax, a);
  }
  move({division.to, division.code == Code::DivBy ? Location::in_register(kScratch.id())
                                                  : division.inputs[0].at});
  if (division.code == Code::ModBy) {
    a_.and_(eax, -divisor);
    a_.sub(to, eax);
  } else if (division.code == Code::NaturalModBy) {
    a_.and_(to, divisor - 1);
  } else {
    a_.sar(to, std::countr_zero(to_word(divisor)));
  }
}

x86::CondCode Emitter::compare(const Instruction& instruction) {
  const Input& a = instruction.inputs[0];
  const Location b = instruction.inputs[1].at;
  if (ir::is_float_ordering(instruction.condition)) {
    a_.emit(Id::kIdVucomiss, xmm(a), float_operand(b));
  } else if (instruction.condition == ir::Op::And) {
    b.is_constant() ? a_.test(gp(a), as_int(b.number)) : a_.emit(Id::kIdTest, operand(b), gp(a));
  } else if (b == Location{Location::Kind::Constant, 0}) {
    a_.test(gp(a), gp(a));
  } else {
    a_.emit(Id::kIdCmp, gp(a), operand(b));
  }
  return condition_for(instruction.condition);
}

void Emitter::emit_select(const Instruction& select) {
  if (select.to.is_float_register()) return emit_float_select(select);
  Condition condition = compare(select);
  Location chosen = select.inputs[2].at;
  Location otherwise = select.inputs[3].at;
  if (select.to == chosen || (chosen.is_constant() && select.to != otherwise)) {
    std::swap(chosen, otherwise);
    condition = x86::negateCond(condition);
  }
  if (chosen.is_constant()) a_.mov(eax, chosen.number);
  if (select.to != otherwise) a_.emit(Id::kIdMov, gp(select.to), operand(otherwise));
  a_.emit(x86::Inst::cmovccFromCond(condition), gp(select.to),
          chosen.is_constant() ? Operand(eax) : operand(chosen));
}

// A blend goes by the sign of its mask.
void Emitter::emit_float_select(const Instruction& select) {
  const Inputs& in = select.inputs;
  if (ir::is_float_ordering(select.condition)) {
    const x86::VCmpImm test =
        select.condition == ir::Op::FGt ? x86::VCmpImm::kGT_OQ : x86::VCmpImm::kGE_OQ;
    a_.emit(Id::kIdVcmpss, kFloatScratch, xmm(in[0]), float_operand(in[1].at), asmjit::Imm(test));
  } else {
    a_.set(compare(select), al);
    a_.shl(eax, kSignBit);
    a_.vmovd(kFloatScratch, eax);
  }
  a_.vblendvps(xmm(select.to), xmm(in[3]), xmm(in[2]), kFloatScratch);
}

void Emitter::emit_float_arithmetic(const Instruction& instruction) {
  const Location to = instruction.to;
  const Input& a = instruction.inputs.front();
  const Location b = instruction.inputs.back().at;
  switch (instruction.code) {
    case Code::FAdd: a_.emit(Id::kIdVaddss, xmm(to), xmm(a), float_operand(b)); return;
    case Code::FSub: a_.emit(Id::kIdVsubss, xmm(to), xmm(a), float_operand(b)); return;
    case Code::FMul: a_.emit(Id::kIdVmulss, xmm(to), xmm(a), float_operand(b)); return;
    case Code::FDiv:
      if (!b.is_constant()) {
        const SlowPath zero_or_nan = slow_path_of(instruction);
        a_.vucomiss(xmm(b), constant(0, kWordSize));
        a_.je(zero_or_nan.start);
        a_.bind(zero_or_nan.back);
      } else if (as_float(b.number) == 0) {
        a_.jmp(fault_of(instruction));
      }
      a_.emit(Id::kIdVdivss, xmm(to), xmm(a), float_operand(b));
      return;
    case Code::Sqrt:
      a_.vxorps(kFloatScratch, kFloatScratch, kFloatScratch);
      a_.vucomiss(kFloatScratch, xmm(a));
      a_.ja(fault_of(instruction));
      a_.vsqrtss(xmm(to), xmm(a), xmm(a));
      return;
    default:
      a_.vxorps(xmm(to), xmm(to), xmm(to));  // Or the conversion would wait for its old value.
      a_.vcvtsi2ss(xmm(to), xmm(to), gp(a));
  }
}

void Emitter::emit_rounding(const Instruction& rounding) {
  constexpr std::uint32_t kVectorSize = 16;
  const x86::Xmm a = xmm(rounding.inputs[0]);
  if (rounding.code == Code::Round) {
    a_.vandps(kFloatScratch, a, constant(1U << kSignBit, kVectorSize));
    a_.vorps(kFloatScratch, kFloatScratch, constant(to_word(ir::kNearlyHalf), kVectorSize));
    a_.vaddss(kFloatScratch, kFloatScratch, a);
  } else {
    const x86::RoundImm direction =
        rounding.code == Code::Ceil ? x86::RoundImm::kUp : x86::RoundImm::kDown;
    a_.vroundss(kFloatScratch, a, a, direction | x86::RoundImm::kSuppress);
  }
  a_.vcvttss2si(gp(rounding.to), kFloatScratch);
}

}  // namespace ccs::jit::x64
