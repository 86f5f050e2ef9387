#include "vm/machine/machine.h"

#include <algorithm>
#include <exception>
#include <new>
#include <unordered_map>
#include <utility>

#include "support/diagnostics.h"
#include "vm/ir/lifter.h"
#include "vm/machine/script_error.h"

namespace ccs {

Machine::Reentry::Reentry(Machine& machine)
    : machine_(machine),
      context_(machine.context_),
      yield_(machine.env_.yield),
      stack_top_(machine.env_.stack_top),
      loop_budget_(machine.env_.memory.load(Environment::loop_budget())),
      step_budget_(machine.env_.memory.load(Environment::step_budget())) {
  if (machine.reentries_ == Limits::kDeepestReentry) {
    throw Error(
        {script_error({Problem::StackOverflow, "the host has called back into script too deeply"},
                      machine.running_frames())});
  }
  spill_mark_ = machine.interpreter_.spill();
  machine.context_.is_task = false;
  machine.context_.start = machine.heights();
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
  if (machine_.activations_.back().tier == &machine_.reference_ && yield_ != Yield::TailCall) {
    machine_.reference_.clear_above_last_frame();
  }
  if (env.is_debugged) machine_.leave_translated_code();
}

Machine::OutermostCall::OutermostCall(Machine& machine) {
  const std::chrono::nanoseconds time_limit = machine.env_.time_limit;
  if (time_limit.count() != 0) alarm_.emplace(machine.watchdog_, time_limit);
  if (machine.sampler_ != nullptr) sampled_.emplace(*machine.sampler_);
  if (machine.is_instrumented_) machine.begin_instrumented_call();
}

Machine::Machine(Limits limits, bool is_utf8, bool translates)
    : env_(limits, is_utf8, [this] { pin_roots(); }),
      reference_(env_, *this),
      interpreter_(env_),
      translates_(translates),
      tasks_(env_.heap) {
  env_.natives.push_back({"end of time slice", check_slice, this, ValueKind::None, {}, true});
  env_.take_sample = [this] { take_sample(); };
}

void Machine::set_jit(std::unique_ptr<JitTier> jit, std::uint32_t threshold) {
  jit_ = std::move(jit);
  interpreter_.offer_hot_calls(threshold, [this](const OsrEntry& osr_entry, Address frame) {
    if (jit_->accepts(osr_entry, frame)) osr_entry_ = &osr_entry;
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

Heights Machine::heights() const {
  return {activations_.size(), spills_.size(), reference_.height(),
          jit_ != nullptr ? jit_->height() : 0, interpreter_.spill_mark()};
}

bool Machine::takes_over(const Reference::Frame& frame) {
  if (!translates_ || frame.next_arguments || frame.next_has_object) return false;
  loop_call_ = interpreter_.loop_call_for(*frame.function, frame.position,
                                          frame.registers[number_of(Register::SP)]);
  return loop_call_.routine != nullptr;
}

Tier& Machine::tier_for(const Transfer& call) {
  if (runs_in_jit(call)) return *jit_;
  if (interprets(call)) return interpreter_;
  return reference_;
}

Transfer Machine::activate(const Transfer& call) {
  if (loop_call_.routine != nullptr) return activate_loop();
  const OsrEntry* osr_entry = std::exchange(osr_entry_, nullptr);
  Tier& tier = osr_entry != nullptr ? *jit_ : tier_for(call);
  // Native code calls the functions of delegates by itself.
  if (&tier == jit_.get() && call.callee->may_yield && interpreter_.has_slots_to_spill()) {
    spills_.push_back({activations_.size(), interpreter_.spill_mark()});
    interpreter_.spill();
  }
  activations_.push_back({&tier, tier.height(), call.frame});
  return osr_entry != nullptr ? jit_->start_at(*osr_entry, call.frame) : tier.start(call);
}

Transfer Machine::activate_loop() {
  const interpreter::Interpreter::LoopCall call = std::exchange(loop_call_, {});
  const Reference::Frame frame = reference_.frames().back();
  reference_.unwind(reference_.height() - 1);
  if (frame.was_started) activations_.pop_back();
  activations_.push_back({&interpreter_, interpreter_.height(), call.frame});
  return interpreter_.start(call, frame.registers, frame.object);
}

Transfer Machine::finish_activation(Word result) {
  const Address frame = activations_.back().frame;
  activations_.pop_back();
  Tier& caller = *activations_.back().tier;
  if (!spills_.empty() && spills_.back().activation == activations_.size()) {
    const bool was_tail_call = spills_.back().is_tail_call;
    end_spill();
    if (was_tail_call) return caller.proceed(result);
  }
  return caller.resume({.frame = frame, .value = result});
}

void Machine::make_tail_call(TailCallee callee, Address object, std::span<const Word> arguments) {
  env_.check_interrupts();
  if (interpreter_.is_full()) env_.raise_stack_overflow();
  tail_call_ = push_arguments(*callee.function, arguments, object);
  env_.tail_callee = callee;
  env_.yield = Yield::TailCall;
}

// The function can be any, so the waiting frames are as exposed as in a callback.
Transfer Machine::begin_tail_call() {
  env_.yield = Yield::None;
  spills_.push_back({activations_.size(), interpreter_.spill_mark(), true, env_.stack_top,
                     env_.memory.load(Environment::loop_budget())});
  interpreter_.spill();
  if (const std::optional<Word> budget = env_.loop_budget_for(*tail_call_.callee, true)) {
    env_.memory.store(Environment::loop_budget(), *budget);
  }
  return activate(Transfer(tail_call_));
}

void Machine::end_spill() {
  const Spill& ended = spills_.back();
  interpreter_.unspill(ended.mark);
  if (ended.is_tail_call) {
    env_.stack_top = ended.stack_top;
    env_.restore_loop_budget(ended.loop_budget);
  }
  spills_.pop_back();
}

// Passes control between the tiers until the call from the host returns or is suspended.
Word Machine::run(Transfer next, std::size_t outer_activations) {
  while (true) {
    if (next.callee != nullptr) {
      next = activate(next);
    } else if (env_.yield == Yield::TailCall) {
      next = begin_tail_call();
    } else if (env_.yield == Yield::Deoptimise) {
      next = go_on_in_reference(next.value);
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

Word Machine::call_in_general(FunctionId function, std::span<const Word> arguments,
                              Address object) {
  if (is_running()) return reenter(function, arguments, object);
  const Word result = needs_care() ? enter_with_care(function, arguments, object)
                                   : enter(function, arguments, object);
  env_.stack_top = Arena::stack_begin();
  return result;
}

[[gnu::noinline]] Word Machine::enter_with_care(FunctionId function,
                                                std::span<const Word> arguments, Address object) {
  const OutermostCall call(*this);
  return enter(function, arguments, object);
}

[[gnu::noinline]] Word Machine::reenter(FunctionId function, std::span<const Word> arguments,
                                        Address object) {
  const Reentry reentry(*this);
  if (is_instrumented_) begin_instrumented_call();
  return enter(function, arguments, object);
}

Transfer Machine::push_arguments(const Function& function, std::span<const Word> arguments,
                                 Address object) const {
  const Address frame = frame_after(arguments);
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
  while (!spills_.empty() && spills_.back().activation > activation_count) end_spill();
  for (; activations_.size() > activation_count; activations_.pop_back()) {
    activations_.back().tier->unwind(activations_.back().base);
  }
  if (activation_count == 0) env_.stack_top = Arena::stack_begin();
  std::rethrow_exception(outcome);
}

Diagnostic Machine::describe_current_exception() {
  try {
    throw;
  } catch (const Fault& fault) {
    return announce(script_error(fault, running_frames()));
  } catch (const Error& error) {
    // From a native. If it is passing on the error of a call of its own, that has its place.
    const Diagnostic& cause = error.diagnostics().front();
    return cause.stack.empty() ? announce(locate(cause, running_frames())) : cause;
  } catch (const std::bad_alloc&) {
    return script_error({Problem::OutOfMemory, "the system has run out of memory"},
                        running_frames());
  }
}

Diagnostic Machine::announce(Diagnostic error) {
  if (reference_.observer() == nullptr) return error;
  // No tier has said where the stack ends, and the observer may call script.
  constexpr std::uint64_t kForArguments = std::uint64_t{ir::kMostArguments + 1} * kWordSize;
  std::uint64_t top = env_.stack_top;
  if (is_running() && activations_.back().tier != &reference_) {
    const FrameRun run = frame_runs().front();
    top = run.frame;
    for (const CodePlace& place : run.places) top += place.function->frame_size + kForArguments;
  } else if (reference_.height() != 0) {
    top = std::max(env_.stack_top, reference_.last_frame()[Register::SP]);
  }
  env_.stack_top = static_cast<Address>(std::min<std::uint64_t>(top, env_.arena.stack_end()));
  reference_.observer()->fail(error);
  return error;
}

void Machine::translate(const Module& module) {
  if (!may_translate_) return;
  for (const Function& function : module.bodies) interpreter_.translate(function.id);
}

void Machine::forget(const Module& module) {
  if (reference_.observer() != nullptr) reference_.observer()->forget(module);
  interpreter_.forget(module);
  if (jit_ != nullptr) jit_->forget(module);
  reference_.forget_functions();
  env_.warm_up.forget(module);
  if (env_.line_counts != nullptr) env_.line_counts->forget(module);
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
  tasks_.count_references(jit_.get(), [this](Task& task) { clear_leftovers(task); });
  for_each_word_in({env_.memory.at(Arena::stack_begin()), env_.stack_top - Arena::stack_begin()},
                   pin);
  for_each_word_in(stack_aside_, pin);
  reference_.pin_roots();
  interpreter_.pin_roots();
  if (jit_ != nullptr) jit_->pin_roots();
}

}  // namespace ccs
