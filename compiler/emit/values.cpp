// Expressions, apart from places and calls.
#include "compiler/emit/emitter.h"

namespace ccs::compiler {
namespace {

using namespace checked;
using enum Register;

// The left operand is in AX.
void emit_operation(Emitter& emitter, const Binary& node) {
  Assembler& code = emitter.code;
  if (node.opcode == Opcode::Jz || node.opcode == Opcode::Jnz) {
    Label end;
    code.jump(node.opcode, end);
    emit_value(emitter, *node.right);
    code.bind(end);
  } else if (const auto* literal = node.right->as<Literal>()) {
    code.emit(Opcode::LitToReg, BX, literal->bits);
    code.emit(node.opcode, AX, BX);
  } else {
    code.push(AX);
    emit_value(emitter, *node.right);
    code.pop(BX);
    emitter.may_fail(node.right->range);
    code.emit(node.opcode, BX, AX);
    code.emit(Opcode::RegToReg, BX, AX);
  }
}

struct ValueEmitter {
  Emitter& emitter;
  const Value& whole;
  Assembler& code = emitter.code;

  void operator()(const Literal& node) const { code.emit(Opcode::LitToReg, AX, node.bits); }
  void operator()(const Text& node) const {
    code.load_address(AX, FixupType::String, emitter.linkage.literal_offset(node.bytes));
  }

  void operator()(const GlobalPlace& /*node*/) const { emit_load(emitter, whole); }
  void operator()(const LocalPlace& /*node*/) const { emit_load(emitter, whole); }
  void operator()(const ThisPlace& /*node*/) const { code.emit(Opcode::RegToReg, OP, AX); }
  void operator()(const FieldPlace& /*node*/) const { emit_load(emitter, whole); }
  void operator()(const ElementPlace& /*node*/) const { emit_load(emitter, whole); }
  void operator()(const Assignment& node) const { emit_assignment(emitter, node); }
  void operator()(const Update& node) const {
    emit_update(emitter, node, !whole.type->is(TypeKind::Void));
  }

  void operator()(const AttributeAccess& node) const { emit_get(emitter, node, whole.range); }
  void operator()(const Call& node) const { emit_call(emitter, node, whole.range); }
  void operator()(const FunctionReference& node) const {
    emit_delegate(emitter, node, whole.range);
  }
  void operator()(const Retyped& node) const { emit_value(emitter, *node.operand); }

  void operator()(const Unary& node) const {
    emit_value(emitter, *node.operand);
    emitter.may_fail(whole.range);
    code.emit(node.opcode, AX);
  }

  // A long sum nests to the left, so that side is walked in a loop.
  void operator()(const Binary& /*node*/) const {
    std::vector<const Binary*>& spine = emitter.operator_spine;
    const std::size_t outer = spine.size();
    const Value* first = &whole;
    while (const auto* node = first->as<Binary>()) {
      spine.push_back(node);
      first = node->left;
    }
    emit_value(emitter, *first);
    while (spine.size() > outer) {
      const Binary& node = *spine.back();
      spine.pop_back();
      emit_operation(emitter, node);
    }
  }

  void operator()(const Conditional& node) const {
    Label otherwise;
    Label end;
    emit_value(emitter, *node.condition);
    code.jump(Opcode::Jz, otherwise);
    emit_value(emitter, *node.if_true);
    code.jump(Opcode::Jmp, end);
    code.bind(otherwise);
    emit_value(emitter, *node.if_false);
    code.bind(end);
  }

  void operator()(const Downcast& node) const {
    emit_value(emitter, *node.operand);
    code.emit(Opcode::DynamicCast, element_id());
  }

  void operator()(const NewObject& node) const {
    const std::uint32_t size = whole.type->element->size;
    emitter.may_fail(whole.range);
    if (emitter.has(Feature::TypedAllocation)) {
      code.emit(Opcode::NewUserObject2, AX, element_id(), size);
    } else {
      code.emit(Opcode::NewUserObject, AX, size);
    }
    if (node.constructor != nullptr) emit_constructor(emitter, *node.constructor, whole.range);
  }

  void operator()(const NewArray& node) const {
    const Type& element = *whole.type->element;
    emit_value(emitter, *node.size);
    emitter.may_fail(whole.range);
    if (emitter.has(Feature::TypedAllocation)) {
      code.emit(Opcode::NewArray2, AX, element_id(), element.size);
    } else {
      code.emit(Opcode::NewArray, AX, element.size, element.is_handle());
    }
  }

  std::uint32_t element_id() const {
    emitter.needs_rtti = true;
    return emitter.reflection.id_of(*whole.type->element);
  }
};

}  // namespace

void emit_value(Emitter& emitter, const Value& value) {
  if (!emitter.code.full()) std::visit(ValueEmitter{emitter, value}, value.form);
}

}  // namespace ccs::compiler
