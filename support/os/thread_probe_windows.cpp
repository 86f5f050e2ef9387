#include <cstdint>
#include <utility>

#include "support/os/thread_probe.h"
#include "support/os/win32.h"

namespace ccs {

// It moves in steps of some 16 ms.
std::chrono::nanoseconds thread_cpu_time() {
  FILETIME created{}, ended{}, kernel{}, user{};
  GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
  const auto of = [](FILETIME time) {
    return std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>(
        std::int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime);
  };
  return of(kernel) + of(user);
}

// Only native code needs a probe, and there is none here.
struct ThreadProbe::Handler {};

ThreadProbe::ThreadProbe(std::function<void(Registers)> visit) : visit_(std::move(visit)) {}
ThreadProbe::~ThreadProbe() = default;
ThreadProbe::Aim::Aim(ThreadProbe&) : outer_(nullptr) {}
ThreadProbe::Aim::~Aim() = default;
bool ThreadProbe::interrupt() const { return false; }

}  // namespace ccs
