#include "tools/interrupt_on_signal.h"

#include <atomic>
#include <csignal>
#include <thread>

namespace ccs::tools {
namespace {

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): a handler has no other way.
std::atomic<Engine*> running_engine;
std::atomic<bool> was_signalled;
std::atomic<bool> is_interrupting;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

void interrupt(int /*signal*/) {
  std::signal(SIGINT, SIG_DFL);
  was_signalled = true;
  is_interrupting = true;
  if (Engine* engine = running_engine.load()) engine->interrupt();
  is_interrupting = false;
}

}  // namespace

InterruptOnSignal::InterruptOnSignal(Engine& engine) : engine_(engine) {
  was_signalled = false;
  running_engine = &engine;
  previous_handler_ = std::signal(SIGINT, SIG_IGN);
  // A job in the background was told to ignore the signal.
  if (previous_handler_ != SIG_IGN) std::signal(SIGINT, interrupt);
}

InterruptOnSignal::~InterruptOnSignal() {
  std::signal(SIGINT, previous_handler_);
  running_engine = nullptr;
  // The handler may be on another thread, as it always is on Windows, and still have the engine.
  while (is_interrupting) std::this_thread::yield();
}

bool InterruptOnSignal::has_come() { return was_signalled; }

void InterruptOnSignal::sleep_until(std::chrono::steady_clock::time_point time) const {
  running_engine = nullptr;
  std::this_thread::sleep_until(time);
  running_engine = &engine_;
}

}  // namespace ccs::tools
