#include "compiler/emit/assembler.h"

#include <utility>

#include "compiler/check/types.h"

namespace ccs::compiler {

void Assembler::make_zero_or_one(Register value) {
  insert(Opcode::And, value, static_cast<std::int32_t>(value));
}

void Assembler::drop_sign_of_zero(Register value) { insert(Opcode::FAdd, value, 0); }

void Assembler::insert(Opcode opcode, Register first, std::int32_t second) {
  script_.code.insert(script_.code.end(), {static_cast<std::int32_t>(opcode),
                                           static_cast<std::int32_t>(first), second});
}

void Assembler::load_address(Register target, FixupType type, std::uint32_t word) {
  emit(Opcode::LitToReg, target, word);
  script_.fixups.push_back(position() - 1);
  script_.fixuptypes.push_back(type);
}

void Assembler::jump(Opcode opcode, Label& label) {
  emit(opcode, label.last_jump_);
  const auto next = static_cast<std::int32_t>(position());
  if (label.target_ != Label::kNone) {
    script_.code.back() = label.target_ - next;
  } else {
    label.last_jump_ = next - 1;
  }
}

void Assembler::bind(Label& label) {
  label.target_ = static_cast<std::int32_t>(position());
  after_label_ = true;
  while (label.last_jump_ != Label::kNone) {
    std::int32_t& operand = script_.code[static_cast<std::size_t>(label.last_jump_)];
    label.last_jump_ = std::exchange(operand, label.target_ - label.last_jump_ - 1);
    falls_through_ = true;
  }
}

void Assembler::push(Register source) {
  emit(Opcode::PushReg, source);
  depth_ += std::int32_t{kWordSize};
}

void Assembler::pop(Register target) {
  emit(Opcode::PopReg, target);
  depth_ -= std::int32_t{kWordSize};
}

void Assembler::grow_stack(std::uint32_t bytes) {
  emit(Opcode::Add, Register::SP, bytes);
  depth_ += static_cast<std::int32_t>(bytes);
}

void Assembler::shrink_stack_to(std::int32_t depth) {
  if (depth != depth_) emit(Opcode::Sub, Register::SP, depth_ - depth);
  depth_ = depth;
}

void Assembler::begin_function(Location name) {
  source_ = name.source;
  depth_ = 0;
  const std::uint32_t entry = position();
  line_ = source_->line_at(name.range.begin);
  line_pending_ = true;
  emit(Opcode::ThisBase, entry);
}

void Assembler::at(std::uint32_t offset) {
  const bool same_line = offset >= line_.range.begin && offset < line_.range.end;
  if (!same_line) line_ = source_->line_at(offset);
  line_pending_ = line_pending_ || !same_line || after_label_;
}

void Assembler::emit_line() {
  line_pending_ = after_label_ = false;
  const std::string& name = line_.origin != nullptr ? line_.origin->path : source_->name();
  // A script and its own header have one name, and a section each.
  if (section_source_ != source_ || script_.sections.back().name != name) {
    script_.sections.push_back({name, position()});
    section_source_ = source_;
  }
  if (line_numbers_) emit(Opcode::LineNum, line_.number);
}

void Assembler::finish(const Source& script) {
  if (section_source_ != &script || script_.sections.back().name != script.name()) {
    script_.sections.push_back({script.name(), position()});
  }
}

}  // namespace ccs::compiler
