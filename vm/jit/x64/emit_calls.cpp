// Calls of script functions, natives and helpers, and what is recorded of the frame at each.
#include <cstddef>
#include <unordered_map>

#include "vm/jit/x64/emitter.h"

namespace ccs::jit::x64 {

using namespace x86::regs;

void Emitter::find_keepers() {
  for (const ir::BlockId block : function_.loops.order()) {
    const Instruction* call = nullptr;
    for (const Step& step : function_.blocks[block].steps) {
      const Instruction& instruction = step.instruction;
      if (info(instruction.code).kind == CodeKind::Calls) call = &instruction;
      if (instruction.code == Code::KeepAlive && graph_[instruction.origin].immediates[0] != 0) {
        keepers_[call] = &instruction;
      }
    }
  }
}

void Emitter::pass_arguments(const Instruction& call) {
  std::vector<Location> arguments(call.immediates[2] != 0 ? 0 : 1, {Location::Kind::Constant, 0});
  for (const Input& input : call.inputs) arguments.push_back(input.at);
  std::vector<Move> moves;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (i < kArgumentRegisters.size()) {
      moves.push_back({Location::in_register(kArgumentRegisters[i]), arguments[i]});
    } else {
      move({Location::in_register(backend::registers().for_rings), arguments[i]});
      a_.mov(rax, address_of(&context_.exchange.arguments[i]));
      a_.vmovss(x86::dword_ptr(rax), kFloatScratch);
    }
  }
  for (const Move& one : in_sequence(std::move(moves), backend::registers())) move(one);
}

void Emitter::emit_call(const Instruction& call) {
  const auto [id, depth, has_object] = call.immediates;
  pass_arguments(call);
  a_.add(kFrame, depth);
  if (start_ == Start::AtEntry && FunctionId{id} == graph_.function().id) {
    a_.call(entry_);
  } else {
    a_.mov(rax, address_of(&context_.callee(FunctionId{id})));
    a_.call(x86::qword_ptr(rax, offsetof(Callee, code)));
  }
  note_roots(call, 0, depth);
  a_.sub(kFrame, depth);
  take_result(call);
}

// The native is for the first call of each function, for errors, and for the host's functions and
// objects. Whatever a script has written into the delegate, it can only lead to a known function.
void Emitter::emit_delegate_call(const Instruction& call) {
  const Exchange& exchange = context_.exchange;
  const auto word_count = static_cast<std::uint32_t>(call.inputs.size());
  const SlowPath slow = slow_path_of(call);
  const auto in_delegate = [](std::int32_t offset) {
    return x86::dword_ptr(kArena, rbp, 0, offset);
  };
  pass_arguments(call);
  mask(ebp, edi);
  a_.cmp(in_delegate(-std::int32_t{sizeof(ObjectHeader)}), number_of(TypeId::Delegate));
  a_.jne(slow.start);
  a_.mov(kExchange, address_of(&exchange));
  a_.mov(r12d, in_delegate(0));
  a_.cmp(r12d, in_exchange(exchange, exchange.delegate_count));
  a_.jae(slow.start);
  a_.mov(rax, in_exchange(exchange, exchange.delegate_callees));
  a_.mov(rax, x86::ptr(rax, r12, 3));
  a_.test(rax, rax);
  a_.jz(slow.start);
  a_.cmp(x86::dword_ptr(rax, offsetof(Callee, parameter_count)), word_count);
  a_.jae(slow.start);
  a_.mov(ebp, in_delegate(kWordSize));
  a_.test(ebp, ebp);
  a_.js(slow.start);
  a_.mov(edi, ebp);

  // The arguments and the return address take as many words as the delegate and the arguments.
  const std::uint32_t depth = call.immediates[1] + word_count * kWordSize;
  a_.add(kFrame, depth);
  a_.call(x86::qword_ptr(rax, offsetof(Callee, code)));
  note_roots(call, 0, depth);
  a_.sub(kFrame, depth);
  take_result(call);
  a_.bind(slow.back);
}

void Emitter::emit_slow_delegate_call(const Instruction& call) {
  for (std::uint32_t i = 0; i < call.inputs.size(); ++i) {
    a_.mov(x86::dword_ptr(rsp, as_int(i * kWordSize)), x86::gpd(kArgumentRegisters[i]));
  }
  call_native(call);
}

void Emitter::emit_native_call(const Instruction& call) {
  for (std::uint32_t i = 0; i < call.inputs.size(); ++i) {
    store_word(x86::dword_ptr(rsp, as_int(i * kWordSize)), call.inputs[i].at);
  }
  call_native(call);
}

