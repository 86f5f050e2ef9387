// The debugger's hooks in one engine, which owns them. They hear only the lines that have a
// breakpoint, every line during a step, and one line when the client has asked for something.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ccscript/debugging.h"
#include "debugger/core/debugger.h"
#include "debugger/core/stop.h"

namespace ccs::debugger {

class Target final : public Hooks {
 public:
  Target(std::shared_ptr<Debugger> debugger, Engine& engine);
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  ~Target() override;

  void begin(LineFilter& filter);

  // Any thread may call these, with the debugger's lock.

  // Lists the modules, whose breakpoints are about to change.
  void offer_modules(std::vector<DebuggedModule*>& modules);
  void request_line() { filter_->request_line(); }
  void interrupt() { state_.env.interrupts.request(Interrupt::Host); }

  void on_line(const CodeSite& site) override;
  void on_error(Diagnostic& error) override;
  void on_module(ModuleId module) override;
  void on_task(TaskId task) override;

 private:
  // With the lock.
  void choose_lines();

  void read_modules(std::span<const ModuleId> ids);
  bool is_hit(Breakpoint& breakpoint);
  TypedValue evaluate(const std::string& expression);
  std::string fill_in(const std::string& message);
  void log(const std::string& line);
  void stop(const StopCause& cause);
  Evaluation& evaluation();

  std::shared_ptr<Debugger> debugger_;
  Engine& engine_;
  EngineState& state_;
  LineFilter* filter_ = nullptr;
  // The debugger's lock guards these two.
  std::map<ModuleId, DebuggedModule> modules_;
  bool has_new_breakpoints_ = false;

  std::optional<Step> step_;
  std::unique_ptr<Evaluation> evaluation_;
};

}  // namespace ccs::debugger
