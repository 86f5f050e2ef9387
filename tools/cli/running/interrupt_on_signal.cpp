#include "tools/cli/running/interrupt_on_signal.h"

#include <csignal>

namespace ccs::tools {
namespace {

using Clock = std::chrono::steady_clock;

// Programs such as `timeout` send one signal twice: to the process, and to its group.
constexpr std::chrono::milliseconds kEchoTime{100};
constexpr std::chrono::milliseconds kTimerStep{20};
constexpr Clock::time_point kNever = Clock::time_point::max();

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): a handler has no other way.
std::atomic<Engine*> running_engine;
std::atomic<Clock::rep> signal_time = kNever.time_since_epoch().count();
std::atomic<bool> is_interrupting;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

Clock::time_point time_of_signal() { return Clock::time_point(Clock::duration(signal_time)); }

bool came_before(Clock::duration age) { return time_of_signal() < Clock::now() - age; }

void interrupt(int signal) {
  if (came_before(kEchoTime)) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  std::signal(signal, interrupt);  // Windows has reset it.
  if (InterruptOnSignal::has_come()) return;
  signal_time = Clock::now().time_since_epoch().count();
  is_interrupting = true;
  if (Engine* engine = running_engine.load()) engine->interrupt();
  is_interrupting = false;
}

auto take_over(int signal) {
  const auto previous = std::signal(signal, SIG_IGN);
  // A job in the background was told to ignore the signal.
  if (previous != SIG_IGN) std::signal(signal, interrupt);
  return previous;
}

}  // namespace

InterruptOnSignal::InterruptOnSignal(Engine& engine, InterruptOptions options)
    : takes_sigterm_(options.takes_sigterm), engine_(engine) {
  signal_time = kNever.time_since_epoch().count();
  if (options.grace.count() == 0) {
    running_engine = &engine;
  } else {
    // It polls, since a signal handler cannot wake a thread portably.
    grace_timer_ = std::thread([this, grace = options.grace] {
      while (!has_grace_ended_) {
        if (came_before(grace)) return engine_.interrupt();
        std::this_thread::sleep_for(kTimerStep);
      }
    });
  }
  previous_sigint_ = take_over(SIGINT);
  if (takes_sigterm_) previous_sigterm_ = take_over(SIGTERM);
}

InterruptOnSignal::~InterruptOnSignal() {
  end_grace();
  std::signal(SIGINT, previous_sigint_);
  if (takes_sigterm_) std::signal(SIGTERM, previous_sigterm_);
  running_engine = nullptr;
  // The handler may be on another thread, as it always is on Windows, and still have the engine.
  while (is_interrupting) std::this_thread::yield();
}

bool InterruptOnSignal::has_come() { return time_of_signal() != kNever; }

void InterruptOnSignal::end_grace() {
  has_grace_ended_ = true;
  if (grace_timer_.joinable()) grace_timer_.join();
  running_engine = &engine_;
}

}  // namespace ccs::tools
