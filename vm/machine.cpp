#include "vm/machine.h"

#include <algorithm>
#include <new>
#include <unordered_map>

#include "linker/link_error.h"

namespace ccs {
namespace {

// A longer call stack loses its middle.
constexpr std::size_t kInnermostFramesShown = 12;
constexpr std::size_t kOutermostFramesShown = 4;

// Each call from a native back into script takes room on the C++ stack.
constexpr std::size_t kDeepestReentry = 200;

}  // namespace

// Puts the machine back as it was before a call from the host, however that call ends.
class Machine::Entry {
 public:
  [[gnu::always_inline]] explicit Entry(Machine& machine)
      : machine_(machine),
        shelving_(machine.interpreter_),
        activation_count_(machine.activations_.size()),
        stack_top_(machine.env_.stack_top),
        loop_budget_(machine.env_.memory.load(machine.env_.loop_budget())) {
    ++machine.entry_depth_;
  }
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;

  [[gnu::always_inline]] ~Entry() {
    std::vector<Activation>& activations = machine_.activations_;
    for (; activations.size() > activation_count_; activations.pop_back()) {
      activations.back().executor->unwind(activations.back().base);
    }
    Environment& env = machine_.env_;
    env.stack_top = stack_top_;
    env.memory.store(env.loop_budget(), loop_budget_);
    --machine_.entry_depth_;
  }

 private:
  Machine& machine_;
  interpreter::Interpreter::Shelving shelving_;
  std::size_t activation_count_;
  Address stack_top_;
  Word loop_budget_;
};

Machine::Machine(Limits limits, bool is_utf8, bool translates)
    : env_(limits, is_utf8, [this] { pin_roots(); }),
      reference_(env_, [this](const Transfer& call) { return interprets(call); }),
      interpreter_(env_),
      translates_(translates) {}

// Most calls start and end on the interpreter, so that much is inline.
[[gnu::always_inline]] inline Transfer Machine::start(const Transfer& call) {
  if (interprets(call)) {
    activations_.emplace_back(&interpreter_, interpreter_.height(), call.frame);
    return interpreter_.start(call);
  }
  activations_.emplace_back(&reference_, reference_.height(), call.frame);
  return reference_.start(call);
}

// Passes control between the engines until the activation that asked for `call` has returned.
Word Machine::run_handed_over(Transfer call) {
  const std::size_t count = activations_.size();
  for (Transfer next = call;;) {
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

Word Machine::call(const Function& function, std::span<const Word> arguments, Address self) {
  const Entry entry(*this);
  try {
    const Address frame = env_.stack_top + static_cast<Word>(arguments.size_bytes()) + kWordSize;
    if (env_.is_interrupted) Environment::raise_interrupted();
    if (!env_.has_room(frame, function.frame_size) || entry_depth_ > kDeepestReentry) {
      env_.raise_stack_overflow();
    }
    for (std::uint32_t i = 0; i < arguments.size(); ++i) {
      env_.memory.store(argument_address(frame, i), arguments[i]);
    }
    env_.memory.store(env_.loop_budget(), env_.loop_budget_for(function, true).value_or(0));
    const Transfer next = start({&function, frame, self});
    const Word result = next.callee != nullptr ? run_handed_over(next) : next.value;
    activations_.pop_back();
    return result;
  } catch (const Fault& fault) {
    fail(report(fault));
  } catch (const Error& error) {
    // From a native. If it is passing on the error of a call of its own, that has its place.
    const Diagnostic& cause = error.diagnostics().front();
    fail(cause.stack.empty() ? locate(cause) : cause);
  } catch (const std::bad_alloc&) {
    fail(report({FaultKind::OutOfMemory, "the system has run out of memory"}));
  }
}

void Machine::fail(Diagnostic error) {
  // An interrupt stops the outer calls too.
  if (error.id == id_of(FaultKind::Interrupted) && entry_depth_ == 1) env_.is_interrupted = false;
  throw Error({std::move(error)});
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
