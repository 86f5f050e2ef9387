// The logic of `ccs repl`. It takes lines and gives text and diagnostics, and knows no terminal.
//
// Each input is compiled to a module of its own and run as a task. Frames pass for as long as it
// waits, and one more after it, in which the events that it has fired are delivered.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "ccscript/console_compiler.h"
#include "ccscript/scheduler.h"
#include "ccscript/script_host.h"

namespace ccs::tools {

struct ReplOptions {
  std::function<void(std::string_view)> print;
  std::function<void(const Diagnostic&)> report;
  // Says how to show an object of the host's. Without an answer, only its type is shown.
  std::function<std::optional<std::string>(const Object&)> inspect{};
  // A person who types an `if` on one line wants it run, and not held back for an `else`.
  bool is_interactive = false;
  std::string encoding{};  // Of the files that are loaded.
  // In a game, these fit an input for linking, and start its function. The game lets frames pass.
  std::function<void(Script&)> prepare{};
  std::function<Result<void>(ModuleId, std::string_view)> start{};
};

class Repl {
 public:
  // The compiler has the engine's script_header(). The engine and the ScriptHost must outlive this,
  // and must run no script afterwards. A game has no ScriptHost.
  Repl(Engine& engine, ScriptHost* host, const Compiler& compiler, ReplOptions options);
  Repl(const Repl&) = delete;
  Repl& operator=(const Repl&) = delete;

  void take_line(std::string_view bytes);
  // Runs what has been held back, which reports it if it is incomplete.
  void finish_input();
  void drop_input() { pending_.clear(); }
  // A script brings the header beside it, and has its game_start called.
  void load(const std::string& path);
  // For after Engine::interrupt(), which would stop the next input if it came too late for the
  // last.
  void forget_interrupt() { static_cast<void>(idle_()); }

  bool awaits_more() const { return !pending_.empty(); }
  bool has_quit() const { return has_quit_; }

 private:
  void bind_show_functions();
  std::string decode_line(std::string_view bytes);
  void obey(std::string_view command, std::string_view argument);
  void fire(std::string_view argument);
  bool load_file(const std::string& path);
  bool evaluate(SourceFile source, bool starts_game);
  bool run(ModuleId module, std::string_view function);
  // Says how the task ended, if it did in this frame.
  std::optional<bool> pass_frame(TaskId awaited = TaskId::None);
  template <typename T>
  bool succeeded(const Result<T>& result) const;

  Engine& engine_;
  ScriptHost* host_;
  ReplOptions options_;
  ConsoleCompiler compiler_;
  Scheduler scheduler_;
  ScriptFunction<void()> idle_;  // It does nothing, and so fails only if it is interrupted.

  std::string pending_;
  bool awaits_only_else_ = false;
  std::uint32_t pending_line_ = 0;  // The number of its first line.
  std::uint32_t line_count_ = 0;
  std::string shown_;  // The value that is being shown, until its line ends.
  bool has_quit_ = false;
  bool has_code_page_ = false;  // Whether the lines are in `encoding`. Typed ones are UTF-8.
};

}  // namespace ccs::tools
