#include "vm/machine/sampler.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

#include "support/diagnostics.h"

namespace ccs {

class Sampler::Thread {
 public:
  Thread(Environment& environment, const ThreadProbe& probe) : env_(environment), probe_(probe) {}
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;

  ~Thread() {
    {
      const std::lock_guard lock(mutex_);
      is_ending_ = true;
    }
    ended_.notify_one();
    thread_.join();
  }

  std::atomic<std::int64_t> unsampled = 0;  // Nanoseconds, up to the last tick.
  std::atomic<std::int64_t> ticks_apart = 1;

 private:
  static constexpr std::chrono::microseconds kTick{500};

  void tick() {
    std::unique_lock lock(mutex_);
    // With ticks at fixed times, an engine that lives for less than one gets its share too.
    auto last = std::chrono::steady_clock::now();
    last -= last.time_since_epoch() % kTick;
    while (
        !ended_.wait_until(lock, last + kTick * ticks_apart.load(), [&] { return is_ending_; })) {
      const auto now = std::chrono::steady_clock::now();
      unsampled += std::chrono::nanoseconds(now - std::exchange(last, now)).count();
      if (!env_.runs_native_code || !probe_.interrupt()) env_.sample_is_due = true;
    }
  }

  Environment& env_;
  const ThreadProbe& probe_;
  std::mutex mutex_;
  std::condition_variable ended_;
  bool is_ending_ = false;
  std::thread thread_{[this] { tick(); }};  // Last, as it uses the others.
};

Sampler::Sampler(Environment& environment,
                 std::function<bool(ThreadProbe::Registers)> try_native_code)
    : env_(environment),
      probe_([this, visit = std::move(try_native_code)](ThreadProbe::Registers registers) {
        if (!visit(registers)) env_.sample_is_due = true;
      }) {
  try {
    thread_ = std::make_unique<Thread>(env_, probe_);
  } catch (const std::exception& cause) {
    throw_error(Problem::OutOfMemory,
                std::string("cannot start the thread that takes samples: ") + cause.what());
  }
}

Sampler::~Sampler() {
  thread_.reset();
  env_.sample_is_due = false;
}

// The ticks follow the clock on the wall, so they count as far as the thread has been running.
std::chrono::nanoseconds Sampler::take() {
  env_.sample_is_due = false;
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::nanoseconds cpu_time = thread_cpu_time();
  const std::chrono::duration<double> passed = now - std::exchange(taken_at_, now);
  const std::chrono::duration<double> used = cpu_time - std::exchange(cpu_time_then_, cpu_time);
  const std::chrono::nanoseconds ticked(thread_->unsampled.exchange(0));
  if (passed.count() <= 0 || used.count() <= 0) return {};
  // If the engine has moved to another thread, the two readings come from different clocks.
  return std::chrono::duration_cast<std::chrono::nanoseconds>(ticked *
                                                              std::min(used / passed, 1.0));
}

void Sampler::slow_down_for(std::size_t frames) {
  constexpr std::size_t kFramesPerTick = 200;
  thread_->ticks_apart = static_cast<std::int64_t>(1 + frames / kFramesPerTick);
}

}  // namespace ccs
