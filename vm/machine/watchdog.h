// Turns the time limit into an interrupt, so that running scripts never read the clock. It has a
// thread, from the first alarm on, which sleeps until the deadline.
#pragma once

#include <chrono>
#include <memory>

#include "vm/base/interrupts.h"

namespace ccs {

class Watchdog {
 public:
  // Requests the interrupt once the time has passed, and withdraws it as it ends. One at a time.
  class Alarm {
   public:
    // Throws Error if the system cannot start the thread.
    Alarm(Watchdog& watchdog, std::chrono::nanoseconds delay);
    Alarm(const Alarm&) = delete;
    Alarm& operator=(const Alarm&) = delete;
    ~Alarm();

   private:
    Watchdog& watchdog_;
  };

  // Stops the clock of the alarm that is set, if any is. Another may be set meanwhile.
  class Pause {
   public:
    explicit Pause(Watchdog& watchdog);
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();

   private:
    Watchdog& watchdog_;
    std::chrono::steady_clock::time_point began_;
    std::chrono::steady_clock::time_point deadline_;
  };

  explicit Watchdog(Interrupts& interrupts);
  ~Watchdog();

  std::chrono::nanoseconds time_paused() const { return time_paused_; }

 private:
  class Thread;

  Interrupts& interrupts_;
  std::unique_ptr<Thread> thread_;
  std::chrono::nanoseconds time_paused_{};
};

}  // namespace ccs
