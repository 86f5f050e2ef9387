#include "debugger/core/debugger.h"

#include <utility>

#include "debugger/core/target.h"

namespace ccs::debugger {

Result<void> Debugger::attach(Engine& engine) {
  const auto target = std::make_shared<Target>(shared_from_this(), engine);
  const Result<LineFilter*> filter = attach_filtered(engine, target);
  if (!filter) return filter.diagnostics();
  target->begin(**filter);
  return {};
}

void Debugger::wait_for_start() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return has_started_; });
}

void Debugger::connect(std::shared_ptr<Listener> listener) {
  const std::lock_guard lock(mutex_);
  listener_ = std::move(listener);
  stops_on_error_ = true;
}

void Debugger::disconnect() {
  const std::lock_guard lock(mutex_);
  listener_.reset();
  breakpoints_ = {};
  bind_breakpoints();
  stops_on_error_ = false;
  pause_.reset();
  is_resumed_ = true;
  changed_.notify_all();
}

void Debugger::start() {
  const std::lock_guard lock(mutex_);
  has_started_ = true;
  changed_.notify_all();
}

void Debugger::set_sources(std::string folder, EmbeddedFiles embedded) {
  std::unique_lock lock(mutex_);
  breakpoints_.paths.set_sources(std::move(folder), std::move(embedded));
  const std::vector<BreakpointStatus> changed = bind_breakpoints();
  lock.unlock();
  for (const BreakpointStatus& status : changed)
    tell([&](Listener& listener) { listener.on_breakpoint(status); });
}

Place Debugger::locate(const std::string& file, const std::string& script, std::uint32_t line) {
  const std::lock_guard lock(mutex_);
  return {breakpoints_.paths.locate(file, script), breakpoints_.paths.outer_line(file, line)};
}

std::vector<BreakpointStatus> Debugger::set_breakpoints(
    const std::string& path, const std::vector<BreakpointRequest>& requests) {
  const std::lock_guard lock(mutex_);
  breakpoints_.set(path, requests);
  bind_breakpoints();
  return breakpoints_.statuses(path);
}

std::vector<BreakpointStatus> Debugger::bind_breakpoints() {
  std::vector<DebuggedModule*> modules;
  for (Target* target : targets_) target->offer_modules(modules);
  return breakpoints_.bind(modules);
}

void Debugger::set_stops_on_error(bool stops) {
  const std::lock_guard lock(mutex_);
  stops_on_error_ = stops;
}

void Debugger::pause(StopCause::Kind kind) {
  const std::lock_guard lock(mutex_);
  if (is_stopped()) return;
  pause_ = kind;
  for (Target* target : targets_) target->request_line();
}

void Debugger::interrupt() {
  const std::lock_guard lock(mutex_);
  is_interrupted_ = true;
  for (Target* target : targets_) target->interrupt();
}

std::optional<StopCause> Debugger::cause() const {
  const std::lock_guard lock(mutex_);
  return is_stopped() ? std::optional(cause_) : std::nullopt;
}

void Debugger::at_stop(const std::function<void(Stop&)>& job) {
  std::unique_lock lock(mutex_);
  if (!is_stopped()) refuse("the script is not stopped");
  // The text crosses, and not the exception, whose count ThreadSanitizer cannot see.
  std::optional<std::string> failure;
  job_ = [&](Stop& stop) {
    try {
      with_refusals([&] { job(stop); });
    } catch (const std::exception& error) {
      failure = error.what();
    }
  };
  changed_.notify_all();
  changed_.wait(lock, [&] { return job_ == nullptr; });
  if (failure) throw Refusal(*failure);
}

void Debugger::resume() {
  const std::lock_guard lock(mutex_);
  is_resumed_ = true;
  changed_.notify_all();
}

void Debugger::hold(Stop& stop, const StopCause& cause) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return stop_ == nullptr; });
  const std::shared_ptr<Listener> listener = listener_;
  if (listener == nullptr) return;
  stop_ = &stop;
  cause_ = cause;
  is_resumed_ = false;
  pause_.reset();
  lock.unlock();
  listener->on_stop(cause);
  lock.lock();
  while (true) {
    changed_.wait(lock, [&] { return job_ != nullptr || is_resumed_; });
    if (job_ == nullptr) break;
    lock.unlock();
    job_(stop);
    lock.lock();
    job_ = nullptr;
    changed_.notify_all();
  }
  stop_ = nullptr;
  changed_.notify_all();
}

void Debugger::tell(const std::function<void(Listener&)>& message) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Listener> listener = listener_;
  lock.unlock();
  if (listener != nullptr) message(*listener);
}

}  // namespace ccs::debugger