// After a yield, all that is known of the frame is the top of the stack. So for such a call, the
// frame register points there.
void Emitter::call_native(const Instruction& call) {
  const auto [native, depth, has_object] = call.immediates;
  const bool may_yield = keepers_.contains(&call);
  a_.lea(eax, x86::ptr(kFrame, as_int(depth)));
  a_.sub(eax, kArena.r32());
  a_.mov(in_environment(&context_.env.stack_top, kWordSize), eax);
  a_.mov(rsi, address_of(&context_.env.natives[native]));
  a_.mov(rdx, rsp);
  a_.mov(ecx, call.inputs.size());
  a_.mov(r8d, has_object);
  if (may_yield) a_.add(kFrame, depth);
  call_helper(call, reinterpret_cast<std::uintptr_t>(caller_of(native, context_.env)),
              call.inputs.size());
  if (may_yield) a_.sub(kFrame, depth);
}

void Emitter::emit_helper_call(const Instruction& call) {
  constexpr std::array<unsigned, 3> kRegisters = {x86::Gp::kIdSi, x86::Gp::kIdDx, x86::Gp::kIdCx};
  std::vector<Move> moves;
  for (const Input& input : call.inputs) {
    moves.push_back({Location::in_register(kRegisters.at(moves.size())), input.at});
  }
  for (const Move& one : in_sequence(std::move(moves), backend::registers())) move(one);
  call_helper(call,
              reinterpret_cast<std::uintptr_t>(helper_for(graph_[call.origin].op, context_.env)));
}

// It runs on the C++ stack. The native stack gets a return address all the same, for its Stop.
void Emitter::call_helper(const Instruction& call, std::uint64_t helper, std::size_t word_count) {
  const Exchange& exchange = context_.exchange;
  const Label after = a_.newLabel();
  if (!failure_.isValid()) failure_ = a_.newLabel();
  a_.lea(rbp, x86::ptr(rsp, -std::int32_t{sizeof(CodePointer)}));
  a_.lea(rax, x86::ptr(after));
  a_.mov(x86::ptr(rbp), rax);
  a_.mov(kExchange, address_of(&exchange));
  a_.mov(in_exchange(exchange, exchange.top), rbp);
  a_.mov(rdi, kExchange);
  a_.mov(rsp, in_exchange(exchange, exchange.host_stack));
  a_.call(constant(helper));
  a_.bind(after);
  note_roots(call, word_count, call.immediates[1]);
  a_.test(rax, rax);
  a_.js(failure_);
  a_.lea(rsp, x86::ptr(rbp, sizeof(CodePointer)));
  take_result(call);
}

void Emitter::take_result(const Instruction& call) {
  if (call.result != TempId::None && call.is_result_used) {
    move({call.to, Location::in_register(kScratch.id())});
  }
}

void Emitter::note_stop(const Instruction& instruction) {
  const ir::Node& node = graph_[instruction.origin];
  frames_.stops.push_back({static_cast<std::uint32_t>(a_.offset()), node.site, node.op,
                           node.immediates[0], static_cast<std::uint32_t>(frames_.roots.size())});
}

void Emitter::note_roots(const Instruction& call, std::size_t word_count, std::uint32_t depth) {
  for (std::size_t i = 0; i < word_count; ++i) {
    frames_.roots.push_back({static_cast<std::uint16_t>(i * kWordSize), false});
  }
  for (const Survivor& value : call.survivors) {
    frames_.roots.push_back(
        {static_cast<std::uint16_t>(slot(value.slot).offsetLo32()), value.type == Type::Pointer});
  }
  note_stop(call);
  if (const auto found = keepers_.find(&call); found != keepers_.end()) {
    const Instruction& keeper = *found->second;
    frames_.waits.push_back({frames_.stops.back().return_offset,
                             depth,
                             {graph_.frame_maps[graph_[keeper.origin].immediates[0] - 1],
                              sources_of(keeper, call, word_count)}});
  }
}

std::vector<ir::ValueSource> Emitter::sources_of(const Instruction& keeper, const Instruction& call,
                                                 std::size_t word_count) const {
  using Kind = ir::ValueSource::Kind;
  std::unordered_map<TempId, Word> roots;
  for (const Survivor& value : call.survivors) {
    roots.emplace(value.temp, static_cast<Word>(word_count + roots.size()));
  }
  std::vector<ir::ValueSource> sources;
  for (std::size_t i = 0; i < keeper.inputs.size(); ++i) {
    const Input& input = keeper.inputs[i];
    if (input.temp == TempId::None) {
      sources.push_back({Kind::Constant, input.at.number});
    } else if (const auto offset = graph_.offset_in_frame(graph_[keeper.origin].operands[i])) {
      sources.push_back({Kind::InFrame, *offset});
    } else if (const auto root = roots.find(input.temp); root != roots.end()) {
      sources.push_back({Kind::Live, root->second});
    } else {
      throw ir::Untranslatable{"a value of a frame map is not live"};
    }
  }
  return sources;
}

}  // namespace ccs::jit::x64
