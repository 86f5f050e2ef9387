// All the instructions of the interpreter. Adding one takes a line here, and nothing else.
//
// A dispatch costs about as much as a dozen loads, so the aim is one instruction for each ordinary
// statement. The families below are the forms that are common in AGS games. Operands that can be
// exchanged are listed one way round only.
#pragma once

#include <array>
#include <cstddef>

#include "vm/interpreter/shape.h"

namespace ccs::interpreter {

class InstructionSet {
 public:
  static constexpr std::size_t kCapacity = 01200;

  constexpr InstructionSet() {
    add_basics();
    add_memory_access();
    add_integer_arithmetic();
    add_float_arithmetic();
    add_branches();
    add_selects();
    add_loop_sequences();
    add_call_sequences();
    add_other_sequences();
  }

  constexpr std::size_t size() const { return size_; }
  constexpr const Shape& operator[](std::size_t index) const { return shapes_[index]; }

 private:
  using enum Part;

  static constexpr Shape kSlot{Slot};

  // The four ways to address memory. NonNull also matches an address that needs no check.
  static constexpr Shape kField{NonNull, kSlot};           // p.x
  static constexpr Shape kFixed{Index, kSlot};             // a[i].x, for a global array
  static constexpr Shape kInner{Add, kField, kFixed};      // p.a[i], or a local array
  static constexpr Shape kDynamic{Element, kSlot, kSlot};  // d[i]
  static constexpr std::array kAddresses = {kField, kFixed, kInner, kDynamic};

  static constexpr Shape kMove{Set, kSlot};
  static constexpr Shape kStep{Set, Shape{Add, kSlot, kSlot}};

  // An operation on slots alone.
  static constexpr Shape plain(Part part) {
    Shape shape{part};
    for (int i = 0; i < describe(part).operands; ++i) shape.append(kSlot);
    return shape;
  }
  static constexpr Shape word_at(const Shape& address) { return Shape{Load32, address}; }

  constexpr void add(const Shape& shape) { shapes_.at(size_++) = shape; }
  template <typename... Rest>
  constexpr void add(Shape first, const Shape& second, const Rest&... rest) {
    first.append(second);
    add(first, rest...);
  }

  template <typename... Operands>
  constexpr void set(Part part, const Operands&... operands) {
    add(Shape{Part::Set, Shape{part, operands...}});
  }
  constexpr void branch(Part comparison, const Shape& a, const Shape& b) {
    for (const Part jump : {JumpIf, JumpUnless}) add(Shape{jump, Shape{comparison, a, b}});
  }

  // With these alone, any graph can be selected.
  constexpr void add_basics() {
    for (const Part part : {Stop, Warm, Jump, Switch, Return, Call, CallRecursive, CallNative,
                            Clear, CountLoop, Count}) {
      add(plain(part));
    }
    add(Shape{Set, kSlot});
    for (Part part = Frame; part <= SameText; part = static_cast<Part>(number_of(part) + 1)) {
      if (!ir::is_load(op_of(part))) add(Shape{Set, plain(part)});
    }
    for (const Shape& address : kAddresses) {
      for (const Part load : {Load8, Load16, Load32}) set(load, address);
      for (const Part store :
           {Store8, Store16, Store32, StoreHandle, AddTo, SubFrom, FAddTo, FSubFrom, FMulBy}) {
        add(Shape{store, kSlot, address});
      }
    }
    for (const Part comparison : {Eq, Lt, FEq, FLt, FLe}) branch(comparison, kSlot, kSlot);
  }

