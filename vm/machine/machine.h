// Runs calls from the host. It passes control between the tiers, and tells the heap what the
// running frames hold. machine.cpp runs calls, suspension.cpp makes tasks of them, and
// instruments.cpp serves debuggers, profilers and coverage.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include "ccscript/diagnostic.h"
#include "ccscript/tasks.h"
#include "vm/base/fault.h"
#include "vm/core/canonical_task.h"
#include "vm/core/environment.h"
#include "vm/core/tier.h"
#include "vm/interpreter/interpreter.h"
#include "vm/ir/jit_tier.h"
#include "vm/machine/sampler.h"
#include "vm/machine/task.h"
#include "vm/machine/time_slice.h"
#include "vm/machine/watchdog.h"
#include "vm/reference/reference.h"

namespace ccs {

class Machine final : Reference::Dispatcher {
 public:
  // Without `translates`, everything runs on the reference tier.
  Machine(Limits limits, bool is_utf8, bool translates);

  // Before the first call. A function is hot once it has been called `threshold` times, or one of
  // its loops has run as often.
  void set_jit(std::unique_ptr<JitTier> jit, std::uint32_t threshold);

  // An import that nobody supplies becomes a fault where it is used, instead of a link error.
  void make_imports_lazy();

  // Nothing may be running for these three. Null is no observer, and an empty listener none.
  void observe(Observer* observer, Attention attention = Attention::Everything);
  void count_lines();
  // It gets the frames, innermost first. It must neither throw, nor use the machine.
  using SampleListener = std::function<void(std::span<const CodePlace>, std::chrono::nanoseconds)>;
  void take_samples(SampleListener listener);

  // For an observer of some lines. These say which it needs, and it may hear of others too.
  void need_lines_of(std::unordered_set<FunctionId> functions);
  void need_every_line(bool is_needed);
  // Every line, from soon on, until need_every_line() is called. Any thread may call this.
  void request_lines() { are_lines_requested_ = true; }
  bool are_lines_requested() const { return are_lines_requested_; }
  // From begin_line: moves the frames of the innermost call from the host to the reference tier.
  void deoptimise();
  // Those of the reference tier, outermost first.
  std::span<const Reference::Frame> bytecode_frames() const { return reference_.frames(); }
  // The running frames, as they follow each other on one tier.
  struct FrameRun {
    std::vector<CodePlace> places;               // Innermost first, as the runs are.
    std::span<const Reference::Frame> bytecode;  // Outermost first. Empty if they are translated.
    Address frame;                               // Of the outermost, if they are translated.
    std::span<const std::uint8_t> stack_aside;   // Their stack, if a task has taken its place.
  };
  std::vector<FrameRun> frame_runs() const;

  Environment& environment() { return env_; }
  bool is_running() const { return !activations_.empty(); }
  // Of the innermost call from the host. None until that has been suspended once.
  TaskId running_task() const {
    return context_.is_task && context_.task != nullptr ? context_.task->id : TaskId::None;
  }
  Watchdog& watchdog() { return watchdog_; }

  // These throw Error, after which the machine is ready for the next call. A native may use them.
  Word call(FunctionId function, std::span<const Word> arguments, Address object = 0);
  detail::RawProgress start(FunctionId function, std::span<const Word> arguments, Address object,
                            std::uint64_t handle_arguments);
  detail::RawProgress resume(Task& suspended, Word result);

  // For a native that yields. What these ask for happens when it returns. They raise faults.
  Task& suspend(ValueKind awaited);
  // The function's result becomes the native's. The native must not allocate after this.
  void make_tail_call(TailCallee callee, Address object, std::span<const Word> arguments);

  // Removing a suspended task from the table cancels it.
  TaskTable& tasks() { return tasks_; }
  CanonicalTask describe(const Task& suspended) const;
  TaskInfo inspect(const Task& suspended) const;
  // Makes a suspended task, on the reference tier. No other task may have the
  // id. Each position must be one that can be reached, a call but for that of a preempted frame,
  // and the far stack and `next_arguments` must be as the verifier finds them there. This neither
  // collects nor raises a fault, so the task counts towards the memory limit only if there is room.
  void adopt(TaskId id, const CanonicalTask& task);

