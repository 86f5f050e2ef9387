#include "vm/watchdog.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "ccscript/diagnostic.h"
#include "vm/fault.h"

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
  // first, so they make no system call.
  void set(Interrupt reason, Clock::time_point deadline) {
    const std::lock_guard lock(mutex_);
    deadlines_[reason] = deadline;
    if (deadline >= wakes_at_) return;
    wakes_at_ = deadline;
    changed_.notify_one();
  }

 private:
  void watch() {
    std::unique_lock lock(mutex_);
    while (!is_ending_) {
      if (wakes_at_ == kNever) {
        changed_.wait(lock);
      } else if (Clock::now() < wakes_at_) {
        changed_.wait_until(lock, Clock::time_point(wakes_at_));
      } else {
        ring();
      }
    }
  }

  void ring() {
    const Clock::time_point now = Clock::now();
    wakes_at_ = kNever;
    for (const auto& [reason, deadline] : deadlines_) {
      if (deadline <= now) {
        interrupts_.request(reason);
      } else {
        wakes_at_ = std::min(wakes_at_, deadline);
      }
    }
  }

  Interrupts& interrupts_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<Interrupt, Clock::time_point> deadlines_;
  Clock::time_point wakes_at_ = kNever;
  bool is_ending_ = false;
  std::thread thread_{[this] { watch(); }};  // Last, as it uses the others.
};

Watchdog::Watchdog(Interrupts& interrupts) : interrupts_(interrupts) {}
Watchdog::~Watchdog() = default;

Watchdog::Alarm::Alarm(Watchdog& watchdog, Interrupt reason, std::chrono::nanoseconds delay)
    : watchdog_(watchdog), reason_(reason) {
  try {
    if (!watchdog.thread_) watchdog.thread_ = std::make_unique<Thread>(watchdog.interrupts_);
    watchdog.thread_->set(reason, Clock::now() + std::min(delay, kLongestDelay));
  } catch (const std::exception& cause) {
    throw Error(
        {{.id = std::string(id_of(FaultKind::OutOfMemory)),
          .message = std::string("cannot start the thread that keeps time: ") + cause.what()}});
  }
}

Watchdog::Alarm::~Alarm() {
  watchdog_.thread_->set(reason_, kNever);
  if (watchdog_.interrupts_.has(reason_)) watchdog_.interrupts_.withdraw(reason_);
}

}  // namespace ccs