  constexpr void add_memory_access() {
    const Shape sum = plain(Add);
    const Shape row_and_column{Add, plain(Mul), kSlot};
    const Shape field = word_at(kField);
    for (const Shape& address : {Shape{Index, sum}, Shape{Index, row_and_column},
                                 Shape{Add, kField, Shape{Index, sum}}, Shape{Add, kFixed, kFixed},
                                 Shape{Element, kSlot, sum}, Shape{Element, kSlot, row_and_column},
                                 Shape{Element, field, kSlot}, Shape{NonNull, field}}) {
      add(Shape{Set, address});
      for (const Part load : {Load8, Load32}) set(load, address);
      for (const Part store : {Store8, Store32}) add(Shape{store, kSlot, address});
    }
    add(Shape{Set, kInner});
    add(Shape{Store32, kSlot, Shape{NonNull, word_at(kFixed)}});
    set(Load32, Shape{NonNull, word_at(kFixed)});
    set(Load32, Shape{NonNull, word_at(kDynamic)});
    set(CharAt, kField, kSlot);

    for (const Shape& address : kAddresses) {
      for (const Shape& source : kAddresses) add(Shape{Store32, word_at(source), address});
      for (const Part op : {Add, Sub, FAdd, FSub, FMul}) add(Shape{Store32, plain(op), address});
      for (const Part update : {FAddTo, FSubFrom}) add(Shape{update, plain(FMul), address});
      for (const Part update : {AddTo, FAddTo}) add(Shape{update, field, address});
    }
  }

  constexpr void add_memory_operands(Part add_op, Part sub_op, Part mul_op) {
    for (const Shape& address : kAddresses) {
      const Shape word = word_at(address);
      for (const Part op : {add_op, sub_op, mul_op}) {
        set(op, kSlot, word);
        set(op, word, word);
      }
      set(sub_op, word, kSlot);
      set(add_op, Shape{mul_op, kSlot, word}, kSlot);
    }
  }

  constexpr void add_integer_arithmetic() {
    add_memory_operands(Add, Sub, Mul);
    for (const Part inner : {Add, Sub, Mul}) {
      for (const Part outer : {Add, Sub, Mul, And}) set(outer, plain(inner), kSlot);
      set(Sub, kSlot, plain(inner));
      for (const Part outer : {DivBy, ModBy}) set(outer, plain(inner));
    }
    for (const Part inner : {DivBy, ModBy, And, Shl, Shr}) set(Add, plain(inner), kSlot);
    for (const Part inner : {And, Xor, Shl, Shr}) {
      for (const Part outer : {And, Or, Xor}) set(outer, plain(inner), kSlot);
    }
    for (const Part outer : {Shl, Shr}) set(outer, plain(And), kSlot);
    for (const Part outer : {Shr, Div}) set(outer, plain(Mul), kSlot);
    const Shape scaled_sum{Add, plain(Mul), kSlot};
    set(ModBy, scaled_sum);
    set(Div, kSlot, plain(Add));
    set(Sub, kSlot, plain(DivBy));
    set(DivBy, Shape{Mul, plain(Sub), kSlot});
    set(And, scaled_sum, kSlot);
    set(Add, plain(Mul), plain(Mul));
    add(Shape{Return, plain(Add)});
    add(Shape{Return, word_at(kField)});
  }

  constexpr void add_float_arithmetic() {
    add_memory_operands(FAdd, FSub, FMul);
    for (const Part inner : {FAdd, FSub, FMul, ToFloat}) {
      for (const Part outer : {FAdd, FSub, FMul, FDiv}) set(outer, plain(inner), kSlot);
      for (const Part outer : {FSub, FDiv}) set(outer, kSlot, plain(inner));
    }
    const Shape product = plain(FMul);
    for (const Part outer : {FAdd, FSub}) set(outer, product, product);
    set(FAdd, Shape{FMul, product, kSlot}, kSlot);
    set(FAdd, Shape{FAdd, product, product}, product);
    set(FAdd, Shape{FMul, plain(FSub), kSlot}, kSlot);
    for (const Shape& operand : {plain(FAdd), product, word_at(kField), word_at(kFixed)}) {
      set(Floor, operand);
    }
    for (const Shape& operand : {plain(Add), plain(Sub), word_at(kField)}) set(ToFloat, operand);
    set(Sqrt, Shape{FAdd, product, product});
    for (const Part ordering : {FLt, FLe}) set(Ne, plain(ordering), kSlot);  // As 0 or 1.
  }

