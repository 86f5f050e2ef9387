#include "vm/machine.h"

#include <algorithm>
#include <exception>
#include <new>
#include <unordered_map>

#include "linker/link_error.h"

namespace ccs {
namespace {

// A longer call stack loses its middle.
constexpr std::size_t kInnermostFramesShown = 12;
constexpr std::size_t kOutermostFramesShown = 4;

}  // namespace

// Puts aside what the waiting frames need while a native calls back into script.
class Machine::Reentry {
 public:
  explicit Reentry(Machine& machine)
      : machine_(machine),
        shelving_(machine.interpreter_),
        stack_top_(machine.env_.stack_top),
        loop_budget_(machine.env_.memory.load(Environment::loop_budget())) {
    ++machine.reentries_;
  }
  Reentry(const Reentry&) = delete;
  Reentry& operator=(const Reentry&) = delete;

  ~Reentry() {
    machine_.env_.stack_top = stack_top_;
    machine_.env_.memory.store(Environment::loop_budget(), loop_budget_);
    --machine_.reentries_;
  }

 private:
  Machine& machine_;
  interpreter::Interpreter::Shelving shelving_;
  Address stack_top_;
  Word loop_budget_;
};

Machine::Machine(Limits limits, bool is_utf8, bool translates)
    : env_(limits, is_utf8, [this] { pin_roots(); }),
      reference_(env_, [this](const Transfer& call) { return interprets(call); }),
      interpreter_(env_),
      translates_(translates) {}

Transfer Machine::start(const Transfer& call) {
  Executor& executor = interprets(call) ? static_cast<Executor&>(interpreter_) : reference_;
  activations_.push_back({&executor, executor.height(), call.frame});
  return executor.start(call);
}

// Passes control between the engines until the innermost activation returns.
Word Machine::run(Transfer next) {
  const std::size_t count = activations_.size();
  while (true) {
    if (next.callee != nullptr) {
      next = start(next);
    } else if (activations_.size() > count) {
      next.frame = activations_.back().frame;
      activations_.pop_back();
      next = activations_.back().executor->resume(next);
    } else {
      return next.value;
    }
  }
}

// Hosts make many short calls, so this is inline, and the interpreter gets its arguments directly.
[[gnu::always_inline]] inline Word Machine::enter(FunctionId id, std::span<const Word> arguments) {
  const std::size_t outer_activations = activations_.size();
  try {
    const Address frame = env_.stack_top + static_cast<Word>(arguments.size_bytes()) + kWordSize;
    env_.check_interrupts();
    if (env_.limits_loops()) {
      env_.memory.store(Environment::loop_budget(),
                        env_.loop_budget_for(env_.program.function(id), true).value_or(0));
    }
    const interpreter::Routine* routine =
        translates_ ? interpreter_.routine_for(id, frame) : nullptr;
    Transfer next;
    if (routine != nullptr) {
      const Activation activation{&interpreter_, interpreter_.height(), frame};
      activations_.push_back(activation);
      next = interpreter_.start(*routine, frame, arguments);
    } else {
      next = start(push_arguments(env_.program.function(id), frame, arguments));
    }
    const Word result = next.callee != nullptr ? run(next) : next.value;
    activations_.pop_back();
    return result;
  } catch (...) {
    unwind_and_rethrow(outer_activations);
  }
}

Word Machine::call(FunctionId function, std::span<const Word> arguments) {
  if (!activations_.empty()) return reenter(function, arguments);
  const Word result = env_.time_limit.count() == 0 ? enter(function, arguments)
                                                   : enter_in_time(function, arguments);
  env_.stack_top = Arena::stack_begin();
  return result;
}

[[gnu::noinline]] Word Machine::enter_in_time(FunctionId function,
                                              std::span<const Word> arguments) {
  const Watchdog::Alarm alarm(watchdog_, Interrupt::TimeLimit, env_.time_limit);
  return enter(function, arguments);
}

[[gnu::noinline]] Word Machine::reenter(FunctionId function, std::span<const Word> arguments) {
  if (reentries_ == Limits::kDeepestReentry) {
    throw Error(
        {report({FaultKind::StackOverflow, "the host has called back into script too deeply"})});
  }
  const Reentry reentry(*this);
  return enter(function, arguments);
}

Transfer Machine::push_arguments(const Function& function, Address frame,
                                 std::span<const Word> arguments) const {
  if (!env_.has_room(frame, function.frame_size)) env_.raise_stack_overflow();
  for (std::uint32_t i = 0; i < arguments.size(); ++i)
    env_.memory.store(argument_address(frame, i), arguments[i]);
  return {&function, frame};
}

// The frames are still there to be listed, and go afterwards.
void Machine::unwind_and_rethrow(std::size_t activation_count) {
  std::exception_ptr outcome;
  try {
    throw Error({describe_current_exception()});
  } catch (const Error& error) {
    // An interrupt stops the outer calls too.
    const bool was_interrupted = error.diagnostics().front().id == id_of(FaultKind::Interrupted);
    if (was_interrupted && activation_count == 0) env_.interrupts.withdraw(Interrupt::Host);
    outcome = std::current_exception();
  } catch (...) {
    outcome = std::current_exception();  // The host's own, from one of its callbacks.
  }
  for (; activations_.size() > activation_count; activations_.pop_back()) {
    activations_.back().executor->unwind(activations_.back().base);
  }
  if (activation_count == 0) env_.stack_top = Arena::stack_begin();
  std::rethrow_exception(outcome);
}

Diagnostic Machine::describe_current_exception() const {
  try {
    throw;
  } catch (const Fault& fault) {
    return report(fault);
  } catch (const Error& error) {
    // From a native. If it is passing on the error of a call of its own, that has its place.
    const Diagnostic& cause = error.diagnostics().front();
    return cause.stack.empty() ? locate(cause) : cause;
  } catch (const std::bad_alloc&) {
    return report({FaultKind::OutOfMemory, "the system has run out of memory"});
  }
}

Diagnostics Machine::unlink(std::span<const Module* const> modules) {
  Diagnostics errors = env_.program.find_dependents(modules);
  const std::vector<CodePlace> frames = running_frames();
  for (const Module* module : modules) {
    const auto frame =
        std::ranges::find(frames, module, [](CodePlace p) { return p.function->module; });
    if (frame == frames.end()) continue;
    errors.push_back(
        link_error(LinkError::ModuleInUse, {.file = module->script.name},
                   "it cannot be removed, as '" + frame->function->name() + "' is running"));
  }
  if (!errors.empty()) return errors;
  for (const Module* module : modules) interpreter_.forget(*module);
  env_.program.unlink(modules);
  return {};
}

Diagnostic Machine::report(const Fault& fault) const {
  return locate({.id = std::string(id_of(fault.kind)), .message = fault.message});
}

Diagnostic Machine::locate(Diagnostic diagnostic) const {
  const std::vector<CodePlace> frames = running_frames();
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (i == kInnermostFramesShown && frames.size() > i + kOutermostFramesShown + 1) {
      const std::size_t omitted = frames.size() - i - kOutermostFramesShown;
      diagnostic.stack.back().omitted_callers = static_cast<std::uint32_t>(omitted);
      i += omitted;
    }
    const Function& function = *frames[i].function;
    Place place = function.module->place_at(frames[i].position);
    diagnostic.stack.push_back({function.name(), place.file, place.line});
    if (i == 0) diagnostic.place = std::move(place);
  }
  return diagnostic;
}

std::vector<CodePlace> Machine::running_frames() const {
  std::vector<CodePlace> frames;
  std::unordered_map<const Executor*, std::size_t> heights;  // Of the frames not yet listed.
  for (auto activation = activations_.rbegin(); activation != activations_.rend(); ++activation) {
    const Executor* executor = activation->executor;
    std::size_t& height = heights.try_emplace(executor, executor->height()).first->second;
    executor->list_frames(activation->base, height, frames);
    height = activation->base;
  }
  return frames;
}

void Machine::pin_roots() {
  // Locals are packed, so a handle can start at any byte.
  for (Address at = Arena::stack_begin(); at + kWordSize <= env_.stack_top; ++at) {
    env_.heap.pin(env_.memory.load(at));
  }
  reference_.pin_roots();
  interpreter_.pin_roots();
}

}  // namespace ccs
