// Calls. A near one, of a function in this script, passes its arguments on the stack; a far one, of
// an import, on the far stack. Either way they go from last to first.
#include <algorithm>

#include "compiler/emit/emitter.h"

namespace ccs::compiler {
namespace {

using namespace checked;
using enum Register;

void load_function(Emitter& emitter, const Function& function) {
  if (emitter.linkage.defines(function)) {
    emitter.code.load_address(AX, FixupType::Function, static_cast<std::uint32_t>(function.id));
  } else {
    emitter.code.load_address(AX, FixupType::Import, emitter.linkage.import_index(function));
  }
}

// One call, from before its first argument until after its return.
class CallSequence {
 public:
  // AGS 3 expects whoever sets OP to restore it, and AGS 4 a method to save it around any call.
  // Doing both mixes with the code of either.
  CallSequence(Emitter& emitter, const Function& callee)
      : emitter_(emitter),
        code_(emitter.code),
        callee_(callee),
        is_near_(emitter.linkage.defines(callee)),
        saves_this_(callee.takes_object() || emitter.function->takes_object()) {
    if (saves_this_) code_.push(OP);
    depth_ = code_.depth();
  }

  void pass_ax() {
    if (is_near_) {
      code_.push(AX);
    } else {
      code_.emit(Opcode::PushReal, AX);
    }
    ++argument_count_;
  }

  // `object` is that of a method, if it is worked out after the arguments.
  void pass(std::span<const Value* const> arguments, const Value* object = nullptr) {
    note_pending(arguments, object);
    for (std::size_t i = std::max(arguments.size(), callee_.parameters.size());
         i-- > 0 && !code_.full();) {
      if (i < arguments.size() && arguments[i] != nullptr) {
        emit_argument(*arguments[i], i);
      } else {
        const Parameter& parameter = callee_.parameters[i];
        emitter_.load_constant(AX, parameter.default_bits, parameter.type);
      }
      pass_ax();
    }
  }

  // The object waits on the stack while the arguments are evaluated.
  void set_object_aside(Register object) { code_.push(object); }
  void fetch_object() {
    if (!is_near_) return code_.pop(MAR);
    code_.emit(Opcode::LoadSpOffs, code_.depth() - depth_);
    code_.emit(Opcode::MemRead, MAR);
  }

  // A method's object is in MAR.
  void call(Range range) {
    emitter_.may_fail(range);
    if (callee_.takes_object()) code_.emit(Opcode::CallObj, MAR);
    if (is_near_) {
      load_function(emitter_, callee_);
      code_.emit(Opcode::Call, AX);
    } else {
      code_.emit(Opcode::NumFuncArgs, argument_count_);
      load_function(emitter_, callee_);
      code_.emit(Opcode::CallExt, AX);
      if (argument_count_ > 0) code_.emit(Opcode::SubRealStack, argument_count_);
    }
    code_.shrink_stack_to(depth_);
    if (saves_this_) code_.pop(OP);
    for (; foreign_buffers_ > 0; --foreign_buffers_) emitter_.plugin.give_buffer_back();
  }

 private:
  void emit_argument(const Value& argument, std::size_t index) {
    const bool may_change = index < callee_.parameters.size() &&
                            callee_.parameters[index].type->is(TypeKind::OldString);
    if (may_change && emit_foreign_buffer(emitter_, argument)) {
      ++foreign_buffers_;
    } else {
      emit_value(emitter_, argument);
    }
  }

  void note_pending(std::span<const Value* const> arguments, const Value* later) {
    for (std::size_t i = 0; i < std::max(arguments.size(), callee_.parameters.size()); ++i) {
      const bool may_wait = later != nullptr && later->has_effects;
      if (i < arguments.size() && arguments[i] != nullptr) {
        emitter_.keep(*arguments[i], later);
        if (!may_wait) later = arguments[i];
      } else if (may_wait) {
        emitter_.reflection.note_pending(*callee_.parameters[i].type);
      }
    }
  }

