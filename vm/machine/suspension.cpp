// The half of the machine that runs tasks. Frames hold addresses into the script stack, so it
// cannot move: every task runs at its very start, and its part is copied out while it waits.

#include <algorithm>
#include <cstring>
#include <utility>

#include "vm/machine/machine.h"
#include "vm/machine/script_error.h"

namespace ccs {
namespace {

[[gnu::always_inline]] inline std::size_t size_of(const Task& task) {
  constexpr std::size_t kForAllocations = 128;
  const std::size_t size =
      sizeof task + kForAllocations + task.stack.size() + task.translated.size_bytes();
  return task.is_simple ? size
                        : size + task.bytecode.size_bytes() + task.native.size() +
                              task.activations.size() * sizeof(Activation) +
                              task.spills.size() * sizeof(Spill);
}

// Most tasks have only their arguments and a return address on the script stack.
[[gnu::always_inline]] inline void copy_stack(std::uint8_t* to, const std::uint8_t* from,
                                              std::size_t size) {
  constexpr std::size_t kHalf = 8;
  if (size < kHalf || size > 2 * kHalf) return static_cast<void>(std::memcpy(to, from, size));
  std::memcpy(to, from, kHalf);
  std::memcpy(to + size - kHalf, from + size - kHalf, kHalf);
}

std::vector<CodePlace> places_of(const CanonicalTask& task) {
  std::vector<CodePlace> places;
  for (auto frame = task.frames.rbegin(); frame != task.frames.rend(); ++frame) {
    places.push_back({frame->function, frame->position});
  }
  return places;
}

}  // namespace

// Clears the stack for a task that a native starts or resumes.
class Machine::StackAside {
 public:
  explicit StackAside(Machine& machine)
      : aside_(machine.stack_aside_),
        parts_(machine.parts_aside_),
        stack_(machine.env_.memory.at(Arena::stack_begin()),
               machine.env_.stack_top - Arena::stack_begin()) {
    if (aside_.size() + stack_.size() > machine.env_.arena.stack_end()) {
      throw Error({script_error(machine.env_.stack_overflow(), machine.running_frames())});
    }
    parts_.reserve(Limits::kDeepestReentry);
    aside_.insert(aside_.end(), stack_.begin(), stack_.end());
    parts_.emplace_back(machine.activations_.size(), aside_.size());
    machine.env_.stack_top = Arena::stack_begin();
  }
  StackAside(const StackAside&) = delete;
  StackAside& operator=(const StackAside&) = delete;

  ~StackAside() {
    std::ranges::copy(std::span(aside_).last(stack_.size()), stack_.begin());
    aside_.resize(aside_.size() - stack_.size());
    parts_.pop_back();
  }

