// What -g does: while one of these is attached, each frame of a script error has its variables.
#pragma once

#include "ccscript/debugging.h"

namespace ccs::tools {

inline constexpr const char* kLocalsHelp =
    "Show each frame's variables with a script error; scripts run slower";

class LocalsOnError final : public Hooks {
 public:
  // It must outlive all calls of the engine.
  void attach_to(Engine& engine) {
    engine_ = &engine;
    attach(engine, *this).check();
  }

  void on_error(Diagnostic& error) override {
    Inspector inspector(*engine_);
    std::size_t level = 0;
    for (StackFrame& frame : error.stack) {
      for (DebugValue& local : inspector.locals(level)) {
        frame.variables.push_back(
            {std::move(local.name), std::move(local.type), std::move(local.text)});
      }
      level += 1 + frame.omitted_callers;
    }
  }

 private:
  Engine* engine_ = nullptr;
};

}  // namespace ccs::tools
