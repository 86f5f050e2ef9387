#include "vm/core/live_registers.h"

#include <algorithm>

namespace ccs {
namespace {

// Each pass carries a register over one more backward jump, and compilers keep few that long.
constexpr int kMostPasses = 16;

constexpr unsigned bit(Register name) { return 1U << static_cast<unsigned>(name); }

constexpr unsigned kAllButSp = ((1U << kRegisterCount) - 1) & ~bit(Register::SP);

struct Effect {
  unsigned reads = 0;
  unsigned writes = 0;
};

Effect effect_of(Instruction instruction) {
  const unsigned a = bit(instruction.a());
  constexpr unsigned kMar = bit(Register::MAR);
  constexpr unsigned kAx = bit(Register::AX);
  switch (instruction.opcode()) {
    case Opcode::LitToReg:
    case Opcode::PopReg:
    case Opcode::NewUserObject:
    case Opcode::NewUserObject2: return {0, a};
    case Opcode::RegToReg: return {a, bit(instruction.b())};
    case Opcode::LoadSpOffs: return {0, kMar};
    case Opcode::MemRead:
    case Opcode::MemReadB:
    case Opcode::MemReadW:
    case Opcode::MemReadPtr: return {kMar, a};
    case Opcode::MemWrite:
    case Opcode::MemWriteB:
    case Opcode::MemWriteW:
    case Opcode::MemWritePtr:
    case Opcode::MemInitPtr:
    case Opcode::DynamicBounds: return {a | kMar};
    case Opcode::WriteLit:
    case Opcode::ZeroMemory:
    case Opcode::MemZeroPtr:
    case Opcode::MemZeroPtrNd:
    case Opcode::CheckNull: return {kMar};
    case Opcode::Ret:
    case Opcode::Jz:
    case Opcode::Jnz:
    case Opcode::DynamicCast: return {kAx};
    case Opcode::CallObj: return {a, bit(Register::OP)};
    // A call reads OP only as the object that CALLOBJ has just put there.
    case Opcode::Call:
    case Opcode::CallAs:
    case Opcode::CallExt: return {0, kAx};
    default: break;
  }
  const std::string_view operands = info(instruction.opcode()).operands;
  if (operands == "rr") return {a | bit(instruction.b())};
  return {operands.starts_with('r') ? a : 0};
}

}  // namespace

LiveRegisters::LiveRegisters(const Function& function)
    : entry_(function.entry), sets_(function.end - function.entry + 1) {
  std::vector<Instruction> instructions;
  for (std::uint32_t at = function.entry; at < function.end; at = instructions.back().end()) {
    instructions.push_back(function.at(at));
  }
  std::ranges::reverse(instructions);
  // A jump that cannot be reached has not been verified.
  const auto set_at = [&](std::uint32_t position) -> unsigned {
    return position - entry_ < sets_.size() ? sets_[position - entry_] : 0;
  };

  for (int pass = 0; pass < kMostPasses; ++pass) {
    bool has_changed = false;
    for (const Instruction instruction : instructions) {
      const Opcode opcode = instruction.opcode();
      unsigned live =
          opcode == Opcode::Jmp || opcode == Opcode::Ret ? 0 : set_at(instruction.end());
      if (instruction.is_jump()) live |= set_at(instruction.jump_target());
      const Effect effect = effect_of(instruction);
      live = ((live & ~effect.writes) | effect.reads) & kAllButSp;
      std::uint8_t& set = sets_[instruction.position() - entry_];
      has_changed = has_changed || live != set;
      set = static_cast<std::uint8_t>(live);
    }
    if (!has_changed) return;
  }
  std::ranges::fill(sets_, kAllButSp);
}

}  // namespace ccs
