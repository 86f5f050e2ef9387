// Writes the machine code of one function: its blocks, then the paths that are seldom taken, then
// its constants. emitter.cpp has the frame, moves and jumps, emit_calls.cpp the calls,
// emit_arithmetic.cpp the numbers, and emit_memory.cpp the arena and the heap.
//
// A frame holds the arguments for natives, and above them the slots.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "vm/jit/heap_layout.h"
#include "vm/jit/x64/conventions.h"

namespace ccs::jit::x64 {

class Emitter {
 public:
  Emitter(const Lowered& function, const CodeContext& context, Start start, Listing listing);

  MachineCode run() &&;

 private:
  using Label = asmjit::Label;
  using Operand = asmjit::Operand;
  using Condition = x86::CondCode;

  // A path out of line. It raises the instruction's fault, unless it has a way back.
  struct SlowPath {
    const Instruction* instruction;
    Label start;
    Label back{};
  };

  static x86::Gpd gp(Location location) { return x86::gpd(location.number); }
  static x86::Gpd gp(const Input& input) { return gp(input.at); }
  static x86::Xmm xmm(Location location) { return x86::xmm(location.number - kBankSize); }
  static x86::Xmm xmm(const Input& input) { return xmm(input.at); }

  // emitter.cpp
  void emit_prologue();
  void emit_block(ir::BlockId block);
  void emit(const Instruction& instruction);
  void emit_slow_path(const SlowPath& path);
  void emit_fault(const Instruction& check);
  void emit_constants();
  void comment_on(const Instruction& instruction);

  bool is_short_loop(ir::BlockId header) const;
  void emit_jump(const Instruction& jump);
  void repeat(ir::BlockId header);
  void emit_branch(const Instruction& branch);
  void emit_switch(const Instruction& choice);
  void find_destinations();
  void go_to(ir::BlockId block);

  void mark(std::optional<ir::Site> site);
  Label fault_of(const Instruction& check);
  SlowPath slow_path_of(const Instruction& instruction);
  void move(const Move& move);
  void store_word(x86::Mem place, Location from);
  Operand operand(Location location);
  Operand float_operand(Location location);
  x86::Mem slot(Word number, Type type = Type::Word) const;
  x86::Mem constant(std::uint64_t value, std::uint32_t size = sizeof(std::uint64_t));
  x86::Mem pointer_to(const void* place) { return constant(address_of(place)); }
  x86::Mem in_environment(const void* member, std::uint32_t size) const;

  // emit_calls.cpp
  void find_keepers();
  void emit_call(const Instruction& call);
  void emit_delegate_call(const Instruction& call);
  void emit_slow_delegate_call(const Instruction& call);
  void emit_native_call(const Instruction& call);
  void emit_helper_call(const Instruction& call);
  void pass_arguments(const Instruction& call);
  void call_native(const Instruction& call);
  void call_helper(const Instruction& call, std::uint64_t helper, std::size_t word_count = 0);
  void take_result(const Instruction& call);
  void note_stop(const Instruction& instruction);
  void note_roots(const Instruction& call, std::size_t word_count, std::uint32_t depth);
  std::vector<ir::ValueSource> sources_of(const Instruction& keeper, const Instruction& call,
                                          std::size_t word_count) const;

  // emit_arithmetic.cpp
  void emit_binary(x86::Inst::Id id, const Instruction& instruction);
  void emit_add(const Instruction& add);
  void emit_multiply(const Instruction& multiply);
  void emit_shift(const Instruction& shift);
  void emit_division(const Instruction& division);
  void emit_constant_division(const Instruction& division);
  void emit_power_of_two_division(const Instruction& division);
  void emit_select(const Instruction& select);
  void emit_float_select(const Instruction& select);
  void emit_float_arithmetic(const Instruction& instruction);
  void emit_rounding(const Instruction& rounding);
  Condition compare(const Instruction& instruction);

  // emit_memory.cpp
  void emit_access(const Instruction& access);
  void emit_null_check(const Instruction& check);
  void emit_element(const Instruction& element);
  void emit_array_size(const Instruction& instruction);
  void emit_char_at(const Instruction& instruction);
  void emit_same_text(const Instruction& instruction);
  void emit_slice(const Instruction& call);
  void emit_count_loop(const Instruction& instruction);
  void emit_allocate(const Instruction& call);
  void emit_store_handle(const Instruction& store);
  void require_counted_place(x86::Gpd place, x86::Gpd spare, Label otherwise);
  void release(x86::Gpd object, x86::Gpd spare);
  void list_as_unclaimed(x86::Gpd block);
  void mask(x86::Gpd to, x86::Gpd address, Word offset = 0);
  void clear(x86::Mem start, Word size);

  const Lowered& function_;
  const ir::Graph& graph_;
  const CodeContext& context_;
  const HeapLayout heap_;
  const Start start_;
  const Listing listing_;
  Assembly assembly_;
  x86::Assembler& a_;

  NativeFrame frames_;
  std::int32_t first_slot_;
  Label entry_;
  Label refusal_;  // Hands the call over, before there is a frame.
  Label failure_;  // Leaves after a helper has failed. It is made with the first call of one.
  IdVector<ir::BlockId, ir::BlockId> destinations_;  // Where a jump to each block really goes.
  IdVector<ir::BlockId, Label> labels_;
  std::vector<SlowPath> slow_paths_;
  std::map<const Instruction*, const Instruction*> keepers_;  // With frame maps, by their calls.
  std::map<std::uint64_t, Label> constants_;
  std::vector<std::pair<Label, ir::BlockId>> tables_;  // Of the blocks that end in a Switch.

  ir::BlockId block_ = ir::BlockId::None;
  ir::BlockId next_block_ = ir::BlockId::None;
  std::string last_comment_;
};

}  // namespace ccs::jit::x64
