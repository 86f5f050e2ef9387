// Expressions, apart from places and calls.
//
// AGS's instructions give 1.0 for an ordering of floats that holds, and test floats for equality
// and for truth by their bits. Scripts want 1, and want -0.0 to be zero. So an ordering is followed
// by `AND r, r`, unless it is only tested, and `FADD r, 0` comes before a test of a float's bits.
#include <cstdint>
#include <limits>
#include <vector>

#include "compiler/emit/emitter.h"

namespace ccs::compiler {
namespace {

using namespace checked;
using enum Register;

void emit_for(Emitter& emitter, const Value& value, Use use);

bool is_float(const Value& value) { return value.type->is(TypeKind::Float); }

bool may_be_negative_zero(const Value& value) {
  const auto* literal = value.as<Literal>();
  return is_float(value) &&
         (literal == nullptr || literal->bits == std::numeric_limits<std::int32_t>::min());
}

bool orders_floats(const Value& value) {
  const auto* node = value.as<Binary>();
  return node != nullptr && node->opcode >= Opcode::FGreater && node->opcode <= Opcode::FLte;
}

// The value has just been worked out, into AX.
void adapt(Assembler& code, const Value& value, Use use) {
  if (use != Use::Whole && may_be_negative_zero(value)) code.drop_sign_of_zero(AX);
  if (use == Use::ZeroOrOne || (use == Use::Whole && orders_floats(value))) {
    code.make_zero_or_one(AX);
  }
}

// For an operand of `&&`, `||` or `?:` that may become the result.
Use use_as_result(const Value& operand, const Value& whole, Use of_whole) {
  if (is_float(whole)) return Use::Whole;
  return is_float(operand) && of_whole == Use::Whole ? Use::ZeroOrOne : of_whole;
}

Use use_of_left(const Value& whole, Use of_whole) {
  const Binary& node = *whole.as<Binary>();
  if (node.opcode == Opcode::Jz) return Use::Truth;
  if (node.opcode != Opcode::Jnz) return Use::Whole;
  return is_float(whole) ? Use::Truth : use_as_result(*node.left, whole, of_whole);
}

// The left operand is in AX.
void emit_operation(Emitter& emitter, const Value& whole, Use use) {
  const Binary& node = *whole.as<Binary>();
  Assembler& code = emitter.code;
  if (node.opcode == Opcode::Jz || node.opcode == Opcode::Jnz) {
    Label end;
    code.jump(node.opcode, end);
    emit_for(emitter, *node.right, use_as_result(*node.right, whole, use));
    code.bind(end);
  } else if (const auto* literal = node.right->as<Literal>()) {
    emitter.load_constant(BX, literal->bits, node.right->enumeration());
    prepare_operands(code, node.opcode, *node.left, AX, *node.right, BX);
    code.emit(node.opcode, AX, BX);
  } else {
    code.push(AX);
    emitter.keep(*node.left, node.right);
    emit_value(emitter, *node.right);
    code.pop(BX);
    prepare_operands(code, node.opcode, *node.left, BX, *node.right, AX);
    emitter.may_fail(node.right->range);
    code.emit(node.opcode, BX, AX);
    code.emit(Opcode::RegToReg, BX, AX);
  }
}

struct ValueEmitter {
  Emitter& emitter;
  const Value& whole;
  Use use;
  Assembler& code = emitter.code;

  void operator()(const Literal& node) const {
    emitter.load_constant(AX, node.bits, whole.enumeration());
  }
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
    emit_for(emitter, *node.operand, node.opcode == Opcode::NotReg ? Use::Truth : Use::Whole);
    emitter.may_fail(whole.range);
    code.emit(node.opcode, AX);
  }

  // A long sum nests to the left, so that side is walked in a loop.
  void operator()(const Binary& /*node*/) const {
    std::vector<Emitter::Operation>& spine = emitter.operator_spine;
    const std::size_t outer = spine.size();
    Emitter::Operation first{&whole, use};
    while (const auto* node = first.value->as<Binary>()) {
      spine.push_back(first);
      first = {node->left, use_of_left(*first.value, first.use)};
    }
    emit_for(emitter, *first.value, first.use);
    while (spine.size() > outer) {
      const Emitter::Operation operation = spine.back();
      spine.pop_back();
      emit_operation(emitter, *operation.value, operation.use);
      if (operation.value != &whole) adapt(code, *operation.value, operation.use);
    }
  }

  void operator()(const Conditional& node) const {
    Label otherwise;
    Label end;
    emit_condition(emitter, *node.condition);
    code.jump(Opcode::Jz, otherwise);
    emit_for(emitter, *node.if_true, use_as_result(*node.if_true, whole, use));
    code.jump(Opcode::Jmp, end);
    code.bind(otherwise);
    emit_for(emitter, *node.if_false, use_as_result(*node.if_false, whole, use));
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

void emit_for(Emitter& emitter, const Value& value, Use use) {
  if (emitter.code.full()) return;
  std::visit(ValueEmitter{emitter, value, use}, value.form);
  adapt(emitter.code, value, use);
}

}  // namespace

void emit_value(Emitter& emitter, const Value& value) { emit_for(emitter, value, Use::Whole); }

void emit_condition(Emitter& emitter, const Value& value) { emit_for(emitter, value, Use::Truth); }

void prepare_operands(Assembler& code, Opcode opcode, const Value& left, Register of_left,
                      const Value& right, Register of_right) {
  const auto is_never_zero = [](const Value& value) {
    const auto* literal = value.as<Literal>();
    return literal != nullptr && literal->bits != 0 && !may_be_negative_zero(value);
  };
  const bool is_equality = opcode == Opcode::IsEqual || opcode == Opcode::NotEqual;
  if (!is_equality || is_never_zero(left) || is_never_zero(right)) return;
  if (may_be_negative_zero(left)) code.drop_sign_of_zero(of_left);
  if (may_be_negative_zero(right)) code.drop_sign_of_zero(of_right);
}

}  // namespace ccs::compiler
