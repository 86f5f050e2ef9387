// Turns each node of a graph into instructions. A pattern just looks through its operands to what
// it needs, and whatever that leaves unused is dropped at the end. lower_memory.cpp has all that
// concerns addresses.
#pragma once

#include <map>
#include <tuple>
#include <unordered_set>

#include "vm/ir/access.h"
#include "vm/ir/dominators.h"
#include "vm/ir/ranges.h"
#include "vm/jit/lowered.h"

namespace ccs::jit {

class Lowering {
 public:
  Lowering(Lowered& function, const Environment& environment);

  void run(const RegisterFile& registers);

 private:
  using ValueId = ir::ValueId;

  // What is worked out from a value once, for all the accesses that need it.
  struct Derived {
    TempId temp;
    ir::BlockId block;
    std::uint32_t calls_before;
  };

  static Input constant(Word value) { return {.at = {Location::Kind::Constant, value}}; }
  static Input in_register(TempId temp) { return {temp, Input::Need::Register}; }

  // lower.cpp
  void receive_arguments(const RegisterFile& registers);
  void lower_node(const ir::Node& node);
  void lower_arithmetic(const ir::Node& node);
  void lower_division(const ir::Node& node);
  void lower_float_arithmetic(Code code, const ir::Node& node);
  void lower_select(const ir::Node& node);
  void lower_call(const ir::Node& node);
  void lower_same_text(ValueId a, ValueId b);
  Instruction comparing(Code code, ValueId condition);
  void drop_unused_instructions();

  TempId temp_of(ValueId value);
  Input as_it_is(ValueId value, Input::Need need = Input::Need::Anywhere);
  Inputs as_they_are(const ir::Node& node, Input::Need need = Input::Need::Anywhere);
  Input anywhere(ValueId value, Type type = Type::Word);
  Input in_register(ValueId value, Type type = Type::Word);
  void append(Instruction instruction);
  TempId compute(Instruction instruction, Type type = Type::Word);
  void define(Instruction instruction);

  // lower_memory.cpp
  void lower_access(Code code, const ir::Node& node);
  void lower_handle_store(const ir::Node& node);
  void lower_clear(const ir::Node& node);
  void lower_index(const ir::Node& node);
  void lower_element(const ir::Node& node);
  void lower_null_check(const ir::Node& node);
  Instruction addressing(Code code, const ir::Node& node);
  void add_indices(Instruction& instruction, std::span<const ValueId> indices);
  TempId masked(ValueId address, Word offset);
  const ir::Loop* outermost_loop_without(ValueId value) const;
  template <typename Make>
  TempId derive(Code what, ValueId from, Word detail, Make make);

  Lowered& function_;
  const ir::Graph& graph_;
  const Environment& env_;
  ir::Dominators dominators_;
  ir::OperandRanges ranges_;
  std::unordered_set<ValueId> slices_;
  IdVector<ValueId, Type> types_;
  IdVector<ValueId, TempId> temps_;
  // For an Element that has been checked against bounds inside the arena, where its array starts.
  IdVector<ValueId, TempId> array_starts_;
  std::map<std::tuple<ValueId, Code, Word>, Derived> derived_;
  std::uint32_t calls_ = 0;
  std::size_t argument_registers_ = 0;

  ir::BlockId block_ = ir::BlockId::Entry;  // Where instructions go.
  ValueId value_ = ValueId::None;           // The node that is being lowered.
  std::ptrdiff_t next_index_ = 0;           // Of the node after it, in its block.
};

}  // namespace ccs::jit
