// From checked trees to bytecode, in the idioms of AGS 4's compiler and with no optimising: the VM
// translates whatever it is given. An expression leaves its value in AX, and may use any other
// register but OP, which is `this`.
//
// The code must also suit AGS's own VM; docs/compiler.md lists the rules that follow from that.
#pragma once

#include <span>
#include <vector>

#include "compiler/base/features.h"
#include "compiler/emit/assembler.h"
#include "compiler/emit/frame.h"
#include "compiler/emit/linkage.h"
#include "compiler/emit/reflection.h"

namespace ccs::compiler {

// What is wanted of a value.
enum class Use {
  Whole,
  Truth,      // Only whether it is zero. A float keeps its value, but for the sign of a zero.
  ZeroOrOne,  // Of a float that becomes the result of `&&` or `||`, which is an int.
};

// What the functions of the emitter share.
struct Emitter {
  struct Operation {
    const checked::Value* value;
    Use use;
  };

  Emitter(Script& script, std::span<const Unit* const> units, const CompileOptions& options)
      : dialect(options.dialect),
        make_delegate(*units.back()->totals.delegates.make),
        code(script, options.line_numbers),
        linkage(script, units, options.for_plugin),
        reflection(units),
        plugin(code, linkage, units, options) {}

  Dialect dialect;
  const Function& make_delegate;
  Assembler code;
  Linkage linkage;
  Reflection reflection;
  PluginCalls plugin;
  Frame frame{code, reflection, plugin};

  const Function* function = nullptr;
  bool needs_rtti = false;
  std::vector<Operation> operator_spine;  // A stack, for long sums.

  bool has(Feature feature) const { return compiler::has(dialect, feature); }
  // `enumeration` is the enum that the number is a value of, or null.
  void load_constant(Register target, std::int32_t bits, const Type* enumeration) {
    code.emit(Opcode::LitToReg, target, bits);
    if (enumeration != nullptr && enumeration->can_be_renumbered())
      reflection.add_constant(*enumeration, code.position() - 1);
  }
  // `kept` waits on a stack while `later`, which may be null, is worked out.
  void keep(const checked::Value& kept, const checked::Value* later) {
    if (later != nullptr && later->has_effects && kept.enumeration() != nullptr)
      reflection.note_pending(*kept.enumeration());
  }
  // Before a part of an expression that can fail.
  void may_fail(Range range) {
    if (has(Feature::ExpressionLines)) code.at(range.begin);
  }
};

// In statements.cpp.
void emit_function(Emitter& emitter, const checked::FunctionBody& body);

// In values.cpp.
void emit_value(Emitter& emitter, const checked::Value& value);
// For a JZ or a JNZ: AX is 0 if the value is false, and anything else if it is true.
void emit_condition(Emitter& emitter, const checked::Value& value);
// Comes before an instruction that takes two values from these registers. If that compares floats
// for equality, which it does by their bits, this makes -0.0 equal to 0.0.
void prepare_operands(Assembler& code, Opcode opcode, const checked::Value& left, Register of_left,
                      const checked::Value& right, Register of_right);

// In places.cpp.
void emit_load(Emitter& emitter, const checked::Value& place);
void emit_assignment(Emitter& emitter, const checked::Assignment& assignment);
void emit_update(Emitter& emitter, const checked::Update& update, bool value_is_used);
// MAR gets the address of a struct or array, or of what a handle refers to, which must not be null.
void emit_object(Emitter& emitter, const checked::Value& object);

// In foreign_places.cpp.
bool is_foreign_place(const Emitter& emitter, const checked::Value& value);
void emit_foreign_load(Emitter& emitter, const checked::Value& place);
// For the argument of a `string` parameter, which the callee may change. Says whether it is
// foreign, and AX then has a copy.
bool emit_foreign_buffer(Emitter& emitter, const checked::Value& argument);
// For an attribute that AGS's header declares static by mistake. Says whether it was one. The value
// for a setter is in AX.
bool emit_with_missing_object(Emitter& emitter, const checked::AttributeAccess& access, bool sets);
// The value is in AX.
void emit_foreign_store(Emitter& emitter, const checked::Value& place);

// In calls.cpp.
void emit_call(Emitter& emitter, const checked::Call& call, Range range);
void emit_delegate(Emitter& emitter, const checked::FunctionReference& reference, Range range);
// The new object is in AX, and stays there.
void emit_constructor(Emitter& emitter, const checked::Call& call, Range range);
void emit_get(Emitter& emitter, const checked::AttributeAccess& access, Range range);
// The value is in AX.
void emit_set(Emitter& emitter, const checked::AttributeAccess& access, Range range);

}  // namespace ccs::compiler
