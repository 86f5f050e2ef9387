// ccScript bytecode. An instruction is an opcode word followed by its operand words. Everything
// that decodes, verifies or prints one works from the table in opcodes.def.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ccs {

enum class Opcode : std::int32_t {
#define CCS_OPCODE(number, name, mnemonic, operands, effect) name = (number),
#include "ccscript/opcodes.def"
#undef CCS_OPCODE
};

enum class Register : std::int32_t {
  SP = 1,   // The stack pointer. The stack grows up, in bytes.
  MAR = 2,  // The address that memory instructions use.
  AX = 3,   // Results, and the condition of jumps.
  BX = 4,
  CX = 5,
  OP = 6,  // `this`.
  DX = 7,
};
// Register 0 works, but compilers leave it alone.
inline constexpr std::int32_t kRegisterCount = 8;

struct OpcodeInfo {
  std::string_view mnemonic;
  std::string_view operands;  // A letter each: r for a register, n a literal, j a jump.
  std::string_view effect;

  // In words, the opcode's own included.
  constexpr std::uint32_t length() const { return 1 + static_cast<std::uint32_t>(operands.size()); }
};

// Indexed by opcode; entry 0 is no instruction.
inline constexpr std::array kOpcodes = {
    OpcodeInfo{},
#define CCS_OPCODE(number, name, mnemonic, operands, effect) OpcodeInfo{mnemonic, operands, effect},
#include "ccscript/opcodes.def"
#undef CCS_OPCODE
};

constexpr bool is_opcode(std::int32_t word) {
  return word > 0 && word < static_cast<std::int32_t>(kOpcodes.size());
}
// Only for a word that is_opcode() accepts.
constexpr const OpcodeInfo& info(Opcode opcode) {
  return kOpcodes[static_cast<std::size_t>(opcode)];
}

}  // namespace ccs