 private:
  std::vector<std::uint8_t>& aside_;
  std::vector<std::pair<std::size_t, std::size_t>>& parts_;
  std::span<std::uint8_t> stack_;
};

std::size_t Machine::base_of(const Activation& activation, const Heights& heights) const {
  if (activation.tier == &interpreter_) return heights.interpreter.height;
  return activation.tier == &reference_ ? heights.reference : heights.native;
}

// With the frames of the other two tiers, which only some tasks have.
[[gnu::noinline]] void Machine::copy_activations(Task& task, Heights start) {
  task.activations.clear();
  for (Activation activation : activations_.from(start.activations)) {
    activation.base -= base_of(activation, start);
    task.activations.push_back(activation);
  }
  task.spills.clear();
  for (Spill spill : spills_.from(start.spills)) {
    spill.activation -= start.activations;
    spill.mark = spill.mark - start.interpreter;
    task.spills.push_back(spill);
  }
  reference_.copy_frames(start.reference, task.bytecode);
  const JitTier::Frames native =
      jit_ != nullptr ? jit_->frames_above(start.native) : JitTier::Frames();
  task.native.assign(native.begin(), native.end());
}

[[gnu::noinline]] void Machine::push_activations(const Task& task, Heights start) {
  for (Activation activation : task.activations) {
    activation.base += base_of(activation, start);
    activations_.push_back(activation);
  }
  for (Spill spill : task.spills) {
    spill.activation += start.activations;
    spill.mark = spill.mark + start.interpreter;
    spills_.push_back(spill);
  }
  reference_.push_frames(task.bytecode);
  if (!task.native.empty()) jit_->push_frames(task.native);
}

[[gnu::always_inline]] inline void Machine::copy_frames(Task& task, const Heights& start) {
  const bool is_simple =
      activations_.size() == start.activations + 1 && activations_.back().tier == &interpreter_;
  if (!is_simple || !task.is_simple) copy_activations(task, start);
  task.is_simple = is_simple;
  task.frame = activations_[start.activations].frame;
  interpreter_.copy_frames(start.interpreter, task.translated);
  const std::size_t stack_size = env_.stack_top - Arena::stack_begin();
  task.stack.shrink_to(0);
  copy_stack(task.stack.extend(stack_size), env_.memory.base + Arena::stack_begin(), stack_size);
  task.loop_budget = env_.memory.load(Environment::loop_budget());
}

[[gnu::always_inline]] inline void Machine::drop_frames(const Task& task, const Heights& start) {
  interpreter_.drop_frames(start.interpreter);
  if (!task.is_simple) {
    reference_.unwind(start.reference);
    if (!task.native.empty()) jit_->unwind(start.native);
    spills_.shrink_to(start.spills);
  }
  activations_.shrink_to(start.activations);
}

[[gnu::noinline]] void Machine::copy_and_charge(Task& task, Heights start) {
  copy_frames(task, start);
  tasks_.charge(task, size_of(task));
}

// Only a debugger can have replaced the code that the copy returns to.
[[gnu::always_inline]] inline bool Machine::update_copy(Task& task) {
  const std::size_t stack_size = env_.stack_top - Arena::stack_begin();
  if (!task.is_simple || activations_.size() != 1 || activations_[0].tier != &interpreter_ ||
      is_instrumented_ || stack_size != task.stack.size() ||
      !interpreter_.update_copy(task.translated)) {
    return false;
  }
  copy_stack(task.stack.begin(), env_.memory.base + Arena::stack_begin(), stack_size);
  task.loop_budget = env_.memory.load(Environment::loop_budget());
  return true;
}

// Whatever can fail comes before the frames go, so that the error has its call stack.
[[gnu::always_inline]] inline void Machine::put_away(Task& task, const Heights& start) {
  if (!update_copy(task)) copy_and_charge(task, start);
  tasks_.mark_as_suspended(task);
  drop_frames(task, start);
  env_.yield = Yield::None;
}

[[gnu::always_inline]] inline void Machine::bring_back(Task& task, const Heights& start) {
  copy_stack(env_.memory.base + Arena::stack_begin(), task.stack.begin(), task.stack.size());
  env_.stack_top = Arena::stack_begin() + static_cast<Word>(task.stack.size());
  if (task.is_simple) {
    activations_.push_back({&interpreter_, start.interpreter.height, task.frame});
  } else {
    push_activations(task, start);
  }
  interpreter_.push_frames(task.translated);
  // As in AGS, a loop that waits is not a loop that hangs.
  const bool is_refilled =
      task.loop_budget != 0 && !task.is_preempted && env_.resuming_restarts_loop_count;
  env_.memory.store(Environment::loop_budget(),
                    is_refilled ? env_.full_loop_budget() : task.loop_budget);
}

template <typename Begin>
[[gnu::always_inline]] inline detail::RawProgress Machine::run_task_on_empty_stack(
    Task* task, const Heights& start, Begin begin) {
  context_.is_task = true;
  context_.task = task;
  if (env_.has_time_slices()) {
    env_.memory.store(Environment::step_budget(), context_.slice.begin(env_.time_slice()));
  }
  const auto leave = [&] {
    context_.is_task = false;
    return std::exchange(context_.task, nullptr);
  };

  TaskId id = TaskId::None;
  bool is_preempted = false;
  Word result = 0;
  try {
    const Transfer next = begin(start);
    const bool waits_at_once = next.callee == nullptr && env_.yield == Yield::Suspend;
    result = waits_at_once ? 0 : run(next, start.activations);
    if (env_.yield == Yield::Suspend) {
      put_away(*context_.task, start);
      id = context_.task->id;
      is_preempted = leave()->is_preempted;
    } else {
      activations_.pop_back();
      if (Task* finished = leave()) tasks_.remove(*finished);
    }
  } catch (...) {
    if (Task* failed = leave()) tasks_.remove(*failed);
    unwind_and_rethrow(start.activations);
  }
  env_.stack_top = Arena::stack_begin();
  return {id, result, to_word(is_preempted)};
}

template <typename Begin>
[[gnu::noinline]] detail::RawProgress Machine::run_task_with_care(Task* task, Begin begin) {
  if (!is_running()) {
    const OutermostCall call(*this);
    return run_task_on_empty_stack(task, {}, begin);
  }
  const Reentry reentry(*this);
  const StackAside aside(*this);
  if (is_instrumented_) begin_instrumented_call();
  return run_task_on_empty_stack(task, Heights(context_.start), begin);
}

template <typename Begin>
[[gnu::always_inline]] inline detail::RawProgress Machine::run_task(Task* task, Begin begin) {
  const bool is_plain = !is_running() && !needs_care();
  return is_plain ? run_task_on_empty_stack(task, {}, begin) : run_task_with_care(task, begin);
}

detail::RawProgress Machine::start(FunctionId function, std::span<const Word> arguments,
                                   Address object, std::uint64_t handle_arguments) {
  const detail::RawProgress progress = run_task(nullptr, [&](const Heights&) {
    // The interpreter takes only those that the function reads, but a task's stack has them all.
    push_arguments(env_.program.function(function), arguments, object);
    return begin(function, arguments, object);
  });
  if (progress.task != TaskId::None) {
    Task& task = *tasks_.find(progress.task);
    task.handle_arguments = handle_arguments;
    task.function = &env_.program.function(function);
  }
  return progress;
}

[[gnu::flatten]] detail::RawProgress Machine::resume(Task& suspended, Word result) {
  return run_task(&suspended, [&](const Heights& start) {
    if (!translates_) move_to_reference(suspended);
    if (!interpreter_.has_room_for(suspended.translated) ||
        (!suspended.is_simple && !suspended.native.empty() &&
         !jit_->has_room_for(suspended.native))) {
      env_.raise_stack_overflow();
    }
    tasks_.mark_as_running(suspended);
    bring_back(suspended, start);
    env_.check_interrupts();
    return suspended.is_simple ? interpreter_.proceed(result)
                               : activations_.back().tier->proceed(result);
  });
}

Task& Machine::suspend(ValueKind awaited) {
  if (!context_.is_task) {
    throw Fault{Problem::CannotSuspend,
                reentries_ == 0
                    ? "this script cannot wait: the host has called it as one that must not block"
                    : "this script cannot wait: a host function has called it, and needs it to "
                      "return before it can go on"};
  }
  if (context_.task == nullptr) context_.task = &tasks_.add();
  context_.task->awaited = awaited;
  context_.task->is_preempted = false;
  env_.yield = Yield::Suspend;
  return *context_.task;
}

Word Machine::check_slice(void* machine, Address, std::span<const Word>) {
  Machine& self = *static_cast<Machine*>(machine);
  if (self.env_.is_debugged) self.begin_instrumented_call();
  if (self.context_.is_task && self.env_.has_time_slices()) {
    const Word steps = self.context_.slice.go_on(self.env_.time_slice());
    self.env_.memory.store(Environment::step_budget(), steps);
    if (steps == 0) self.suspend(ValueKind::None).is_preempted = true;
  }
  self.is_at_step_ = self.env_.yield == Yield::Deoptimise;
  return 0;
}

// Outermost first. The reference tier's come as ranges of heights.
template <typename BytecodeVisitor>
void Machine::for_each_frame_of(const Task& suspended, BytecodeVisitor visit_bytecode,
                                const ir::RecordVisitor& visit_translated) const {
  // From the top, as an activation ends where the next one of its tier begins.
  std::vector<std::size_t> ends(suspended.activations.size());
  std::size_t reference_end = suspended.bytecode.height();
  std::size_t interpreter_end = suspended.translated.height();
  std::size_t native_end = suspended.native.size();
  for (std::size_t i = ends.size(); i-- > 0;) {
    const Activation& activation = suspended.activations[i];
    std::size_t& end = activation.tier == &reference_     ? reference_end
                       : activation.tier == &interpreter_ ? interpreter_end
                                                          : native_end;
    ends[i] = std::exchange(end, activation.base);
  }

  std::vector<std::size_t> spill_marks;
  spill_marks.reserve(suspended.spills.size());
  for (const Spill& spill : suspended.spills) spill_marks.push_back(spill.mark.size);
  const std::vector<Word> slot_values = suspended.translated.slot_values(spill_marks);
  std::span<const Word> unread = slot_values;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const auto& [tier, base, frame] = suspended.activations[i];
    if (tier == &reference_) {
      visit_bytecode(base, ends[i]);
    } else if (tier == &interpreter_) {
      interpreter_.for_each_record(suspended.translated, {base, ends[i], frame}, unread,
                                   visit_translated);
    } else {
      jit_->for_each_record(suspended.native, {base, ends[i], frame}, visit_translated);
    }
  }
}