  // Does now what would be done once each function is warm.
  void translate(const Module& module);
  // Drops what the tiers have made of a module. None of its functions may be running or suspended,
  // nor inlined into code that stays.
  void forget(const Module& module);

  // Innermost first.
  std::vector<CodePlace> running_frames() const;
  std::size_t depth() const {
    return has_translated_frames(0) ? running_frames().size() : reference_.height();
  }
  // How many of those lie below the innermost call from the host.
  std::size_t outer_depth() const;

 private:
  // The innermost call from the host.
  struct Context {
    bool is_task = false;
    Task* task = nullptr;  // Once it has been suspended.
    SliceMeter slice{};
    Heights start{};
  };

  // Puts aside what the waiting frames need while a native calls back into script.
  class Reentry {
   public:
    explicit Reentry(Machine& machine);
    Reentry(const Reentry&) = delete;
    Reentry& operator=(const Reentry&) = delete;
    ~Reentry();

   private:
    Machine& machine_;
    interpreter::Interpreter::SpillMark spill_mark_;
    Context context_;
    Yield yield_;
    Address stack_top_;
    Word loop_budget_;
    Word step_budget_;
  };

  // What an outermost call needs if there is a time limit or an instrument.
  class OutermostCall {
   public:
    explicit OutermostCall(Machine& machine);

   private:
    std::optional<Watchdog::Alarm> alarm_;
    std::optional<Sampler::Call> sampled_;
  };

  class StackAside;

  bool interprets(const Transfer& call) {
    return translates_ && interpreter_.routine_for(call.callee->id, call.frame) != nullptr;
  }
  bool runs_in_jit(const Transfer& call) const {
    return jit_ != nullptr && translates_ && jit_->takes(call);
  }
  bool takes(const Transfer& call) override { return interprets(call); }
  bool takes_over(const Reference::Frame& frame) override;
  bool needs_care() const { return env_.time_limit.count() != 0 || is_instrumented_; }
  Heights heights() const;
  Tier& tier_for(const Transfer& call);
  Transfer begin(FunctionId id, std::span<const Word> arguments, Address object);
  Word call_in_general(FunctionId function, std::span<const Word> arguments, Address object);
  Word enter(FunctionId id, std::span<const Word> arguments, Address object);
  Word enter_with_care(FunctionId function, std::span<const Word> arguments, Address object);
  Word reenter(FunctionId function, std::span<const Word> arguments, Address object);
  Address frame_after(std::span<const Word> arguments) const {
    return env_.stack_top + static_cast<Word>(arguments.size_bytes()) + kWordSize;
  }
  Transfer push_arguments(const Function& function, std::span<const Word> arguments,
                          Address object) const;
  Transfer activate(const Transfer& call);
  Transfer activate_loop();
  Transfer finish_activation(Word result);
  Transfer begin_tail_call();
  void end_spill();
  Word run(Transfer next, std::size_t outer_activations);
  [[noreturn]] void unwind_and_rethrow(std::size_t activation_count);
  Diagnostic describe_current_exception();
  Diagnostic announce(Diagnostic error);
  void pin_roots();

  template <typename Begin>
  detail::RawProgress run_task(Task* task, Begin begin);
  template <typename Begin>
  detail::RawProgress run_task_on_empty_stack(Task* task, const Heights& start, Begin begin);
  template <typename Begin>
  detail::RawProgress run_task_with_care(Task* task, Begin begin);
  std::size_t base_of(const Activation& activation, const Heights& heights) const;
  void copy_activations(Task& task, Heights start);
  void push_activations(const Task& task, Heights start);
  void copy_frames(Task& task, const Heights& start);
  void drop_frames(const Task& task, const Heights& start);
  void copy_and_charge(Task& task, Heights start);
  bool update_copy(Task& task);
  void put_away(Task& task, const Heights& start);
  void bring_back(Task& task, const Heights& start);
  static Word check_slice(void* machine, Address, std::span<const Word>);
  template <typename BytecodeVisitor>
  void for_each_frame_of(const Task& suspended, BytecodeVisitor visit_bytecode,
                         const ir::RecordVisitor& visit_translated) const;
  void clear_leftovers(Task& suspended) const;
  void give_bytecode_frames(Task& task, const CanonicalTask& frames);
  void move_to_reference(Task& suspended);
  void move_running_call_to_reference(bool is_preempted);
  const Native* native_awaited_by(const CanonicalTask& task) const;

