// While one of these exists, Ctrl-C interrupts the engine, which then says where the script was. A
// second Ctrl-C ends the process as usual.
#pragma once

#include <chrono>

#include "ccscript/engine.h"

namespace ccs::tools {

class InterruptOnSignal {
 public:
  explicit InterruptOnSignal(Engine& engine);
  InterruptOnSignal(const InterruptOnSignal&) = delete;
  InterruptOnSignal& operator=(const InterruptOnSignal&) = delete;
  ~InterruptOnSignal();

  // For a loop that ends of itself once the signal has come. No script runs while it sleeps, so
  // none is interrupted.
  static bool has_come();
  void sleep_until(std::chrono::steady_clock::time_point time) const;

 private:
  Engine& engine_;
  void (*previous_handler_)(int);
};

}  // namespace ccs::tools
