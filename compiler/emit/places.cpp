// Reading and writing variables, fields and elements.
//
// An address is worked out as late as possible. So constant offsets add up when compiling, and the
// address of a variable is loaded right before its access.
#include <algorithm>
#include <limits>

#include "compiler/emit/emitter.h"

namespace ccs::compiler {
namespace {

using namespace checked;
using enum Register;

struct Address {
  enum class Base : std::uint8_t { Frame, Globals, Import, This, Mar };

  Base base;
  std::int32_t start = 0;  // A position in the frame or the globals, or an import's index.
  std::uint32_t offset = 0;

  bool in_register() const { return base == Base::Mar; }
};

// An address can be loaded again, as long as nothing else has used MAR.
void load(Emitter& emitter, Address& address) {
  Assembler& code = emitter.code;
  const std::int32_t sum = address.start + static_cast<std::int32_t>(address.offset);
  switch (address.base) {
    case Address::Base::Frame: return code.emit(Opcode::LoadSpOffs, code.depth() - sum);
    case Address::Base::Globals:
      return code.load_address(MAR, FixupType::GlobalData, static_cast<std::uint32_t>(sum));
    case Address::Base::Import:
      code.load_address(MAR, FixupType::Import, static_cast<std::uint32_t>(address.start));
      break;
    case Address::Base::This: code.emit(Opcode::RegToReg, OP, MAR); break;
    case Address::Base::Mar: break;
  }
  if (address.offset > 0) code.emit(Opcode::Add, MAR, address.offset);
  if (address.in_register()) address.offset = 0;
}

// Of a fixed array's element, if the index is a constant within its bounds.
std::optional<std::uint32_t> constant_offset(const ElementPlace& place) {
  const Type& array = *place.array->type;
  const auto* literal = place.index->as<Literal>();
  if (literal == nullptr || !array.is(TypeKind::Array) ||
      static_cast<std::uint32_t>(literal->bits) >= array.count) {
    return std::nullopt;
  }
  return static_cast<std::uint32_t>(literal->bits) * array.element->size;
}

// One that has an address.
bool is_own_place(const Emitter& emitter, const Value& value) {
  return value.is_place() && !is_foreign_place(emitter, value);
}

bool locating_keeps_ax(const Emitter& emitter, const Value& place) {
  if (!is_own_place(emitter, place)) return false;
  if (const auto* field = place.as<FieldPlace>()) return locating_keeps_ax(emitter, *field->object);
  const auto* element = place.as<ElementPlace>();
  return element == nullptr ||
         (constant_offset(*element) && locating_keeps_ax(emitter, *element->array));
}

Address locate(Emitter& emitter, const Value& place);

// Evaluates the index without losing the address.
void emit_index(Emitter& emitter, const Address& address, const Value& index) {
  const bool saves = address.in_register() && index.as<Literal>() == nullptr;
  if (saves) emitter.code.push(MAR);
  emit_value(emitter, index);
  if (saves) emitter.code.pop(MAR);
}

void follow_handle(Emitter& emitter, Address handle, Range range) {
  emitter.may_fail(range);
  load(emitter, handle);
  emitter.code.emit(Opcode::MemReadPtr, MAR);
  emitter.code.emit(Opcode::CheckNull);
}

Address locate_in_fixed_array(Emitter& emitter, const ElementPlace& place) {
  const Type& array = *place.array->type;
  Address address = locate(emitter, *place.array);
  if (const std::optional<std::uint32_t> offset = constant_offset(place)) {
    address.offset += *offset;
    return address;
  }
  emit_index(emitter, address, *place.index);
  emitter.may_fail(place.index->range);
  emitter.code.emit(Opcode::CheckBounds, AX, array.count);
  if (array.element->size != 1) emitter.code.emit(Opcode::Mul, AX, array.element->size);
  load(emitter, address);
  emitter.code.emit(Opcode::AddReg, MAR, AX);
  return {Address::Base::Mar};
}

Address locate_in_dynamic_array(Emitter& emitter, const ElementPlace& place) {
  const Value& array = *place.array;
  // The order matters only if the index assigns to the array's variable.
  if (is_own_place(emitter, array) &&
      !(place.index->has_effects && emitter.has(Feature::ObjectFirst))) {
    Address handle = locate(emitter, array);
    emit_index(emitter, handle, *place.index);
    follow_handle(emitter, handle, array.range);
  } else {
    Address elements{Address::Base::Mar};
    emit_object(emitter, array);
    emit_index(emitter, elements, *place.index);
  }

  emitter.may_fail(place.index->range);
  if (const std::uint32_t size = array.type->element->size; size != 1) {
    // Without this check, a huge index would wrap around to an offset within the array.
    emitter.code.emit(Opcode::CheckBounds, AX,
                      std::numeric_limits<std::int32_t>::max() / std::max(size, 1U));
    emitter.code.emit(Opcode::Mul, AX, size);
  }
  emitter.code.emit(Opcode::DynamicBounds, AX);
  emitter.code.emit(Opcode::AddReg, MAR, AX);
  return {Address::Base::Mar};
}

Address locate(Emitter& emitter, const Value& place) {
  if (const auto* local = place.as<LocalPlace>()) {
    return {Address::Base::Frame, emitter.frame.position_of(*local->variable)};
  }
  if (const auto* global = place.as<GlobalPlace>()) {
    const std::optional<std::uint32_t> offset = emitter.linkage.offset_of(*global->variable);
    if (offset) return {Address::Base::Globals, 0, *offset};
    return {Address::Base::Import,
            static_cast<std::int32_t>(emitter.linkage.import_index(*global->variable))};
  }
  if (const auto* field = place.as<FieldPlace>()) {
    Address address{Address::Base::Mar};
    if (field->object->type->is_handle()) {
      emit_object(emitter, *field->object);
    } else {
      address = locate(emitter, *field->object);
    }
    address.offset += field->field->offset;
    return address;
  }
  if (const auto* element = place.as<ElementPlace>()) {
    return element->array->type->is(TypeKind::Array) ? locate_in_fixed_array(emitter, *element)
                                                     : locate_in_dynamic_array(emitter, *element);
  }
  return {Address::Base::This};
}

std::uint32_t stored_size(const Value& place) {
  return place.as<LocalPlace>() != nullptr ? kWordSize : place.type->size;
}

void read(Emitter& emitter, Address& address, const Value& place) {
  load(emitter, address);
  if (place.type->is_block()) return emitter.code.emit(Opcode::RegToReg, MAR, AX);
  const std::uint32_t size = stored_size(place);
  emitter.code.emit(place.type->is_handle() ? Opcode::MemReadPtr
                    : size == 1             ? Opcode::MemReadB
                    : size == 2             ? Opcode::MemReadW
                                            : Opcode::MemRead,
                    AX);
}

// A part of a plain struct or array may lie on the stack, where a method reaches it.
PluginCalls::Place sharing_of(const Value& place) {
  const auto* field = place.as<FieldPlace>();
  const auto* element = place.as<ElementPlace>();
  const bool may_be_on_stack = (field != nullptr && !field->object->type->is_handle() &&
                                !field->object->type->is_managed()) ||
                               (element != nullptr && !element->array->type->is_handle());
  return may_be_on_stack ? PluginCalls::Place::MayBeShared : PluginCalls::Place::Own;
}

// AX survives.
void write(Emitter& emitter, Address& address, const Value& place) {
  const std::uint32_t size = stored_size(place);
  const Register value = size > place.type->size ? BX : AX;
  if (value != AX) {
    emitter.code.emit(Opcode::RegToReg, AX, value);
    truncate(emitter.code, value, *place.type);
  }
  load(emitter, address);
  if (place.type->is_handle()) return emitter.plugin.assign(*place.type, sharing_of(place));
  emitter.code.emit(size == 1   ? Opcode::MemWriteB
                    : size == 2 ? Opcode::MemWriteW
                                : Opcode::MemWrite,
                    value);
}

// Copies the text in AX to an old string, as much as fits.
void copy_text(Emitter& emitter, const Value& buffer) {
  Assembler& code = emitter.code;
  code.push(AX);
  emit_value(emitter, buffer);
  code.emit(Opcode::RegToReg, AX, CX);
  code.pop(BX);
  code.emit(Opcode::LitToReg, DX, kTextBufferType.size - 1);
  Label next;
  Label end;
  code.bind(next);
  code.emit(Opcode::RegToReg, BX, MAR);
  code.emit(Opcode::CheckNull);
  code.emit(Opcode::MemReadB, AX);
  code.jump(Opcode::Jz, end);
  code.emit(Opcode::RegToReg, CX, MAR);
  code.emit(Opcode::MemWriteB, AX);
  code.emit(Opcode::Add, BX, 1);
  code.emit(Opcode::Add, CX, 1);
  code.emit(Opcode::Sub, DX, 1);
  code.emit(Opcode::RegToReg, DX, AX);
  code.jump(Opcode::Jnz, next);
  code.bind(end);
  code.emit(Opcode::RegToReg, CX, MAR);
  code.emit(Opcode::MemWriteB, AX);
}

// The value is in AX.
void store(Emitter& emitter, const Value& target) {
  if (const auto* access = target.as<AttributeAccess>())
    return emit_set(emitter, *access, target.range);
  if (is_foreign_place(emitter, target)) return emit_foreign_store(emitter, target);
  if (target.type->is(TypeKind::TextBuffer)) return copy_text(emitter, target);
  const bool saves = !locating_keeps_ax(emitter, target);
  if (saves) emitter.code.push(AX);
  Address address = locate(emitter, target);
  if (saves) emitter.code.pop(AX);
  write(emitter, address, target);
}

}  // namespace

void emit_load(Emitter& emitter, const Value& place) {
  if (is_foreign_place(emitter, place)) return emit_foreign_load(emitter, place);
  Address address = locate(emitter, place);
  read(emitter, address, place);
}

void emit_object(Emitter& emitter, const Value& object) {
  if (!is_own_place(emitter, object)) {
    emit_value(emitter, object);
    emitter.may_fail(object.range);
    emitter.code.emit(Opcode::RegToReg, AX, MAR);
    emitter.code.emit(Opcode::CheckNull);
    return;
  }
  Address address = locate(emitter, object);
  if (object.type->is_handle()) {
    follow_handle(emitter, address, object.range);
  } else {
    load(emitter, address);
  }
}

void emit_assignment(Emitter& emitter, const Assignment& assignment) {
  emit_value(emitter, *assignment.value);
  if (const auto* access = assignment.target->as<AttributeAccess>()) {
    emitter.keep(*assignment.value, access->object);
    emitter.keep(*assignment.value, access->index);
  } else {
    emitter.keep(*assignment.value, assignment.target);
  }
  store(emitter, *assignment.target);
}

void emit_update(Emitter& emitter, const Update& update, bool value_is_used) {
  Assembler& code = emitter.code;
  const Value& target = *update.target;
  const auto* literal = update.value->as<Literal>();
  if (literal == nullptr) {
    emit_value(emitter, *update.value);
    code.push(AX);
  }

  std::optional<Address> address;
  if (is_own_place(emitter, target) && !update.finds_target_twice) {
    read(emitter, address.emplace(locate(emitter, target)), target);
  } else {
    emit_value(emitter, target);
  }
  if (literal == nullptr) {
    code.pop(BX);
  } else {
    code.emit(Opcode::LitToReg, BX, literal->bits);
  }

  if (value_is_used && update.gives_old_value) code.push(AX);
  code.emit(update.opcode, AX, BX);
  if (value_is_used && !update.gives_old_value) {
    truncate(code, AX, *target.type);
    code.push(AX);
  }
  if (address) {
    write(emitter, *address, target);
  } else {
    store(emitter, target);
  }
  if (value_is_used) code.pop(AX);
}

}  // namespace ccs::compiler