  constexpr void add_branches() {
    for (const Part comparison : {Eq, Lt, Gt}) {
      for (const Shape& address : kAddresses) {
        branch(comparison, word_at(address), kSlot);
        branch(comparison, word_at(address), word_at(address));
        if (comparison == Eq) branch(comparison, Shape{Load8, address}, kSlot);
      }
      branch(comparison, plain(Add), kSlot);
    }
    branch(Eq, Shape{Load16, kField}, kSlot);
    branch(Lt, kSlot, plain(Mul));
    branch(Eq, Shape{CharAt, kField, kSlot}, kSlot);
    for (const Part op : {And, ModBy, SameText}) branch(Eq, plain(op), kSlot);
    for (const Part ordering : {FLt, FLe, FGt, FGe}) branch(ordering, word_at(kField), kSlot);
    for (const Part ordering : {FLt, FGt}) branch(ordering, plain(FAdd), kSlot);
    for (const Shape& address : kAddresses) {
      branch(FEq, word_at(address), kSlot);
      branch(FEq, word_at(address), word_at(address));
    }
  }

  constexpr void add_selects() {
    for (const Shape& condition : {kSlot, plain(Eq), plain(Lt), plain(FEq), plain(FLt)}) {
      if (condition != kSlot) set(Select, condition, kSlot, kSlot);
      for (const Part op : {Add, Sub}) {
        set(Select, condition, plain(op), kSlot);
        set(Select, condition, kSlot, plain(op));
      }
    }
    for (const Shape& address : kAddresses) {
      for (const Part comparison : {Lt, Gt}) set(comparison, word_at(address), kSlot);
    }
  }

  // Trees in a row are joined from the last one back, so each tail of a sequence is listed too.

  // The step and the test of a loop, and the moves where paths meet.
  constexpr void add_loop_sequences() {
    for (const Shape& first : {kMove, kStep}) {
      for (const Shape& second : {kMove, kStep, plain(Jump)}) add(first, second);
      for (const Part jump : {JumpIf, JumpUnless}) {
        add(first, Shape{jump, plain(Eq)});
        add(first, Shape{jump, plain(Lt)});
        for (const Shape& second : {kMove, kStep}) add(first, second, Shape{jump, plain(Lt)});
      }
    }
    for (const Part jump : {JumpIf, JumpUnless}) {
      add(kStep, Shape{jump, Shape{Gt, word_at(kField), kSlot}});  // i < a.Length
      add(Shape{CountLoop}, Shape{jump, plain(Lt)});
      add(Shape{CountLoop}, kStep, Shape{jump, plain(Lt)});
      add(kStep, Shape{CountLoop}, Shape{jump, plain(Lt)});
    }
  }

  // Most of a real game is calls, after a check of the object or a test.
  constexpr void add_call_sequences() {
    const Shape check{Set, kField};
    const Shape check_text{Set, plain(NonNullString)};
    for (const Part call : {Call, CallRecursive, CallNative}) {
      for (const Shape& first : {kMove, kStep, check, Shape{Set, word_at(kField)}}) {
        add(first, plain(call));
      }
    }
    for (const Part jump : {JumpIf, JumpUnless}) add(Shape{jump, plain(Eq)}, plain(CallNative));
    add(check_text, plain(CallNative));
    add(check, check_text, plain(CallNative));
    add(check_text, check, plain(CallNative));
  }

  constexpr void add_other_sequences() {
    const Shape load{Set, word_at(kField)};
    const Shape store{Store32, kSlot, kField};
    add(load, load);
    add(store, store);
    add(kMove, plain(Return));
    for (const Part first : {JumpIf, JumpUnless}) {
      for (const Part comparison : {Eq, Lt}) {
        const Shape test{first, plain(comparison)};
        for (const Part second : {JumpIf, JumpUnless}) add(test, Shape{second, plain(comparison)});
        for (const Shape& second : {plain(Return), plain(Jump), kMove, kStep}) add(test, second);
      }
    }
  }

  std::array<Shape, kCapacity> shapes_{};
  std::size_t size_ = 0;
};

inline constexpr InstructionSet kInstructionSet;

}  // namespace ccs::interpreter
