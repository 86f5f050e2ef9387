// The checked tree, which the emitter works from. Names are resolved, conversions are explicit,
// constants are folded, and each operator has its instruction.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include "ccscript/opcodes.h"
#include "compiler/check/symbols.h"

namespace ccs::compiler::checked {

struct Value;
struct Statement;

// An int, a float or null. What an error leaves behind is one too, of the error type.
struct Literal {
  std::int32_t bits;
  const Type* enumeration = nullptr;  // If it was written as a value of that enum.
};
struct Text {
  std::string_view bytes;
};

// ---- Places. They have an address, which is also the value of those whose type is a block.

struct GlobalPlace {
  const Global* variable;
};
struct LocalPlace {
  const LocalVariable* variable;
};
struct ThisPlace {};
struct FieldPlace {
  const Value* object;  // A struct, or a pointer to one.
  const Field* field;
};
struct ElementPlace {
  const Value* array;
  const Value* index;
};

// ---- Everything else.

struct AttributeAccess {
  const Attribute* attribute;
  const Value* object;  // Null if it is reached through its type.
  const Value* index;   // Null unless it is indexed.
};
struct Call {
  const Function* function;
  const Value* object;  // Null for a plain function, or a static one reached through its type.
  // By position. Where one is null, or the list ends early, the default applies.
  std::span<const Value* const> arguments;
};
// A function that is named and not called. Its value is a new delegate.
struct FunctionReference {
  const Function* function;
  const Value* object;  // As in a Call.
};
// The operand's own value under another type; for a managed struct, a pointer to it.
struct Retyped {
  const Value* operand;
};
// An instruction that works on one register: NOTREG, CREATESTRING or CHECKNULLREG.
struct Unary {
  Opcode opcode;
  const Value* operand;
};
// With JZ or JNZ as its opcode, the left operand is the result if that jump is taken.
struct Binary {
  Opcode opcode;
  const Value* left;
  const Value* right;
};
struct Conditional {
  const Value* condition;
  const Value* if_true;
  const Value* if_false;
  const Type* enumeration;  // Of either result, if there is one.
};
struct Downcast {
  const Value* operand;
};
struct NewObject {
  const Call* constructor;  // Null if there is none. Its object is the new one.
};
struct NewArray {
  const Value* size;
};
struct Assignment {
  const Value* target;
  const Value* value;
};
// `target op= value`, and also `++` and `--`.
struct Update {
  Opcode opcode;
  bool gives_old_value;
  bool finds_target_twice;
  const Value* target;
  const Value* value;
};

struct Value {
  using Form = std::variant<Literal, Text, GlobalPlace, LocalPlace, ThisPlace, FieldPlace,
                            ElementPlace, AttributeAccess, Call, FunctionReference, Retyped, Unary,
                            Binary, Conditional, Downcast, NewObject, NewArray, Assignment, Update>;
  Form form;
  const Type* type;
  Range range;
  bool has_effects;  // It calls or assigns.

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&form);
  }
  bool is_place() const {
    return as<LocalPlace>() != nullptr || as<GlobalPlace>() != nullptr ||
           as<FieldPlace>() != nullptr || as<ElementPlace>() != nullptr ||
           as<ThisPlace>() != nullptr;
  }
  bool is_error() const { return type->is_error(); }
  // The enum that this is a value of, or null. The type does not tell, as named values are ints.
  const Type* enumeration() const {
    if (type->is_enum()) return type;
    if (const auto* literal = as<Literal>()) return literal->enumeration;
    const auto* choice = as<Conditional>();
    return choice != nullptr ? choice->enumeration : nullptr;
  }
};

// A scope: its variables are released at its end.
struct Block {
  List<Statement> statements;
  std::uint32_t end;  // The offset of its closing brace.
};
struct Declare {
  const LocalVariable* variable;
  const Value* initial_value;  // Null for zeros.
};
struct Evaluate {
  const Value* value;
};
struct Branch {
  const Value* condition;  // Null for the last `else`.
  Block body;
  Range range;
  Branch* next;
};
struct If {
  List<Branch> branches;
};
struct Loop {
  const Value* condition;  // Null if there is none.
  const Value* step;
  Block body;
  bool tests_last;
  std::uint32_t head;  // The offset of its first word.
};
struct Case {
  const Value* value;  // Null for `default`.
  Opcode comparison;
  Block body;
  Case* next;
};
struct Switch {
  const Value* value;
  List<Case> cases;
};
struct Break {};
struct Continue {};
struct Return {
  const Value* value;  // Null for 0.
};

struct Statement {
  using Form = std::variant<Block, Declare, Evaluate, If, Loop, Switch, Break, Continue, Return>;
  Form form;
  Range range;
  Statement* next;
};

struct FunctionBody {
  const Function* function;
  std::span<const LocalVariable* const> parameters;
  std::uint32_t local_count;  // The parameters included.
  bool no_loop_check;
  Block block;
};

}  // namespace ccs::compiler::checked
