// Runs calls from the host. It passes control between the engines, turns a fault into a diagnostic
// with its call stack, and tells the heap what the running frames hold.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ccscript/diagnostic.h"
#include "vm/environment.h"
#include "vm/executor.h"
#include "vm/fault.h"
#include "vm/interpreter/interpreter.h"
#include "vm/reference.h"
#include "vm/watchdog.h"

namespace ccs {

class Machine {
 public:
  // Without `translates`, everything runs on the reference engine.
  Machine(Limits limits, bool is_utf8, bool translates);

  Environment& environment() { return env_; }

  // Throws Error, after which the machine is ready for the next call. A native may call this.
  Word call(FunctionId function, std::span<const Word> arguments);

  // Gives the reasons why it cannot, if there are any.
  Diagnostics unlink(std::span<const Module* const> modules);

  Diagnostic report(const Fault& fault) const;
  // Gives a diagnostic the place and the call stack of the running script.
  Diagnostic locate(Diagnostic diagnostic) const;

 private:
  // Frames that follow each other on one engine.
  struct Activation {
    Executor* executor;
    std::size_t base;  // The engine's height below them.
    Address frame;
  };

  class Reentry;

  bool interprets(const Transfer& call) {
    return translates_ && interpreter_.routine_for(call.callee->id, call.frame) != nullptr;
  }
  Word enter(FunctionId id, std::span<const Word> arguments);
  Word enter_in_time(FunctionId function, std::span<const Word> arguments);
  Word reenter(FunctionId function, std::span<const Word> arguments);
  Transfer push_arguments(const Function& function, Address frame,
                          std::span<const Word> arguments) const;
  Transfer start(const Transfer& call);
  Word run(Transfer next);
  [[noreturn]] void unwind_and_rethrow(std::size_t activation_count);
  Diagnostic describe_current_exception() const;
  std::vector<CodePlace> running_frames() const;
  void pin_roots();

  Environment env_;
  Watchdog watchdog_{env_.interrupts};
  Reference reference_;
  interpreter::Interpreter interpreter_;
  bool translates_;
  std::vector<Activation> activations_;
  std::size_t reentries_ = 0;
};

}  // namespace ccs
