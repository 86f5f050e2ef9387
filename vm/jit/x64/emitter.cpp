#include "vm/jit/x64/emitter.h"

#include <algorithm>

namespace ccs::jit {

MachineCode backend::assemble(const Lowered& function, const CodeContext& context, Start start,
                              Listing listing) {
  return x64::Emitter(function, context, start, listing).run();
}

namespace x64 {
namespace {

using ir::BlockId;
using namespace x86::regs;

constexpr std::uint32_t kSlotSize = sizeof(std::uint64_t);
constexpr std::uint32_t kLoopAlignment = 32;

}  // namespace

Emitter::Emitter(const Lowered& function, const CodeContext& context, Start start, Listing listing)
    : function_(function),
      graph_(function.graph),
      context_(context),
      heap_(context.env.heap),
      start_(start),
      listing_(listing),
      assembly_(listing),
      a_(assembly_.assembler()),
      first_slot_(as_int((function.most_native_arguments + 1) / 2 * kSlotSize)),
      entry_(a_.newLabel()),
      refusal_(a_.newLabel()),
      destinations_(graph_.blocks.size()),
      labels_(graph_.blocks.size()) {
  frames_.size = to_word(first_slot_) + function.slot_count * kSlotSize;
  if (frames_.size > kLargestFrame) throw ir::Untranslatable{"its frame is too large"};
}

MachineCode Emitter::run() && {
  find_destinations();
  find_keepers();
  ir::BlockList blocks = function_.loops.order();
  blocks.erase_if([&](BlockId block) { return destinations_[block] != block; });
  for (const BlockId block : blocks) labels_[block] = a_.newLabel();

  emit_prologue();
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    next_block_ = i + 1 < blocks.size() ? blocks[i + 1] : BlockId::None;
    emit_block(blocks[i]);
  }
  if (listing_ == Listing::On) a_.comment("; out of line");
  for (const SlowPath& path : slow_paths_) emit_slow_path(path);
  if (start_ == Start::AtEntry) {
    a_.bind(refusal_);
    mark(std::nullopt);
    a_.mov(rax, address_of(&context_.callee(graph_.function().id)));
    a_.jmp(pointer_to(context_.thunks.hand_over));
  }
  if (failure_.isValid()) {
    a_.bind(failure_);
    a_.mov(rsp, rbp);
    mark(std::nullopt);
    a_.jmp(pointer_to(context_.thunks.finish));
  }
  emit_constants();
  return {assembly_.bytes(), std::move(frames_), assembly_.listing()};
}

// A function that calls no other has the room that is kept past the limit, and it either loops or
// soon returns.
void Emitter::emit_prologue() {
  const Environment& env = context_.env;
  a_.bind(entry_);
  if (start_ == Start::AtEntry) {
    a_.cmp(kFrame,
           constant(address_of(env.memory.base) + env.arena.stack_end() - graph_.stack_size));
    a_.jg(refusal_);
    if (function_.calls_script) {
      a_.cmp(rsp, pointer_to(context_.stack_limit));
      a_.jb(refusal_);
      a_.cmp(in_environment(&env.interrupts, 1), 0);
      a_.jne(refusal_);
    }
  }
  if (frames_.size != 0) a_.sub(rsp, frames_.size);
  mark(ir::Site{.position = graph_.function().entry});
}

void Emitter::mark(std::optional<ir::Site> site) {
  if (!context_.env.is_sampled) return;
  // What no instruction of the bytecode has made counts towards what comes before it.
  if (site == ir::Site{} && !frames_.marks.empty()) {
    const auto last = std::find_if(frames_.marks.rbegin(), frames_.marks.rend(),
                                   [](const NativeFrame::Mark& known) { return known.site; });
    site = last->site;
  }
  frames_.marks.push_back({static_cast<std::uint32_t>(a_.offset()), site});
}

void Emitter::emit_block(BlockId block) {
  block_ = block;
  mark(ir::Site{});
  if (function_.loops.is_header(block)) a_.align(asmjit::AlignMode::kCode, kLoopAlignment);
  a_.bind(labels_[block]);
  for (const Step& step : function_.blocks[block].steps) {
    if (listing_ == Listing::On) comment_on(step.instruction);
    mark(graph_[step.instruction.origin].site);
    for (const Move& one : step.moves) move(one);
    emit(step.instruction);
  }
}

void Emitter::comment_on(const Instruction& instruction) {
  const ir::Node& node = graph_[instruction.origin];
  if (node.operands.empty() || node.op == ir::Op::Jump || node.op == ir::Op::KeepAlive) return;
  const Function& function = *graph_.bodies[node.site.body].function;
  const Place place = function.module->place_at(node.site.position);
  std::string comment = "; " + place.file + ':' + std::to_string(place.line);
  if (comment != last_comment_) a_.comment(comment.c_str());
  last_comment_ = std::move(comment);
}

void Emitter::emit(const Instruction& instruction) {
  const Location to = instruction.to;
  const Inputs& in = instruction.inputs;
  switch (instruction.code) {
    case Code::Move: return move({to, in[0].at});
    case Code::Argument:
      a_.mov(rax, address_of(&context_.exchange.arguments[instruction.immediates[0]]));
      a_.mov(eax, x86::ptr(rax));
      return take_result(instruction);
    case Code::Frame:
      a_.mov(gp(to), kFrame.r32());
      a_.sub(gp(to), kArena.r32());
      return;

    case Code::Add: return emit_add(instruction);
    case Code::Sub: return emit_binary(x86::Inst::kIdSub, instruction);
    case Code::Mul: return emit_multiply(instruction);
    case Code::And: return emit_binary(x86::Inst::kIdAnd, instruction);
    case Code::Or: return emit_binary(x86::Inst::kIdOr, instruction);
    case Code::Xor: return emit_binary(x86::Inst::kIdXor, instruction);
    case Code::Shl:
    case Code::Shr: return emit_shift(instruction);
    case Code::Div:
    case Code::Mod: return emit_division(instruction);
    case Code::DivBy:
    case Code::ModBy:
    case Code::NaturalDivBy:
    case Code::NaturalModBy: return emit_constant_division(instruction);
    case Code::ToShort: a_.movsx(gp(to), gp(in[0]).r16()); return;
    case Code::Compare:
      a_.set(compare(instruction), al);
      a_.movzx(gp(to), al);
      return;
    case Code::Select: return emit_select(instruction);
    case Code::FAdd:
    case Code::FSub:
    case Code::FMul:
    case Code::FDiv:
    case Code::Sqrt:
    case Code::ToFloat: return emit_float_arithmetic(instruction);
    case Code::Round:
    case Code::Ceil:
    case Code::Floor: return emit_rounding(instruction);

    case Code::NonNull:
    case Code::NonNullString: return emit_null_check(instruction);
    case Code::CheckIndex:
      a_.emit(x86::Inst::kIdCmp, gp(in[0]), operand(in[1].at));
      a_.jae(fault_of(instruction));
      return;
    case Code::Element: return emit_element(instruction);
    case Code::Mask: return mask(gp(to), gp(in[0]), instruction.immediates[0]);
    case Code::Locate:
      mask(gp(to), gp(in[0]));
      a_.add(gp(to).r64(), kArena);
      return;
    case Code::ArraySize: return emit_array_size(instruction);
    case Code::Load8:
    case Code::Load16:
    case Code::Load32:
    case Code::Store8:
    case Code::Store16:
    case Code::Store32:
    case Code::Clear: return emit_access(instruction);
    case Code::StoreHandle: return emit_store_handle(instruction);
    case Code::CharAt: return emit_char_at(instruction);
    case Code::SameText: return emit_same_text(instruction);
    case Code::Slice: return emit_slice(instruction);
    case Code::Allocate: return emit_allocate(instruction);
    case Code::CountLoop: return emit_count_loop(instruction);
    case Code::Count:
      a_.mov(rax, read_unaligned<std::uint64_t>(instruction.immediates.data()));
      a_.inc(x86::qword_ptr(rax));
      return;

    case Code::Call: return emit_call(instruction);
    case Code::CallNative: return emit_native_call(instruction);
    case Code::CallDelegate: return emit_delegate_call(instruction);
    case Code::CallHelper: return emit_helper_call(instruction);
    case Code::KeepAlive: return;
    case Code::Jump: return emit_jump(instruction);
    case Code::Branch: return emit_branch(instruction);
    case Code::Switch: return emit_switch(instruction);
    case Code::Return:
      move({Location::in_register(kScratch.id()), in[0].at});
      if (frames_.size != 0) a_.add(rsp, frames_.size);
      mark(std::nullopt);
      a_.ret();
      return;
  }
}

// What is out of line.

asmjit::Label Emitter::fault_of(const Instruction& check) {
  return slow_paths_.emplace_back(SlowPath{&check, a_.newLabel()}).start;
}

Emitter::SlowPath Emitter::slow_path_of(const Instruction& instruction) {
  return slow_paths_.emplace_back(SlowPath{&instruction, a_.newLabel(), a_.newLabel()});
}

void Emitter::emit_slow_path(const SlowPath& path) {
  const Instruction& instruction = *path.instruction;
  a_.bind(path.start);
  mark(graph_[instruction.origin].site);
  if (!path.back.isValid()) return emit_fault(instruction);
  if (instruction.code == Code::FDiv) {
    a_.jp(path.back);
    return emit_fault(instruction);
  }
  if (instruction.code == Code::NonNull) {
    a_.mov(eax, gp(instruction.inputs[0]));
    a_.call(pointer_to(context_.thunks.check_usable));
    note_stop(instruction);
  } else if (instruction.code == Code::CallDelegate) {
    emit_slow_delegate_call(instruction);
  } else {
    for (const Survivor& value : instruction.survivors) {
      if (value.is_unsaved) move({{Location::Kind::Slot, value.slot}, value.held_in, value.type});
    }
    graph_[instruction.origin].op == ir::Op::CallNative ? emit_native_call(instruction)
                                                        : emit_helper_call(instruction);
    for (const Survivor& value : instruction.survivors) {
      move({value.held_in, {Location::Kind::Slot, value.slot}, value.type});
    }
  }
  a_.jmp(path.back);
}

void Emitter::emit_fault(const Instruction& check) {
  const Inputs& in = check.inputs;
  const Location first = Location::in_register(x86::Gp::kIdAx);
  const Location second = Location::in_register(x86::Gp::kIdDx);
  if (graph_[check.origin].op == ir::Op::Element) {
    const bool has_bounds = check.code == Code::CheckIndex;
    move({first, in[has_bounds ? 2 : 0].at});
    move({second, in[has_bounds ? 0 : 1].at});
  } else if (check.code == Code::CheckIndex || check.code == Code::Sqrt) {
    move({first, in[0].at});
  }
  a_.call(pointer_to(context_.thunks.fault));
  note_stop(check);
}

void Emitter::emit_constants() {
  if (listing_ == Listing::On) a_.comment("; constants");
  a_.align(asmjit::AlignMode::kData, sizeof(std::uint64_t));
  for (const auto& [value, label] : constants_) {
    a_.bind(label);
    a_.embedUInt64(value);
  }
  a_.embedUInt64(0);  // An instruction on vectors reads 16 bytes.
  for (const auto& [table, block] : tables_) {
    a_.bind(table);
    for (const BlockId next : graph_[block].successors) {
      a_.embedLabelDelta(labels_[destinations_[next]], table, sizeof(std::int32_t));
    }
  }
}

// Jumps.

// Skips the blocks that only lead on. The edge that closes a loop has work to do.
void Emitter::find_destinations() {
  const ir::Loops& loops = function_.loops;
  for (auto block = loops.order().rbegin(); block != loops.order().rend(); ++block) {
    const Step& first = function_.blocks[*block].steps.front();
    const bool is_empty = first.instruction.code == Code::Jump && first.moves.empty() &&
                          loops.around(*block).header != *block &&
                          !is_short_loop(graph_[*block].successors[0]);
    const BlockId next = is_empty ? graph_[*block].successors[0] : *block;
    destinations_[*block] =
        loops.place_of(next) > loops.place_of(*block) ? destinations_[next] : *block;
  }
}

void Emitter::go_to(BlockId block) {
  if (destinations_[block] != next_block_) a_.jmp(labels_[destinations_[block]]);
}

bool Emitter::is_short_loop(BlockId header) const {
  return function_.loops.is_header(header) && function_.is_short[function_.loops.innermost(header)];
}

// The test for an interrupt is itself the jump that closes a loop. A short loop has it at its
// entry, as any number of those can follow each other, such as while a recursion returns.
void Emitter::emit_jump(const Instruction& jump) {
  const BlockId target = graph_[block_].successors[0];
  const bool is_forward = function_.loops.place_of(target) > function_.loops.place_of(block_);
  const bool is_short = is_short_loop(target);
  if (is_forward != is_short) return is_forward ? go_to(target) : repeat(target);
  a_.cmp(in_environment(&context_.env.interrupts, 1), 0);
  if (is_forward) {
    // Unlike a preheader, the jump that closes the loop is sure to have a site.
    a_.jne(fault_of(function_.blocks[graph_[target].predecessors.back()].steps.back().instruction));
    return go_to(target);
  }
  a_.je(labels_[target]);
  emit_fault(jump);
}

// A header that only tests is copied to the end of its loop.
void Emitter::repeat(BlockId header) {
  const Step& first = function_.blocks[header].steps.front();
  if (first.instruction.code != Code::Branch || !first.moves.empty()) return go_to(header);
  block_ = header;
  emit_branch(first.instruction);
}

void Emitter::emit_branch(const Instruction& branch) {
  Condition condition = compare(branch);
  BlockId taken = destinations_[graph_[block_].successors[0]];
  BlockId other = destinations_[graph_[block_].successors[1]];
  if (taken == next_block_) {
    std::swap(taken, other);
    condition = x86::negateCond(condition);
  }
  a_.j(condition, labels_[taken]);
  go_to(other);
}

void Emitter::emit_switch(const Instruction& choice) {
  const ir::BlockList& successors = graph_[block_].successors;
  const x86::Gpq table = gp(choice.spares[0]).r64();
  a_.lea(eax, x86::ptr(gp(choice.inputs[0]).r64(), as_int(0 - choice.immediates[0])));
  a_.cmp(eax, successors.size() - 1);
  a_.jae(labels_[destinations_[successors.back()]]);
  a_.lea(table, x86::ptr(tables_.emplace_back(a_.newLabel(), block_).first));
  a_.movsxd(rax, x86::dword_ptr(table, rax, 2));
  a_.add(rax, table);
  a_.jmp(rax);
}

// Operands.

// It leaves the flags alone, unless it sets a register to 0.
void Emitter::move(const Move& move) {
  const Location to = move.to;
  const Location from = move.from;
  const Type type = move.type;
  const bool is_wide = type == Type::Pointer;
  const auto whole = [&](Location at) { return is_wide ? x86::Gp(gp(at).r64()) : x86::Gp(gp(at)); };
  const x86::Inst::Id across = is_wide ? x86::Inst::kIdVmovq : x86::Inst::kIdVmovd;
  if (to == from) return;
  if (!to.is_register()) {
    if (!is_wide) return store_word(slot(to.number), from);
    a_.mov(slot(to.number, type), whole(from));
  } else if (to.is_float_register()) {
    if (from == Location{Location::Kind::Constant, 0}) {
      a_.vxorps(xmm(to), xmm(to), xmm(to));
    } else if (!from.is_register()) {
      a_.emit(x86::Inst::kIdVmovss, xmm(to), float_operand(from));
    } else if (from.is_float_register()) {
      a_.vmovaps(xmm(to), xmm(from));
    } else {
      a_.emit(across, xmm(to), whole(from));
    }
  } else if (from == Location{Location::Kind::Constant, 0}) {
    a_.xor_(gp(to), gp(to));
  } else if (from.is_float_register()) {
    a_.emit(across, whole(to), xmm(from));
  } else if (from.is_register()) {
    a_.mov(whole(to), whole(from));
  } else {
    a_.emit(x86::Inst::kIdMov, whole(to),
            from.is_constant() ? operand(from) : Operand(slot(from.number, type)));
  }
}

void Emitter::store_word(x86::Mem place, Location from) {
  if (from.is_float_register()) {
    a_.vmovss(place, xmm(from));
  } else if (from.kind == Location::Kind::Slot) {
    a_.mov(eax, slot(from.number));
    a_.mov(place, eax);
  } else {
    a_.emit(x86::Inst::kIdMov, place, operand(from));
  }
}

asmjit::Operand Emitter::operand(Location location) {
  if (location.is_constant()) return asmjit::Imm(as_int(location.number));
  return location.is_register() ? Operand(gp(location)) : Operand(slot(location.number));
}

asmjit::Operand Emitter::float_operand(Location location) {
  if (location.is_constant()) return constant(location.number, kWordSize);
  return location.is_register() ? Operand(xmm(location)) : Operand(slot(location.number));
}

x86::Mem Emitter::slot(Word number, Type type) const {
  return x86::ptr(rsp, first_slot_ + as_int(number * kSlotSize),
                  type == Type::Pointer ? kSlotSize : kWordSize);
}

x86::Mem Emitter::constant(std::uint64_t value, std::uint32_t size) {
  Label& label = constants_[value];
  if (!label.isValid()) label = a_.newLabel();
  return x86::ptr(label, 0, size);
}

x86::Mem Emitter::in_environment(const void* member, std::uint32_t size) const {
  return x86::ptr(kEnvironment,
                  static_cast<std::int32_t>(address_of(member) - address_of(&context_.env)), size);
}

}  // namespace x64
}  // namespace ccs::jit
