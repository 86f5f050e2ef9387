// Turns deadlines into interrupts, so that running scripts never read the clock. It has a thread,
// from the first alarm on, which sleeps until the earliest deadline.
#pragma once

#include <chrono>
#include <memory>

#include "vm/interrupts.h"

namespace ccs {

class Watchdog {
 public:
  // Requests the interrupt once the time has passed, and withdraws it as it ends. There may be one
  // alarm for each reason at a time.
  class Alarm {
   public:
    // Throws Error if the system cannot start the thread.
    Alarm(Watchdog& watchdog, Interrupt reason, std::chrono::nanoseconds delay);
    Alarm(const Alarm&) = delete;
    Alarm& operator=(const Alarm&) = delete;
    ~Alarm();

   private:
    Watchdog& watchdog_;
    Interrupt reason_;
  };

  explicit Watchdog(Interrupts& interrupts);
  ~Watchdog();

 private:
  class Thread;

  Interrupts& interrupts_;
  std::unique_ptr<Thread> thread_;
};

}  // namespace ccs
