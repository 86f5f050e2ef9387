#include "vm/machine/machine.h"

#include <algorithm>
#include <exception>
#include <new>
#include <unordered_map>
#include <utility>

#include "support/diagnostics.h"
#include "vm/machine/script_error.h"

namespace ccs {
namespace {

// A longer call stack loses its middle.
constexpr std::size_t kInnermostFramesShown = 12;
constexpr std::size_t kOutermostFramesShown = 4;

// The code that stands for a missing import does not know its name.
void blame_missing_import(const Module::Import& import, Diagnostic& error) {
  const bool is_variable = import.symbol.kind == Symbol::Kind::Variable;
  if (error.id != id_of(is_variable ? Problem::IndexOutOfRange : Problem::MissingImport)) return;
  error.id = id_of(Problem::MissingImport);
  error.message = "'" + std::string(SymbolName(import.name).bare) + "' is " +
                  (is_variable ? "used" : "called") +
                  ", but neither a module nor the host defines it";
}

}  // namespace

Machine::Reentry::Reentry(Machine& machine)
    : machine_(machine),
      context_(machine.context_),
      yield_(machine.env_.yield),
      stack_top_(machine.env_.stack_top),
      loop_budget_(machine.env_.memory.load(Environment::loop_budget())),
      step_budget_(machine.env_.memory.load(Environment::step_budget())) {
  if (machine.reentries_ == Limits::kDeepestReentry) {
    throw Error({machine.report(
        {Problem::StackOverflow, "the host has called back into script too deeply"})});
  }
  spill_mark_ = machine.interpreter_.spill();
  machine.context_.is_task = false;
  machine.env_.yield = Yield::None;
  ++machine.reentries_;
}

Machine::Reentry::~Reentry() {
  Environment& env = machine_.env_;
  machine_.interpreter_.unspill(spill_mark_);
  machine_.context_ = context_;
  env.yield = yield_;
  env.stack_top = stack_top_;
  env.memory.store(Environment::loop_budget(), loop_budget_);
  env.memory.store(Environment::step_budget(), step_budget_);
  --machine_.reentries_;
}

Machine::Machine(Limits limits, bool is_utf8, bool translates)
    : env_(limits, is_utf8, [this] { pin_roots(); }),
      reference_(env_, [this](const Transfer& call) { return interprets(call); }),
      interpreter_(env_),
      translates_(translates),
      tasks_(env_.heap) {
  env_.natives.push_back({"end of time slice", check_slice, this, ValueKind::None, {}, true});
}

void Machine::set_jit(std::unique_ptr<JitTier> jit, std::uint32_t threshold) {
  jit_ = std::move(jit);
  interpreter_.offer_hot_calls(threshold, [this](const OsrEntry& osr_entry, Address frame) {
    if (!may_be_preempted() && jit_->accepts(osr_entry, frame)) osr_entry_ = &osr_entry;
    return osr_entry_ != nullptr;
  });
}

void Machine::make_imports_lazy() {
  const auto raise = [](void*, Address, std::span<const Word>) -> Word {
    throw Fault{Problem::MissingImport, "the function is imported, but nothing supplies it"};
  };
  env_.natives.push_back({"__Builtin_MissingImport", raise, nullptr, ValueKind::None});
  env_.program.make_imports_lazy(static_cast<std::uint32_t>(env_.natives.size() - 1));
}

void Machine::observe(Observer* observer) {
  reference_.observe(observer);
  translates_ = translates_unless_observed_ && observer == nullptr;
  if (observer == nullptr) return env_.heap.listen_to_allocations({});
  env_.heap.listen_to_allocations([this, observer](const ManagedType& type, std::uint32_t bytes) {
    if (is_running()) observer->allocate(type, bytes);
  });
  move_tasks_to_reference();
}

Tier& Machine::tier_for(const Transfer& call) {
  if (runs_in_jit(call)) return *jit_;
  if (interprets(call)) return interpreter_;
  return reference_;
}

Transfer Machine::activate(const Transfer& call) {
  const OsrEntry* osr_entry = std::exchange(osr_entry_, nullptr);
  Tier& tier = osr_entry != nullptr ? *jit_ : tier_for(call);
  activations_.push_back({&tier, tier.height(), call.frame, osr_entry});
  return osr_entry != nullptr ? jit_->start_at(*osr_entry, call.frame) : tier.start(call);
}

Transfer Machine::finish_activation(Word result) {
  const Address frame = activations_.back().frame;
  const OsrEntry* osr_entry = activations_.back().osr_entry;
  activations_.pop_back();
  if (osr_entry != nullptr && osr_entry->function->may_yield) {
    return interpreter_.go_on_from(*osr_entry->exits[result], frame);
  }
  Tier& caller = *activations_.back().tier;
  if (tail_calls_.empty() || tail_calls_.back().activation != activations_.size()) {
    return caller.resume({.frame = frame, .value = result});
  }
  end_tail_call();
  env_.memory.clear(env_.stack_top, frame - env_.stack_top);
  return caller.proceed(result);
}

void Machine::make_tail_call(const Function& function, Address object,
                             std::span<const Word> arguments) {
  env_.check_interrupts();
  if (interpreter_.is_full()) env_.raise_stack_overflow();
  const Address frame = env_.stack_top + static_cast<Word>(arguments.size_bytes()) + kWordSize;
  tail_callee_ = push_arguments(function, frame, arguments, object);
  env_.yield = Yield::TailCall;
}

// The function can be any, so the waiting frames are as exposed as in a callback.
Transfer Machine::begin_tail_call() {
  env_.yield = Yield::None;
  tail_calls_.push_back({activations_.size(), interpreter_.spill_mark(), env_.stack_top,
                         env_.memory.load(Environment::loop_budget())});
  interpreter_.spill();
  if (const std::optional<Word> budget = env_.loop_budget_for(*tail_callee_.callee, true)) {
    env_.memory.store(Environment::loop_budget(), *budget);
  }
  return activate(Transfer(tail_callee_));
}

void Machine::end_tail_call() {
  const TailCall& ended = tail_calls_.back();
  interpreter_.unspill(ended.spill_mark);
  env_.stack_top = ended.stack_top;
  env_.memory.store(Environment::loop_budget(), ended.loop_budget);
  tail_calls_.pop_back();
}

// Passes control between the tiers until the call from the host returns or is suspended.
Word Machine::run(Transfer next, std::size_t outer_activations) {
  while (true) {
    if (next.callee != nullptr) {
      next = activate(next);
    } else if (env_.yield == Yield::TailCall) {
      next = begin_tail_call();
    } else if (env_.yield == Yield::None && activations_.size() > outer_activations + 1) {
      next = finish_activation(next.value);
    } else {
      return next.value;
    }
  }
}

[[gnu::always_inline]] inline Word Machine::enter(FunctionId id, std::span<const Word> arguments,
                                                  Address object) {
  const std::size_t outer_activations = activations_.size();
  try {
    const Transfer next = begin(id, arguments, object);
    const bool has_returned = next.callee == nullptr && env_.yield == Yield::None;
    const Word result = has_returned ? next.value : run(next, outer_activations);
    activations_.pop_back();
    return result;
  } catch (...) {
    unwind_and_rethrow(outer_activations);
  }
}

Word Machine::call(FunctionId function, std::span<const Word> arguments, Address object) {
  if (is_running()) return reenter(function, arguments, object);
  const Word result = env_.time_limit.count() == 0 ? enter(function, arguments, object)
                                                   : enter_in_time(function, arguments, object);
  env_.stack_top = Arena::stack_begin();
  return result;
}

[[gnu::noinline]] Word Machine::enter_in_time(FunctionId function, std::span<const Word> arguments,
                                              Address object) {
  const Watchdog::Alarm alarm(watchdog_, env_.time_limit);
  return enter(function, arguments, object);
}

[[gnu::noinline]] Word Machine::reenter(FunctionId function, std::span<const Word> arguments,
                                        Address object) {
  const Reentry reentry(*this);
  return enter(function, arguments, object);
}

Transfer Machine::push_arguments(const Function& function, Address frame,
                                 std::span<const Word> arguments, Address object) const {
  if (!env_.has_room(frame, function.frame_size)) env_.raise_stack_overflow();
  for (std::uint32_t i = 0; i < arguments.size(); ++i)
    env_.memory.store(argument_address(frame, i), arguments[i]);
  return {&function, frame, object};
}

// The frames are still there to be listed, and go afterwards.
void Machine::unwind_and_rethrow(std::size_t activation_count) {
  std::exception_ptr outcome;
  try {
    throw Error({describe_current_exception()});
  } catch (const Error& error) {
    // An interrupt stops the outer calls too.
    const bool was_interrupted = is(error.diagnostics().front(), Problem::Interrupted);
    if (was_interrupted && activation_count == 0) env_.interrupts.withdraw(Interrupt::Host);
    outcome = std::current_exception();
  } catch (...) {
    outcome = std::current_exception();  // The host's own, from one of its callbacks.
  }
  env_.yield = Yield::None;
  while (!tail_calls_.empty() && tail_calls_.back().activation > activation_count) {
    end_tail_call();
  }
  for (; activations_.size() > activation_count; activations_.pop_back()) {
    activations_.back().tier->unwind(activations_.back().base);
  }
  if (activation_count == 0) env_.stack_top = Arena::stack_begin();
  std::rethrow_exception(outcome);
}

Diagnostic Machine::describe_current_exception() const {
  try {
    throw;
  } catch (const Fault& fault) {
    const bool is_null = fault.problem == Problem::NullPointer;
    return announce(report(is_null ? explain_null(fault, running_frames()) : fault));
  } catch (const Error& error) {
    // From a native. If it is passing on the error of a call of its own, that has its place.
    const Diagnostic& cause = error.diagnostics().front();
    return cause.stack.empty() ? announce(locate(cause)) : cause;
  } catch (const std::bad_alloc&) {
    return report({Problem::OutOfMemory, "the system has run out of memory"});
  }
}

Diagnostic Machine::announce(Diagnostic error) const {
  if (reference_.observer() != nullptr) reference_.observer()->fail(error);
  return error;
}

Diagnostics Machine::unlink(std::span<const Module* const> modules) {
  Diagnostics errors = env_.program.find_dependents(modules);
  std::unordered_map<const Module*, std::string> obstacles;
  const auto note = [&](const Function& function, std::string_view state) {
    if (obstacles.contains(function.module)) return;
    obstacles[function.module] = "'" + function.name() + "' is " + std::string(state);
  };
  for (const CodePlace& frame : running_frames()) note(*frame.function, "running");
  for (const TaskId id : tasks_.ids()) {
    for (const CanonicalFrame& frame : describe(*tasks_.find(id)).frames) {
      note(*frame.function, "suspended");
    }
  }
  for (const Module* module : modules) {
    if (!obstacles.contains(module)) continue;
    errors.push_back(diagnose(Problem::ModuleInUse, "it cannot be removed, as " + obstacles[module],
                              {.file = module->script.name}));
  }
  if (!errors.empty()) return errors;
  for (const Module* module : modules) forget(*module);
  reference_.forget_functions();
  env_.program.unlink(modules);
  return {};
}

void Machine::forget(const Module& module) {
  if (reference_.observer() != nullptr) reference_.observer()->forget(module);
  interpreter_.forget(module);
  if (jit_ != nullptr) jit_->forget(module);
}

// Any translation may have inlined the old code, or rely on what it cannot call.
void Machine::replace(Replacement replacement) {
  for (const auto& module : env_.program.modules()) {
    if (module != nullptr) forget(*module);
  }
  reference_.forget_functions();
  std::move(replacement).commit();
}

Diagnostic Machine::report(const Fault& fault) const {
  return locate(diagnose(fault.problem, fault.message));
}

Diagnostic Machine::locate(Diagnostic diagnostic) const {
  const std::vector<CodePlace> frames = running_frames();
  if (frames.empty()) return diagnostic;
  diagnostic.place = frames[0].function->module->place_at(frames[0].position);
  diagnostic.stack = call_stack(frames);
  if (const Module::Import* import =
          frames[0].function->module->missing_import_at(frames[0].position)) {
    blame_missing_import(*import, diagnostic);
  }
  return diagnostic;
}

std::vector<StackFrame> Machine::call_stack(std::span<const CodePlace> frames) {
  std::vector<StackFrame> stack;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (i == kInnermostFramesShown && frames.size() > i + kOutermostFramesShown + 1) {
      const std::size_t omitted = frames.size() - i - kOutermostFramesShown;
      stack.back().omitted_callers = static_cast<std::uint32_t>(omitted);
      i += omitted;
    }
    const Function& function = *frames[i].function;
    Place place = function.module->place_at(frames[i].position);
    stack.push_back({function.name(), std::move(place.file), place.line});
  }
  return stack;
}

std::vector<CodePlace> Machine::running_frames() const {
  std::vector<CodePlace> frames;
  std::unordered_map<const Tier*, std::size_t> heights;  // Of the frames not yet listed.
  for (const Activation* activation = activations_.end(); activation != activations_.begin();) {
    --activation;
    const Tier* tier = activation->tier;
    std::size_t& height = heights.try_emplace(tier, tier->height()).first->second;
    tier->list_frames(activation->base, height, frames);
    height = activation->base;
  }
  return frames;
}

void Machine::pin_roots() {
  const auto pin = [&](Word word) { env_.heap.pin(word); };
  tasks_.count_references();
  for_each_word_in({env_.memory.at(Arena::stack_begin()), env_.stack_top - Arena::stack_begin()},
                   pin);
  for_each_word_in(stack_aside_, pin);
  reference_.pin_roots();
  interpreter_.pin_roots();
  if (jit_ != nullptr) jit_->pin_roots();
}

}  // namespace ccs
