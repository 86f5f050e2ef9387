#include "vm/interpreter/interpreter.h"

#include <cstring>

#include "vm/interpreter/instruction_set.h"
#include "vm/ir/lifter.h"

namespace ccs::interpreter {
namespace {

// Each native that is waiting for a callback has its arguments on the control stack.
constexpr std::size_t kWordsForNatives =
    (Limits::kDeepestReentry + 1) * (ir::kMostArguments + kReturnAddressWords);

// The code that a call from the machine returns to, and the code that resumes a call.
struct Stubs {
  CallTail tail;
  Handler stop;
  Handler resume;
  Address result;
};

}  // namespace

Interpreter::Interpreter(Environment& environment)
    : env_(environment),
      routines_(environment),
      // Only calls that save slots check the limit. The others are bounded by the script stack, to
      // which each adds at least 4 bytes, for two return addresses here at most.
      control_stack_((2 * env_.side_stack_words() + kWordsForNatives) * sizeof(Word)),
      stubs_(sizeof(Stubs)),
      resume_stub_(&stubs_[offsetof(Stubs, resume)]),
      processor_{environment, bottom(), bottom() + env_.side_stack_words(),
                 &stubs_[offsetof(Stubs, stop)]} {
  use(plain_loop());
}

void Interpreter::use(DispatchLoop loop) {
  routines_.loop = loop;
  // These are the first instructions of the set, so an engine that translates nothing needs no
  // index.
  const auto handler = [&](const Shape& shape) {
    std::size_t number = 0;
    while (kInstructionSet[number] != shape) ++number;
    return loop.handler_of(number);
  };
  write_unaligned(stubs_.data(), Stubs{{0, 0, 0, kResultSlot},
                                       handler(Shape{Part::Stop}),
                                       handler(Shape{Part::Return, Shape{Part::Slot}}),
                                       kResultSlot});
}

Interpreter::LoopCall Interpreter::loop_call_for(const Function& function, std::uint32_t position,
                                                 Address sp) {
  const Routine* routine = routines_.from_loop(function, position);
  if (routine == nullptr || !routine->loop_start) return {};
  const Address frame = sp - to_word(routine->loop_start->sp);
  return env_.has_room(frame, routine->stack_size) ? LoopCall{routine, frame} : LoopCall{};
}

// What is taken into slots leaves the stack, where it would keep objects alive for too long.
Transfer Interpreter::start(LoopCall call, std::span<const Word> registers, Address object) {
  const Memory memory = env_.memory;
  Address slot = call.routine->parameters;
  for (const Word value : registers) memory.store(std::exchange(slot, slot + kWordSize), value);
  for (const auto [offset, size] : call.routine->loop_start.value().pieces) {
    std::uint8_t* const place = memory.at(call.frame + to_word(offset));
    Word value = 0;
    std::memcpy(&value, place, size);
    if (!env_.is_debugged) std::memset(place, 0, size);
    memory.store(std::exchange(slot, slot + kWordSize), value);
  }
  if (env_.is_debugged) memory.store(call.frame - kWordSize, object);
  return start(*call.routine, call.frame, {}, registers.front());
}

Transfer Interpreter::start(const Transfer& call) {
  const Routine& routine = routines_.translated(call.callee->id);
  const Memory memory = env_.memory;
  for (std::uint32_t i = 0; i < call.callee->parameter_count; ++i) {
    memory.store(routine.parameters + (i + 1) * kWordSize,
                 memory.load(argument_address(call.frame, i)));
  }
  return start(routine, call.frame, {}, call.value);
}

Transfer Interpreter::resume(const Transfer& finished) {
  env_.memory.store(kResultSlot, finished.value);
  processor_.frame = finished.frame;
  return run_from(resume_stub_);
}

Transfer Interpreter::proceed(Word result) {
  processor_.top -= kReturnAddressWords;
  const auto return_address = read_unaligned<CodePointer>(processor_.top);
  const CallTail tail = CallTail::before(return_address);
  processor_.top -= tail.saved_count;
  processor_.frame = env_.stack_top - tail.depth;
  env_.memory.store(tail.result, result);
  return run_from(return_address);
}

// The loop has stopped at a call that it could not make by itself.
Transfer Interpreter::complete_call() {
  while (const Routine* callee = std::exchange(processor_.callee, nullptr)) {
    if (WarmSpot* spot = std::exchange(processor_.hot_spot, nullptr)) {
      if (offer(*spot)) return {callee->function, processor_.frame};
      routines_.loop.run(processor_, spot->osr_entry.interpreted_code);
      continue;
    }
    env_.check_interrupts();
    if (routine_for(callee->function->id, processor_.frame) == nullptr) return hand_over(*callee);
    routines_.loop.run(processor_, callee->code.data());
  }
  return {.value = env_.memory.load(kResultSlot)};
}

Transfer Interpreter::hand_over(const Routine& callee) {
  const Function& function = *callee.function;
  const Memory memory = env_.memory;
  if (!env_.has_room(processor_.frame, function.frame_size)) env_.raise_stack_overflow();
  for (std::uint32_t i = 0; i < function.parameter_count; ++i) {
    memory.store(argument_address(processor_.frame, i),
                 memory.load(callee.parameters + (i + 1) * kWordSize));
  }
  return {&function, processor_.frame, memory.load(callee.parameters)};
}

void Interpreter::unwind(std::size_t height) {
  processor_.top = bottom() + height;
  processor_.position = nullptr;
}

void Interpreter::list_frames(std::size_t low, std::size_t high,
                              std::vector<CodePlace>& places) const {
  if (processor_.position != nullptr && high == height()) {
    routines_.list_places(processor_.position, places);
  }
  for_each_frame({bottom() + low, bottom() + high}, [&](const Frame& frame) {
    if (frame.return_address == processor_.stop) return;
    routines_.list_places(frame.return_address - 1, places);
  });
}

void Interpreter::pin_roots() const {
  Heap& heap = env_.heap;
  for_each_frame({bottom(), processor_.top}, [&](const Frame& frame) {
    for (const Word word : frame.saved) heap.pin(word);
    for_each_live_slot(frame, [&](Address slot) { heap.pin(env_.memory.load(slot)); });
  });
  for (const auto& [slot, word] : spill_area_) heap.pin(word);
}

}  // namespace ccs::interpreter
