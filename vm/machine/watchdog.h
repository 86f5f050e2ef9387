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

  explicit Watchdog(Interrupts& interrupts);
  ~Watchdog();

 private:
  class Thread;

  Interrupts& interrupts_;
  std::unique_ptr<Thread> thread_;
};

}  // namespace ccs
