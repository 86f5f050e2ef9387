#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <ctime>
#include <mutex>
#include <utility>

#include "support/os/thread_probe.h"

#if defined(__linux__) && defined(__x86_64__)
#include <sys/syscall.h>
#include <ucontext.h>
#define CCS_CAN_PROBE
#endif

namespace ccs {
namespace {

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): a handler gets no argument.
thread_local const ThreadProbe* aimed_probe = nullptr;

}  // namespace

std::chrono::nanoseconds thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

#ifdef CCS_CAN_PROBE

// Other profilers use SIGPROF, and that ends the program if it comes after its handler has gone.
// This signal is ignored then.
struct ThreadProbe::Handler {
  static constexpr int kSignal = SIGURG;

  // Probes end in any order, and the last one puts back the handler that the first has found.
  struct Shared {
    std::mutex mutex;
    int probes = 0;
    struct sigaction before {};
  };
  static Shared& shared() {
    static Shared state;
    return state;
  }

  Handler() {
    const std::lock_guard lock(shared().mutex);
    if (shared().probes++ != 0) return;
    struct sigaction action {};
    action.sa_sigaction = handle;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(kSignal, &action, &shared().before);
  }
  Handler(const Handler&) = delete;
  Handler& operator=(const Handler&) = delete;
  ~Handler() {
    const std::lock_guard lock(shared().mutex);
    if (--shared().probes == 0) sigaction(kSignal, &shared().before, nullptr);
  }

  static void handle(int, siginfo_t*, void* context) {
    if (aimed_probe == nullptr) return;
    const int error = errno;
    const auto& registers = static_cast<const ucontext_t*>(context)->uc_mcontext.gregs;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the system gives numbers.
    const auto pointer_in = [&](int name) { return reinterpret_cast<void*>(registers[name]); };
    aimed_probe->visit_({pointer_in(REG_RIP), pointer_in(REG_RSP)});
    errno = error;
  }

  static int own_thread() {
    thread_local const auto kId = static_cast<int>(syscall(SYS_gettid));
    return kId;
  }
};

// Unlike pthread_kill, this is safe for a thread that has ended.
bool ThreadProbe::interrupt() const {
  return syscall(SYS_tgkill, getpid(), thread_.load(), Handler::kSignal) == 0;
}

#else

struct ThreadProbe::Handler {
  static int own_thread() { return 0; }
};

bool ThreadProbe::interrupt() const { return false; }

#endif

ThreadProbe::ThreadProbe(std::function<void(Registers)> visit)
    : visit_(std::move(visit)), handler_(std::make_unique<Handler>()) {}
ThreadProbe::~ThreadProbe() = default;

ThreadProbe::Aim::Aim(ThreadProbe& probe) : outer_(std::exchange(aimed_probe, &probe)) {
  probe.thread_.store(Handler::own_thread(), std::memory_order_relaxed);
}
ThreadProbe::Aim::~Aim() { aimed_probe = outer_; }

}  // namespace ccs
