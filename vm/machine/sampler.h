// Has a thread, which makes a sample due at every tick, and says how much processor time each
// sample stands for.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "support/os/thread_probe.h"
#include "vm/core/environment.h"

namespace ccs {

class Sampler {
 public:
  // `try_native_code` is called when the thread has been interrupted, and says whether it has taken
  // the sample. Throws Error if the system cannot start a thread.
  Sampler(Environment& environment, std::function<bool(ThreadProbe::Registers)> try_native_code);
  ~Sampler();

  // For each outermost call. What has become due before it was the host's time.
  class Call {
   public:
    explicit Call(Sampler& sampler) : aim_(sampler.probe_) {
      if (sampler.env_.is_sample_due()) sampler.take();
    }

   private:
    ThreadProbe::Aim aim_;
  };

  // Gives the time of the sample that is due.
  std::chrono::nanoseconds take();
  // A deep stack takes long to list, so the next sample waits for longer.
  void slow_down_for(std::size_t frames);

 private:
  class Thread;

  Environment& env_;
  ThreadProbe probe_;
  std::chrono::steady_clock::time_point taken_at_ = std::chrono::steady_clock::now();
  std::chrono::nanoseconds cpu_time_then_ = thread_cpu_time();
  std::unique_ptr<Thread> thread_;
};

}  // namespace ccs
