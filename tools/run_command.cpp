// ccs run: links scripts and objects, and calls their entry points.
#include "ccscript/engine.h"
#include "tools/ccs_commands.h"
#include "tools/loader.h"

namespace ccs::tools {
namespace {

class RunCommand : public Command {
 public:
  void declare(const Options& options) override {
    options.operands("FILE", files_, kFilesHelp);
    options.choice("--engine", {"interpreter", "reference"}, engine_,
                   "The fast engine (default), or the plain one");
    options.number("--loop-limit", loop_limit_, "Stop a script that loops more often than this");
    flags_.declare(options);
  }

  ExitStatus run(Console& console) override {
    std::vector<Script> scripts = Loader(console, flags_).load(files_);
    Engine engine({
        .kind = engine_ == "reference" ? EngineKind::Reference : EngineKind::Interpreter,
        .loop_limit = loop_limit_,
        .display =
            [&console](std::string_view text) {
              console.print(text);
              console.print("\n");
            },
        .warn = [&console](const Diagnostic& warning) { console.report(warning); },
    });
    return start(engine, console.take(engine.link(std::move(scripts)), ExitStatus::BadInput),
                 console);
  }

 private:
  static ExitStatus start(Engine& engine, const std::vector<ModuleId>& modules, Console& console) {
    const auto call = [&](ModuleId module, std::string_view function) {
      return console.take(engine.call(module, function), ExitStatus::ScriptError);
    };
    bool started = false;
    for (const ModuleId module : modules) {
      if (!engine.has_function(module, "game_start")) continue;
      call(module, "game_start");
      started = true;
    }
    for (const ModuleId module : modules) {
      if (engine.has_function(module, "main")) return static_cast<ExitStatus>(call(module, "main"));
    }
    if (!started) {
      console.report(
          Diagnostic{Severity::Warning, kNothingToRun,
                     "nothing was run: no script has a function 'game_start' or 'main'"});
    }
    return ExitStatus::Success;
  }

  std::vector<std::string> files_;
  std::string engine_;
  std::uint32_t loop_limit_ = 0;
  CompilerFlags flags_;
};

}  // namespace

const CommandInfo kRunCommand = {
    "run", "Run scripts and objects", make_command<RunCommand>,
    "Calls game_start in each file, in order, and then main if there is one. Display prints a "
    "line.\n"
    "The exit status is what main returns, or 1 for a compile error, 2 for a bad call, an\n"
    "unreadable file or a link error, and 3 for a script error."};

}  // namespace ccs::tools
