// While one of these exists, Ctrl-C interrupts the engine, which then says where the script was. A
// second Ctrl-C ends the process as usual.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "ccscript/engine.h"

namespace ccs::tools {

struct InterruptOptions {
  // Whether SIGTERM counts as Ctrl-C. Otherwise it ends the process.
  bool takes_sigterm = false;
  // How long after the signal the engine is interrupted, so that a frame can still finish.
  std::chrono::milliseconds grace{};
};

class InterruptOnSignal {
 public:
  explicit InterruptOnSignal(Engine& engine, InterruptOptions options = {});
  InterruptOnSignal(const InterruptOnSignal&) = delete;
  InterruptOnSignal& operator=(const InterruptOnSignal&) = delete;
  ~InterruptOnSignal();

  // For a loop that ends of itself once the signal has come.
  static bool has_come();
  // For when the loop has ended in time. The signal that ended it then interrupts nothing.
  void end_grace();

 private:
  using Handler = void (*)(int);

  Handler previous_sigint_ = nullptr;
  Handler previous_sigterm_ = nullptr;
  bool takes_sigterm_;
  Engine& engine_;
  std::atomic<bool> has_grace_ended_ = false;
  std::thread grace_timer_;
};

}  // namespace ccs::tools
