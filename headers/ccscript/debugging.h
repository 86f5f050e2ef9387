// What debuggers, profilers and coverage tools are made of: hooks that are told of each call and
// line, and an inspector for frames and variables. docs/debugging.md is the guide.
//
// An engine without hooks pays nothing for them. One with hooks runs on the reference tier,
// whatever its EngineKind, unless they are all filtered.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/engine.h"

namespace ccs {

// A function, or a run of code on one line. It is valid until its module is removed or reloaded, or
// the last hooks are detached.
struct CodeSite {
  // Unique among sites while any hooks are attached. Numbers count from 0, so can index a table.
  std::uint32_t number = 0;
  std::string function;
  std::string file{};  // `file`, `line` and `module` are empty for a host or library function.
  std::uint32_t line = 0;
  std::optional<ModuleId> module{};
  std::uint32_t position = 0;  // In the module's code. It tells the sites of a module apart.
};

// A hook may use an Inspector. Any hook except on_leave may throw Error to stop the script. Only
// on_line may change the engine, as a bound function may. Script that it calls triggers no hooks.
class Hooks {
 public:
  virtual ~Hooks() = default;

  // A task leaves its functions when it is suspended, and enters them again when it is resumed.
  virtual void on_enter(const CodeSite& /*function*/, bool /*is_resumed*/) {}
  // Follows each on_enter, even after an error.
  virtual void on_leave(const CodeSite& /*function*/) noexcept {}
  // The line is about to run. A line with a loop, or with part of a long statement, has several
  // sites.
  virtual void on_line(const CodeSite& /*line*/) {}
  // A script, or a function that it has called, makes a managed object.
  virtual void on_allocation(std::string_view /*type*/, std::size_t /*bytes*/) {}
  // The script is stopped, but its frames are still there. The hook may edit `error`, which the
  // script's caller then gets.
  virtual void on_error(Diagnostic& /*error*/) {}

  // These two must neither throw, nor use an Inspector.

  // A module has been linked, reloaded or removed. None of its new code has run yet.
  virtual void on_module(ModuleId /*module*/) {}
  // A call from the host has been suspended for the first time, and has left the stack.
  virtual void on_task(TaskId /*task*/) {}
};

// The hooks must outlive the engine, or be detached. attach and detach fail with "cannot-attach"
// while a script or a hook runs, but work while tasks are suspended.
Result<void> attach(Engine& engine, Hooks& hooks);
Result<void> detach(Engine& engine, Hooks& hooks);

// Says which lines a debugger's hooks hear. At first they hear none.
class LineFilter {
 public:
  // Call these two while no script runs, or from on_line or on_module.

  // Replaces the module's chosen lines with the sites that have these positions. A module that is
  // reloaded has none.
  virtual void choose(ModuleId module, std::vector<std::uint32_t> positions) = 0;
  // For stepping.
  virtual void pass_every_line(bool is_on) = 0;

  // Asks for one on_line as soon as possible, and at the latest for the first line of the next call
  // from the host. Any thread may call this.
  virtual void request_line() = 0;

 protected:
  ~LineFilter() = default;
};

// Attaches hooks that get only on_error, on_module, on_task, and on_line for what passes the
// filter. The time limit does not count the time that they take. The engine shares the hooks until
// they are detached or it ends, and the filter is valid until it has let go of them. Fails as
// attach does.
Result<LineFilter*> attach_filtered(Engine& engine, std::shared_ptr<Hooks> hooks);

// The time that filtered hooks have taken, for a host that keeps a time limit of its own.
std::chrono::nanoseconds time_stopped(Engine& engine);

// For stepping: the number of script frames, and the task of the innermost call from the host. That
// is None until the call has been suspended once.
std::size_t call_depth(Engine& engine);
TaskId running_task(Engine& engine);

// The sites that on_line can ever report for a script, in the order of its code, and without
// numbers or modules. The first of each function is also its site for on_enter. Fails for a damaged
// script.
Result<std::vector<CodeSite>> list_lines(const Script& script);

namespace detail {
struct ValuePlace {
  std::uint32_t layout = 0;
  std::uint32_t address = 0;
};
}  // namespace detail

// A variable, a field or an element. Its `type` and `text` are for people, and may change between
// releases.
struct DebugValue {
  std::string name;
  std::string type;
  std::string text;  // One short line: 3, 0.5, "abc", null, {x: 1, y: 2}, [1, 2, 3].
  // At most one of `as_int` and `as_float` is set.
  std::optional<std::int32_t> as_int{};
  std::optional<float> as_float{};
  std::size_t member_count = 0;  // Fields or elements.
  detail::ValuePlace place{};
};

// Looks into an engine from a hook, from a bound function or between calls. It is valid until
// script runs again, or modules change. Variables need a module that has its sctoc.
class Inspector {
 public:
  explicit Inspector(Engine& engine);
  Inspector(Inspector&&) noexcept;
  Inspector& operator=(Inspector&&) noexcept;
  ~Inspector();

  // The number of frames. Level 0 is the innermost call; frame() and locals() throw
  // std::out_of_range if level >= depth().
  std::size_t depth() const;
  StackFrame frame(std::size_t level) const;
  // `this`, the parameters, and the locals in scope. Without hooks, a frame may have none.
  std::vector<DebugValue> locals(std::size_t level);

  // The globals that the module defines, exported or not. Throws Error if there is no such module.
  std::vector<DebugValue> globals(ModuleId module);

  // Returns a field or an element. Throws std::out_of_range if index >= value.member_count.
  DebugValue member(const DebugValue& value, std::size_t index);
  // Returns the full text of a string value, or nothing if the value is null or not a string.
  std::optional<std::string> whole_text(const DebugValue& value) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ccs
