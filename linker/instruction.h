// A view of one bytecode instruction. The code must hold a whole, valid instruction there.
#pragma once

#include <cstdint>
#include <span>

#include "ccscript/opcodes.h"

namespace ccs {

// The size of a register, a pushed value, an argument and a return address, in bytes.
inline constexpr std::uint32_t kWordSize = 4;

class Instruction {
 public:
  Instruction(std::span<const std::int32_t> code, std::uint32_t position)
      : words_(code.data() + position), position_(position) {}

  Opcode opcode() const { return static_cast<Opcode>(words_[0]); }
  std::uint32_t position() const { return position_; }
  std::uint32_t end() const { return position_ + info(opcode()).length(); }

  Register reg(std::uint32_t operand = 0) const {
    return static_cast<Register>(words_[1 + operand]);
  }
  std::uint32_t literal(std::uint32_t operand = 0) const {
    return static_cast<std::uint32_t>(words_[1 + operand]);
  }

  // The register operands, in order, with AX for one that the instruction lacks.
  Register a() const { return info(opcode()).operands.starts_with('r') ? reg(0) : Register::AX; }
  Register b() const { return info(opcode()).operands == "rr" ? reg(1) : Register::AX; }
  std::uint32_t last_literal() const {
    return static_cast<std::uint32_t>(words_[end() - position_ - 1]);
  }

  bool moves_sp() const {
    return (opcode() == Opcode::Add || opcode() == Opcode::Sub) && reg() == Register::SP;
  }
  std::int64_t sp_change() const {
    return opcode() == Opcode::Add ? words_[2] : -std::int64_t{words_[2]};
  }

  bool is_jump() const {
    return opcode() == Opcode::Jmp || opcode() == Opcode::Jz || opcode() == Opcode::Jnz;
  }
  std::uint32_t jump_target() const { return end() + literal(); }

  // The literal of the LITTOREG before a call. The verifier sees to it that there is one.
  std::uint32_t callee() const { return static_cast<std::uint32_t>(words_[-1]); }

 private:
  const std::int32_t* words_;
  std::uint32_t position_;
};

}  // namespace ccs
