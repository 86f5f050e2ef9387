// Appends instructions to a Script. It keeps what follows from them: the depth of the stack, the
// targets of jumps, line numbers and sections.
#pragma once

#include <cstdint>

#include "ccscript/opcodes.h"
#include "ccscript/script.h"
#include "compiler/base/source.h"

namespace ccs::compiler {

class Label {
  friend class Assembler;

  static constexpr std::int32_t kNone = -1;
  std::int32_t target_ = kNone;
  // Until there is a target, each jump's operand holds the position of the one before.
  std::int32_t last_jump_ = kNone;
};

class Assembler {
 public:
  Assembler(Script& script, bool line_numbers) : script_(script), line_numbers_(line_numbers) {}

  std::uint32_t position() const { return to_u32(script_.code.size()); }
  // An export cannot name a later position.
  bool full() const { return position() >= kExportOffsetMask; }
  // False right after a JMP or RET.
  bool falls_through() const { return falls_through_; }

  template <typename... Operands>
  void emit(Opcode opcode, Operands... operands) {
    if (line_pending_) emit_line();
    script_.code.push_back(static_cast<std::int32_t>(opcode));
    (script_.code.push_back(static_cast<std::int32_t>(operands)), ...);
    falls_through_ = opcode != Opcode::Jmp && opcode != Opcode::Ret;
  }

  // `AND r, r` and `FADD r, 0`, for floats. Saves skip these when they identify code, so they must
  // not change what else is emitted, not even where a LINENUM goes.
  void make_zero_or_one(Register value);
  void drop_sign_of_zero(Register value);

  // LITTOREG, of a word that the linker turns into an address.
  void load_address(Register target, FixupType type, std::uint32_t word);

  void jump(Opcode opcode, Label& label);
  void bind(Label& label);

  // Bytes on the stack, counted from the function's entry.
  std::int32_t depth() const { return depth_; }
  // For the code after a jump that has left scopes.
  void restore_depth(std::int32_t depth) { depth_ = depth; }
  void push(Register source);
  void pop(Register target);
  void grow_stack(std::uint32_t bytes);
  void shrink_stack_to(std::int32_t depth);

  // `name` is the place of the function's name.
  void begin_function(Location name);
  // The code that follows is for the line that holds this offset in the function's file.
  void at(std::uint32_t offset);
  // The same for a line that has no code of its own, so that coverage and breakpoints see it run.
  void mark_line(std::uint32_t offset) {
    at(offset);
    if (line_pending_) emit_line();
  }
  // The last section must be the script's own.
  void finish(const Source& script);

 private:
  void emit_line();
  void insert(Opcode opcode, Register first, std::int32_t second);

  Script& script_;
  bool line_numbers_;
  bool falls_through_ = false;
  std::int32_t depth_ = 0;

  const Source* source_ = nullptr;
  const Source* section_source_ = nullptr;
  Line line_;
  bool line_pending_ = false;
  // AGS learns lines by executing LINENUM, so after a label it may hold any line.
  bool after_label_ = false;
};

}  // namespace ccs::compiler
