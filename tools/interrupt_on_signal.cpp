#include "tools/interrupt_on_signal.h"

#include <atomic>
#include <csignal>

namespace ccs::tools {
namespace {

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): a handler has no other way.
std::atomic<Engine*> running_engine;

void interrupt(int /*signal*/) {
  std::signal(SIGINT, SIG_DFL);
  if (Engine* engine = running_engine.load()) engine->interrupt();
}

}  // namespace

InterruptOnSignal::InterruptOnSignal(Engine& engine) {
  running_engine = &engine;
  previous_handler_ = std::signal(SIGINT, SIG_IGN);
  // A job in the background was told to ignore the signal.
  if (previous_handler_ != SIG_IGN) std::signal(SIGINT, interrupt);
}

InterruptOnSignal::~InterruptOnSignal() {
  std::signal(SIGINT, previous_handler_);
  running_engine = nullptr;
}

}  // namespace ccs::tools
