// Breakpoints, stepping and stopping for any number of engines, without a protocol.
//
// Two kinds of thread meet here. The client's thread sets what is wanted, and never touches an
// engine, so it gets its answers also while a host runs no script. An engine's own thread acts on
// that at the next line. While its script is stopped, it does the client's jobs.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ccscript/engine.h"
#include "debugger/core/breakpoints.h"
#include "debugger/options.h"

namespace ccs::debugger {

class Stop;
class Target;

struct StopCause {
  enum class Kind { Entry, Pause, Step, Breakpoint, FunctionBreakpoint, Error };

  Kind kind;
  std::vector<int> breakpoints{};
  Diagnostic error{};
};

// Any thread may call it.
class Listener {
 public:
  virtual ~Listener() = default;

  virtual void on_stop(const StopCause& cause) = 0;
  virtual void on_log(const std::string& line) = 0;
  virtual void on_breakpoint(const BreakpointStatus& changed) = 0;
};

class Debugger : public std::enable_shared_from_this<Debugger> {
 public:
  explicit Debugger(Options options) : options_(std::move(options)) {}

  // For an engine's thread, while no script runs.

  // Until the engine ends. It must not be moved.
  Result<void> attach(Engine& engine);
  void wait_for_start();

  // For the client's thread.

  void connect(std::shared_ptr<Listener> listener);
  // Forgets all that the client has set, and lets the scripts go on.
  void disconnect();
  // Ends wait_for_start(), for good.
  void start();

  // See SourcePaths.
  void set_sources(std::string folder, EmbeddedFiles embedded);
  Place locate(const std::string& file, const std::string& script, std::uint32_t line);
  // See Breakpoints::set.
  std::vector<BreakpointStatus> set_breakpoints(const std::string& path,
                                                const std::vector<BreakpointRequest>& requests);
  void set_stops_on_error(bool stops);
  // At the next line that runs.
  void pause(StopCause::Kind kind);
  // Ends the running script with an error, in the engines that are attached later too.
  void interrupt();

  // Nothing unless a script is stopped.
  std::optional<StopCause> cause() const;
  // Has the stopped script's thread do the job. Refuses if that throws, or if no
  // script is stopped.
  void at_stop(const std::function<void(Stop&)>& job);
  void resume();

 private:
  friend class Target;

  // These two need the lock.
  std::vector<BreakpointStatus> bind_breakpoints();
  bool is_stopped() const { return stop_ != nullptr && !is_resumed_; }

  // Returns when the client lets the script go on.
  void hold(Stop& stop, const StopCause& cause);
  void tell(const std::function<void(Listener&)>& message);

  const Options options_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<Listener> listener_;
  std::vector<Target*> targets_;
  Breakpoints breakpoints_;
  bool has_started_ = false;
  bool stops_on_error_ = false;
  bool is_interrupted_ = false;
  std::optional<StopCause::Kind> pause_;

  Stop* stop_ = nullptr;
  StopCause cause_{};
  bool is_resumed_ = false;
  std::function<void(Stop&)> job_;
  int last_number_ = 0;  // Only jobs use it.
};

}  // namespace ccs::debugger