  Emitter& emitter_;
  Assembler& code_;
  const Function& callee_;
  bool is_near_;
  bool saves_this_;
  std::int32_t depth_;
  std::uint32_t argument_count_ = 0;
  std::uint32_t foreign_buffers_ = 0;
};

// The object of a static member is evaluated all the same. Only AGS 4 minds if it is null.
void emit_unused_object(Emitter& emitter, const Value* object) {
  if (object == nullptr) return;
  if (emitter.has(Feature::ObjectFirst)) {
    emit_object(emitter, *object);
  } else {
    emit_value(emitter, *object);
  }
}

// Passes the index, if there is one, and leaves the object in MAR.
void emit_subject(Emitter& emitter, CallSequence& sequence, const AttributeAccess& access) {
  const bool takes_object = access.attribute->getter->takes_object();
  if (takes_object) {
    emit_object(emitter, *access.object);
  } else {
    emit_unused_object(emitter, access.object);
  }
  if (access.index == nullptr) return;
  if (takes_object) emitter.code.push(MAR);
  emit_value(emitter, *access.index);
  if (takes_object) emitter.code.pop(MAR);
  sequence.pass_ax();
}

// If nothing has effects, the simpler order will do.
bool object_must_come_first(const Emitter& emitter, const Call& call) {
  const auto has_effects = [](const Value* value) {
    return value != nullptr && value->has_effects;
  };
  return emitter.has(Feature::ObjectFirst) && !call.arguments.empty() &&
         (call.object->has_effects || std::ranges::any_of(call.arguments, has_effects));
}

}  // namespace

void emit_call(Emitter& emitter, const Call& call, Range range) {
  CallSequence sequence(emitter, *call.function);
  if (!call.function->takes_object()) {
    emit_unused_object(emitter, call.object);
    sequence.pass(call.arguments);
  } else if (object_must_come_first(emitter, call)) {
    emit_object(emitter, *call.object);
    sequence.set_object_aside(MAR);
    sequence.pass(call.arguments);
    sequence.fetch_object();
  } else {
    sequence.pass(call.arguments, call.object);
    emit_object(emitter, *call.object);
  }
  sequence.call(range);
}

void emit_delegate(Emitter& emitter, const FunctionReference& reference, Range range) {
  CallSequence sequence(emitter, emitter.make_delegate);
  if (reference.function->takes_object()) {
    emit_object(emitter, *reference.object);
    emitter.code.emit(Opcode::RegToReg, MAR, AX);
  } else {
    emit_unused_object(emitter, reference.object);
    emitter.code.emit(Opcode::LitToReg, AX, 0);
  }
  sequence.pass_ax();
  emitter.linkage.keep_count(*reference.function);
  load_function(emitter, *reference.function);
  sequence.pass_ax();
  sequence.call(range);
}

void emit_constructor(Emitter& emitter, const Call& call, Range range) {
  // Otherwise AGS frees the object as soon as the constructor has passed `this` to a function.
  const Type& handle = *call.function->owner->pointer;
  emitter.frame.hold_object(handle);
  CallSequence sequence(emitter, *call.function);
  sequence.set_object_aside(AX);
  sequence.pass(call.arguments);
  sequence.fetch_object();
  sequence.call(range);
  emitter.frame.unhold_object(handle);
}

void emit_get(Emitter& emitter, const AttributeAccess& access, Range range) {
  if (emit_with_missing_object(emitter, access, false)) return;
  CallSequence sequence(emitter, *access.attribute->getter);
  emit_subject(emitter, sequence, access);
  sequence.call(range);
}

void emit_set(Emitter& emitter, const AttributeAccess& access, Range range) {
  if (emit_with_missing_object(emitter, access, true)) return;
  CallSequence sequence(emitter, *access.attribute->setter);
  sequence.pass_ax();
  emit_subject(emitter, sequence, access);
  sequence.call(range);
}

}  // namespace ccs::compiler