CanonicalTask Machine::describe(const Task& suspended) const {
  CanonicalTask task{{},
                     {suspended.stack.begin(), suspended.stack.end()},
                     suspended.is_preempted,
                     suspended.handle_arguments};
  for_each_frame_of(
      suspended,
      [&](std::size_t low, std::size_t high) { suspended.bytecode.describe(low, high, task); },
      [&](const ir::FrameRecord& record, std::span<const Word> values, Address frame) {
        record.describe(values, frame, task);
      });
  return task;
}

// Where translated code keeps a local off the stack, the stack has whatever another call has left
// there. That must not keep an object alive for as long as the task lives.
void Machine::clear_leftovers(Task& suspended) const {
  if (env_.is_debugged || (suspended.translated.height() == 0 && suspended.native.empty())) return;
  const std::span stack(suspended.stack.begin(), suspended.stack.size());
  for_each_frame_of(
      suspended, [](std::size_t, std::size_t) {},
      [&](const ir::FrameRecord& record, std::span<const Word>, Address frame) {
        record.clear_pieces(frame, stack);
      });
}

// Its loops will take it back into translated code.
void Machine::give_bytecode_frames(Task& task, const CanonicalTask& frames) {
  task.bytecode = reference_.frames_for(frames, task.loop_budget);
  task.is_simple = false;
  task.activations = {{&reference_, 0, Arena::stack_begin()}};
  task.spills.clear();
  task.translated = {};
  task.native.clear();
  // It is never empty, as the host's call has a return address.
  const std::size_t size = std::clamp<std::size_t>(frames.stack.size(), kWordSize,
                                                   env_.arena.stack_end() - Arena::stack_begin());
  task.stack.shrink_to(0);
  std::uint8_t* const stack = task.stack.extend(size);
  std::fill_n(stack, size, 0);
  std::copy_n(frames.stack.begin(), std::min(size, frames.stack.size()), stack);
}

