// For a profiler: finds out from another thread where a thread is.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>

namespace ccs {

// The processor time that the calling thread has used.
std::chrono::nanoseconds thread_cpu_time();

class ThreadProbe {
 public:
  struct Registers {
    const void* instruction;
    void* stack;
  };

  // `visit` runs in a signal handler of the thread, and must not throw.
  explicit ThreadProbe(std::function<void(Registers)> visit);
  ThreadProbe(const ThreadProbe&) = delete;
  ThreadProbe& operator=(const ThreadProbe&) = delete;
  ~ThreadProbe();

  // Aims the probe at the calling thread for as long as it exists.
  class Aim {
   public:
    explicit Aim(ThreadProbe& probe);
    Aim(const Aim&) = delete;
    Aim& operator=(const Aim&) = delete;
    ~Aim();

   private:
    const ThreadProbe* outer_;
  };

  // Any thread may call this. False if the system offers no way.
  bool interrupt() const;

 private:
  struct Handler;

  std::function<void(Registers)> visit_;
  std::atomic<int> thread_ = 0;
  std::unique_ptr<Handler> handler_;
};

}  // namespace ccs
