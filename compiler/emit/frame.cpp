#include "compiler/emit/frame.h"

#include <algorithm>

namespace ccs::compiler {

using enum Register;

void truncate(Assembler& code, Register value, const Type& type) {
  if (&type == &kCharType) {
    code.emit(Opcode::LitToReg, CX, 0xFF);
    code.emit(Opcode::BitAnd, value, CX);
  } else if (&type == &kShortType) {
    code.emit(Opcode::LitToReg, CX, 16);
    code.emit(Opcode::ShiftLeft, value, CX);
    code.emit(Opcode::ShiftRight, value, CX);
  }
}

void Frame::hold_object(const Type& handle) {
  code_.push(AX);
  code_.emit(Opcode::LoadSpOffs, kWordSize);
  code_.emit(Opcode::MemInitPtr, AX);
  plugin_.count(handle);
}

void Frame::unhold_object(const Type& handle) {
  code_.emit(Opcode::LoadSpOffs, kWordSize);
  code_.emit(Opcode::MemReadPtr, AX);
  plugin_.release_result(handle);
  code_.pop(BX);
}

void Frame::enter(const checked::FunctionBody& body) {
  positions_.assign(body.local_count, 0);
  std::int32_t position = -std::int32_t{kWordSize};  // Of the return address.
  for (const LocalVariable* parameter : body.parameters) {
    position -= std::int32_t{kWordSize};
    const Type& type = *parameter->type;
    if (type.is_handle()) {
      code_.emit(Opcode::LoadSpOffs, -position);
      code_.emit(Opcode::MemRead, AX);
      code_.emit(Opcode::MemInitPtr, AX);
      plugin_.count(type);
    } else if (type.size < kWordSize) {
      code_.emit(Opcode::LoadSpOffs, -position);
      code_.emit(Opcode::MemRead, AX);
      truncate(code_, AX, type);
      code_.emit(Opcode::LoadSpOffs, -position);
      code_.emit(Opcode::MemWrite, AX);
    }
    add(*parameter, position);
  }
}

void Frame::emit_return(const Type& result) {
  const std::int32_t depth = code_.depth();
  if (result.is_handle() && !holders_.empty()) {
    hold_object(result);
    release({});
    unhold_object(result);
  } else {
    release({});
  }
  code_.shrink_stack_to(0);
  code_.emit(Opcode::Ret);
  code_.restore_depth(depth);
}

void Frame::declare_zeroed(const LocalVariable& variable) {
  const std::int32_t position = code_.depth();
  if (variable.type->is_block()) {
    const std::uint32_t size = std::max(round_to_words(variable.type->size), kWordSize);
    code_.emit(Opcode::LoadSpOffs, 0);
    code_.emit(Opcode::ZeroMemory, size);
    code_.grow_stack(size);
  } else {
    code_.emit(Opcode::LitToReg, AX, 0);
    code_.push(AX);
  }
  add(variable, position);
}

void Frame::declare_from_ax(const LocalVariable& variable) {
  const std::int32_t position = code_.depth();
  if (variable.type->is_handle()) {
    code_.emit(Opcode::LoadSpOffs, 0);
    code_.emit(Opcode::MemInitPtr, AX);
    code_.grow_stack(kWordSize);
    plugin_.count(*variable.type);
  } else {
    truncate(code_, AX, *variable.type);
    code_.push(AX);
  }
  add(variable, position);
}

void Frame::add(const LocalVariable& variable, std::int32_t position) {
  positions_[variable.index] = position;
  variables_.push_back(reflection_.begin_local(variable, position, code_.position()));
  if (variable.type->holds_handles) holders_.push_back(&variable);
}

void Frame::jump_out(Mark mark, Label& target) {
  const std::int32_t depth = code_.depth();
  leave(mark);
  code_.jump(Opcode::Jmp, target);
  code_.restore_depth(depth);
}

void Frame::close(Mark mark) {
  for (const std::size_t variable : std::span(variables_).subspan(mark.variables)) {
    reflection_.end_local(variable, code_.position());
  }
  if (code_.falls_through()) leave(mark);
  code_.restore_depth(mark.depth);
  variables_.resize(mark.variables);
  holders_.resize(mark.holders);
}

void Frame::leave(Mark mark) {
  if (holders_.size() > mark.holders) plugin_.forget_ax();
  release(mark);
  code_.shrink_stack_to(mark.depth);
}

// AX survives.
void Frame::release(Mark mark) {
  for (const LocalVariable* variable : std::span(holders_).subspan(mark.holders)) {
    if (code_.full()) return;
    const bool uses_ax = !variable->type->is_handle();
    if (uses_ax) code_.push(AX);
    code_.emit(Opcode::LoadSpOffs, code_.depth() - position_of(*variable));
    if (!uses_ax) {
      plugin_.release(*variable->type, PluginCalls::Place::Own);
      continue;
    }
    release_at_mar(*variable->type);
    code_.pop(AX);
  }
}

// MAR survives.
void Frame::release_at_mar(const Type& type) {
  if (type.is_handle()) return plugin_.release(type, PluginCalls::Place::MayBeShared);

  if (type.is(TypeKind::Array)) {
    const bool nested = !type.element->is_handle();
    Label next;
    code_.push(MAR);
    code_.emit(Opcode::LitToReg, AX, type.count);
    code_.bind(next);
    if (nested) code_.push(AX);
    release_at_mar(*type.element);
    if (nested) code_.pop(AX);
    code_.emit(Opcode::Add, MAR, type.element->size);
    code_.emit(Opcode::Sub, AX, 1);
    code_.jump(Opcode::Jnz, next);
    code_.pop(MAR);
    return;
  }
  code_.push(MAR);
  std::uint32_t offset = 0;
  release_fields(type, offset);
  code_.pop(MAR);
}

// MAR is at `offset` in the struct, and moves on. AGS cannot step an address backwards.
void Frame::release_fields(const Type& type, std::uint32_t& offset) {
  if (type.parent != nullptr) release_fields(*type.parent, offset);
  for (const Field* field = type.first_holder; field != nullptr && !code_.full();
       field = field->next_holder) {
    if (field->offset > offset) code_.emit(Opcode::Add, MAR, field->offset - offset);
    offset = field->offset;
    release_at_mar(*field->type);
  }
}

}  // namespace ccs::compiler