// The frames hold nothing that they did not hold before, so their counts can stay.
[[gnu::noinline]] void Machine::move_to_reference(Task& suspended) {
  if (suspended.translated.height() == 0 && suspended.native.empty()) return;
  give_bytecode_frames(suspended, describe(suspended));
}

void Machine::move_running_call_to_reference(bool is_preempted) {
  const Heights start = context_.start;
  Task call{TaskId::None, false, is_preempted};
  copy_frames(call, start);
  const CanonicalTask frames = describe(call);
  drop_frames(call, start);
  give_bytecode_frames(call, frames);
  bring_back(call, start);
}

const Native* Machine::native_awaited_by(const CanonicalTask& task) const {
  if (task.is_preempted) return nullptr;
  const CanonicalFrame& last = task.frames.back();
  const Instruction call = last.function->at(last.position);
  return call.opcode() == Opcode::CallExt ? &env_.natives[call.callee()] : nullptr;
}

TaskInfo Machine::inspect(const Task& suspended) const {
  const CanonicalTask task = describe(suspended);
  const Native* native = native_awaited_by(task);
  return {suspended.id, native != nullptr ? native->name : "", call_stack_of(places_of(task))};
}

void Machine::adopt(TaskId id, const CanonicalTask& task) {
  const Native* native = native_awaited_by(task);
  Task adopted{id, false, task.is_preempted, native != nullptr ? native->result : ValueKind::None,
               task.handle_arguments};
  adopted.function = task.frames.front().function;
  give_bytecode_frames(adopted, task);

  Task& added = tasks_.add(id) = std::move(adopted);
  tasks_.mark_as_suspended(added);
  const std::size_t bytes = size_of(added);
  if (env_.heap.charge_if_there_is_room(bytes)) added.bytes_charged = bytes;
}

}  // namespace ccs