  void begin_instrumented_call();
  void choose_tiers();
  void change_translations();
  bool has_translated_frames(std::size_t first_activation) const;
  void leave_translated_code();
  Transfer go_on_in_reference(Word result);
  void take_sample();

  Environment env_;
  Watchdog watchdog_{env_.interrupts};
  Reference reference_;
  interpreter::Interpreter interpreter_;
  bool translates_;  // Just now.
  const bool may_translate_ = translates_;
  std::unique_ptr<JitTier> jit_;
  const OsrEntry* osr_entry_ = nullptr;  // While the interpreter hands over a call from there.
  interpreter::Interpreter::LoopCall loop_call_;  // While the reference tier hands one over.
  Stack<Activation> activations_;
  Stack<Spill> spills_;
  Transfer tail_call_;  // While the yield is a TailCall.
  Context context_;
  std::size_t reentries_ = 0;
  TaskTable tasks_;
  std::vector<std::uint8_t> stack_aside_;
  // For each part of that, how many activations lie below the task, and where the part ends.
  std::vector<std::pair<std::size_t, std::size_t>> parts_aside_;

  bool is_instrumented_ = false;  // By a debugger or a sampler.
  bool observes_everything_ = false;
  bool needs_every_line_ = false;
  bool has_stale_translations_ = false;  // They are dropped once no frame uses them.
  bool is_at_step_ = false;              // While kCheckSlice has yielded to deoptimise.
  std::atomic<bool> are_lines_requested_ = false;
  SampleListener sample_listener_;
  std::unique_ptr<Sampler> sampler_;
};

// Hosts make many short calls, so the commonest kind is inline, and has nothing to put aside.
[[gnu::always_inline]] inline Word Machine::call(FunctionId function,
                                                 std::span<const Word> arguments, Address object) {
  const Address frame = env_.stack_top + static_cast<Word>(arguments.size_bytes()) + kWordSize;
  const interpreter::Routine* routine = interpreter_.ready_routine(function, frame);
  if (routine == nullptr || routine->is_jitted || !translates_ || is_running() || needs_care() ||
      env_.limits_loops() || env_.interrupts.any()) {
    return call_in_general(function, arguments, object);
  }
  activations_.push_back({&interpreter_, 0, frame});
  try {
    const Transfer next = interpreter_.start(*routine, frame, arguments, object);
    const bool has_returned = next.callee == nullptr && env_.yield == Yield::None;
    const Word result = has_returned ? next.value : run(next, 0);
    activations_.shrink_to(0);
    env_.stack_top = Arena::stack_begin();
    return result;
  } catch (...) {
    unwind_and_rethrow(0);
  }
}

// The interpreter gets its arguments directly.
[[gnu::always_inline]] inline Transfer Machine::begin(FunctionId id,
                                                      std::span<const Word> arguments,
                                                      Address object) {
  const Address frame = frame_after(arguments);
  env_.check_interrupts();
  if (env_.limits_loops()) {
    env_.memory.store(Environment::loop_refill(), Word{0});
    env_.memory.store(Environment::loop_budget(),
                      env_.loop_budget_for(env_.program.function(id), true).value_or(0));
  }
  const interpreter::Routine* routine = translates_ ? interpreter_.routine_for(id, frame) : nullptr;
  if (routine == nullptr || routine->is_jitted) {
    return activate(push_arguments(env_.program.function(id), arguments, object));
  }
  activations_.push_back({&interpreter_, interpreter_.height(), frame});
  return interpreter_.start(*routine, frame, arguments, object);
}

}  // namespace ccs
