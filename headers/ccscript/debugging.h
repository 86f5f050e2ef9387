// What debuggers, profilers and coverage tools are made of: hooks that hear each call and line, and
// an inspector for frames and variables. docs/debugging.md is the guide.
//
// An engine without hooks pays nothing for them. One with hooks runs the bytecode as it stands, as
// EngineKind::Reference does, whatever its kind.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/engine.h"

namespace ccs {

// A function, or a run of code on one line. It is good until its module is removed or reloaded, or
// the last hooks are detached.
struct CodeSite {
  // No other site has it while any hooks are attached. They count from 0, to index a table with.
  std::uint32_t number = 0;
  std::string function;
  std::string file{};  // These three are empty for a function of the host's or the library's.
  std::uint32_t line = 0;
  std::optional<ModuleId> module{};
};

// A hook may use an Inspector and, but for on_leave, throw an Error to stop the script. Only
// on_line may change the engine, as a bound function may, and no hook hears of the script that it
// calls.
class Hooks {
 public:
  virtual ~Hooks() = default;

  // A task leaves its functions when it is suspended, and enters them again when it is resumed.
  virtual void on_enter(const CodeSite& /*function*/, bool /*is_resumed*/) {}
  // Follows each on_enter, also after an error.
  virtual void on_leave(const CodeSite& /*function*/) noexcept {}
  // The line is about to run. One with a loop, or with part of a long statement, has several sites.
  virtual void on_line(const CodeSite& /*line*/) {}
  // A script, or a function that it has called, makes a managed object.
  virtual void on_allocation(std::string_view /*type*/, std::size_t /*bytes*/) {}
  // The script is stopped, but its frames are still there. The caller gets `error` as it is left.
  virtual void on_error(Diagnostic& /*error*/) {}
};

// The hooks must outlive the engine, or be detached. Both fail with "cannot-attach" while a script
// or a hook runs. A task that waits is no obstacle.
Result<void> attach(Engine& engine, Hooks& hooks);
Result<void> detach(Engine& engine, Hooks& hooks);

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
  // At most one of these is set.
  std::optional<std::int32_t> as_int{};
  std::optional<float> as_float{};
  std::size_t member_count = 0;  // Fields or elements.
  detail::ValuePlace place{};
};

// Looks into an engine from a hook, from a bound function or between calls. It is good until script
// runs again, or modules change. Variables need a module that has its sctoc.
class Inspector {
 public:
  explicit Inspector(Engine& engine);
  Inspector(Inspector&&) noexcept;
  Inspector& operator=(Inspector&&) noexcept;
  ~Inspector();

  // Level 0 is the innermost call. Both of the others throw std::out_of_range from depth() on.
  std::size_t depth() const;
  StackFrame frame(std::size_t level) const;
  // `this`, the parameters, and the locals in scope. There are none unless the engine has hooks.
  std::vector<DebugValue> locals(std::size_t level);

  // Those that the module defines, exported or not. Throws Error if there is no such module.
  std::vector<DebugValue> globals(ModuleId module);

  // Throws std::out_of_range from the value's member_count on.
  DebugValue member(const DebugValue& value, std::size_t index);
  // The whole of a value that is a text, and not null.
  std::optional<std::string> whole_text(const DebugValue& value) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ccs
