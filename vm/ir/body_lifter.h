// The inside of the lifter. A BodyLifter goes through one function's blocks, and makes another for
// each callee that it inlines. lifter.cpp has the control flow, lift_instructions.cpp what goes on
// to the next instruction, and lift_calls.cpp the calls and their frame maps.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "vm/ir/builder.h"
#include "vm/ir/flow_graph.h"
#include "vm/ir/lifter.h"

namespace ccs::ir {

// What the bytecode's machine holds at one point of the code.
struct LiftedState {
  FrameModel frame;
  std::array<ValueId, kRegisterCount> registers{};
  ValueList far_stack{};
  std::optional<std::uint32_t> next_arguments{};
  bool next_has_object = false;

  ValuePlaces values() {
    ValuePlaces all;
    for (ValueId& value : registers) all.push_back(&value);
    for (ValueId& value : far_stack) all.push_back(&value);
    frame.add_values(all);
    return all;
  }
};

// A path that has been lifted up to the end of an IR block, which is still open.
struct Path {
  BlockId block;
  LiftedState state;
};

// What all the bodies in one graph share.
struct Lifting {
  const Environment& env;
  Cells& cells;
  Graph& graph;
  Builder& builder;
  std::uint32_t inlining_left;
  std::optional<std::uint32_t> loop_start;
  BlockId start = BlockId::None;
};

// Lifts one copy of one function.
class BodyLifter {
 public:
  // The frame of `function` starts at the top of `frame`.
  BodyLifter(Lifting& lifting, const Function& function, FrameModel frame, ValueId self,
             const BodyLifter* caller, bool is_far);

  // Gives the paths that return, with the result in AX.
  std::vector<Path> run();

 private:
  // What the last MUL did.
  struct Scaled {
    ValueId index = ValueId::None;
    Word stride = 0;
    ValueId product = ValueId::None;
  };

  ValueId& reg(Register name) { return state_.registers[static_cast<std::size_t>(name)]; }
  ValueId constant(Word value) { return graph_.constant(value); }

  // lifter.cpp
  void lift_block(const FlowBlock& block);
  void lift_jump(Instruction jump, std::span<const std::uint32_t> successors);
  void arrive_at(std::uint32_t target);
  void leave(ValueId result);
  LiftedState join(std::vector<Path>& paths, bool needs_all_parameters);
  void note_loop_start();

  // lift_instructions.cpp
  void lift_instruction(Instruction instruction);
  void begin_line();
  void count(std::uint64_t& counter);
  ValueId& use(Register name);
  ValueId float_constant(Word integer);
  ValueId compare_with_zero(Op op, ValueId value);
  CellId cell_made_at(std::uint32_t position);
  ValueId stack_address(std::int32_t offset);
  void move_sp(std::int32_t bytes);
  ValueId add(ValueId a, ValueId b);
  ValueId check_bounds(Instruction check, ValueId index);
  ValueId check_dynamic_bounds(ValueId array, ValueId offset);

  // lift_calls.cpp
  ValueId new_object(Word type, Word size);
  ValueId new_array(Word type, ValueId length, Word element_size);
  ValueList take_far_arguments();
  ValueId lift_native_call(Instruction call);
  std::optional<ValueId> lift_intrinsic(Intrinsic intrinsic, const ValueList& operands,
                                        bool has_object);
  ValueId call_native(std::uint32_t native, ValueList operands, bool has_object);
  ValueId emit_call(Op op, Word callee, ValueList operands, bool has_object);
  void keep_handles_alive();
  bool lift_call(Instruction call);
  std::optional<ValueId> call_function(const Function& callee, bool has_object);
  bool should_inline(const Function& callee) const;
  std::optional<ValueId> inline_call(const Function& callee, bool has_object, bool is_far);

  void count_step(std::uint32_t position);
  const LiveRegisters& live_registers() const;
  FrameMap::Body body_in_call() const;
  void map_frames(std::int32_t end, const FrameMap::Body& innermost);
  void add_bodies(FrameMap::Body body, FrameMap& map, ValueList& values) const;

  Lifting& lifting_;
  Graph& graph_;
  Builder& builder_;
  const Function& function_;
  const BodyLifter* caller_;
  InlineId body_;
  std::int32_t base_;
  bool counts_loops_;

  std::vector<FlowBlock> flow_;
  // For each flow block, the paths that lead to it. Once a loop has begun, its state at the start.
  std::vector<std::vector<Path>> arrivals_;
  std::vector<BlockId> loop_starts_;
  std::vector<Path> returns_;

  std::size_t index_ = 0;  // Of the flow block being lifted.
  Site site_;
  std::uint32_t next_ = 0;  // The position after `site_`.
  LiftedState state_;
  ValueId sp_ = ValueId::None;
  std::int32_t sp_at_call_ = 0;
  mutable std::optional<LiveRegisters> live_registers_;
  Scaled scaled_;
};

}  // namespace ccs::ir
