#include "vm/machine/watchdog.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "ccscript/diagnostic.h"
#include "vm/base/fault.h"

namespace ccs {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Clock::time_point kNever = Clock::time_point::max();
// A longer delay could make the clock's count wrap.
constexpr std::chrono::nanoseconds kLongestDelay = std::chrono::years(100);

}  // namespace

class Watchdog::Thread {
 public:
  explicit Thread(Interrupts& interrupts) : interrupts_(interrupts) {}
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;

  ~Thread() {
    {
      const std::lock_guard lock(mutex_);
      is_ending_ = true;
    }
    changed_.notify_one();
    thread_.join();
  }

  // Hosts make many short calls. The thread sleeps on through those, until the deadline of the
  // first, so they make no system call. Gives the deadline that was set before.
  Clock::time_point set(Clock::time_point deadline) {
    const std::lock_guard lock(mutex_);
    if (deadline < wakes_at_) {
      wakes_at_ = deadline;
      changed_.notify_one();
    }
    return std::exchange(deadline_, deadline);
  }

 private:
  void watch() {
    std::unique_lock lock(mutex_);
    while (!is_ending_) {
      if (wakes_at_ == kNever) {
        changed_.wait(lock);
      } else if (Clock::now() < wakes_at_) {
        changed_.wait_until(lock, Clock::time_point(wakes_at_));
      } else if (Clock::now() < deadline_) {
        wakes_at_ = deadline_;
      } else {
        interrupts_.request(Interrupt::TimeLimit);
        wakes_at_ = kNever;
      }
    }
  }

  Interrupts& interrupts_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Clock::time_point deadline_ = kNever;
  Clock::time_point wakes_at_ = kNever;
  bool is_ending_ = false;
  std::thread thread_{[this] { watch(); }};  // Last, as it uses the others.
};

Watchdog::Watchdog(Interrupts& interrupts) : interrupts_(interrupts) {}
Watchdog::~Watchdog() = default;

Watchdog::Alarm::Alarm(Watchdog& watchdog, std::chrono::nanoseconds delay) : watchdog_(watchdog) {
  try {
    if (!watchdog.thread_) watchdog.thread_ = std::make_unique<Thread>(watchdog.interrupts_);
  } catch (const std::exception& cause) {
    throw_error(Problem::OutOfMemory,
                std::string("cannot start the thread that keeps time: ") + cause.what());
  }
  if (delay.count() < 0) {
    watchdog.interrupts_.request(Interrupt::TimeLimit);
  } else {
    watchdog.thread_->set(Clock::now() + std::min(delay, kLongestDelay));
  }
}

Watchdog::Alarm::~Alarm() {
  watchdog_.thread_->set(kNever);
  watchdog_.interrupts_.withdraw(Interrupt::TimeLimit);
}

Watchdog::Pause::Pause(Watchdog& watchdog)
    : watchdog_(watchdog),
      began_(Clock::now()),
      deadline_(watchdog.thread_ ? watchdog.thread_->set(kNever) : kNever) {
  if (deadline_ != kNever) watchdog.interrupts_.withdraw(Interrupt::TimeLimit);
}

Watchdog::Pause::~Pause() {
  const Clock::duration paused = Clock::now() - began_;
  watchdog_.time_paused_ += paused;
  if (deadline_ == kNever) return;
  if (deadline_ <= began_) watchdog_.interrupts_.request(Interrupt::TimeLimit);
  watchdog_.thread_->set(deadline_ + paused);
}

}  // namespace ccs
