// ccs repl: connects a Repl to the standard streams.
#include "support/os/process.h"
#include "tools/ccs/commands.h"
#include "tools/ccs/repl/line_reader.h"
#include "tools/ccs/repl/repl.h"
#include "tools/cli/compiling/loader.h"
#include "tools/cli/running/engine_flags.h"
#include "tools/cli/running/host_setup.h"
#include "tools/cli/running/interrupt_on_signal.h"
#include "tools/cli/running/package_flags.h"
#include "tools/cli/running/package_session.h"

namespace ccs::tools {
namespace {

class ReplCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("--load", files_, "Start by loading a script or a header")->type_name("FILE");
    app.add_option("--history", history_, "Where typed lines are kept; ~/.ccs_history by default")
        ->type_name("FILE");
    declare_event_option(app, events_);
    engine_flags_.declare(app);
    compiler_flags_.declare(app);
    package_flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    for (const std::string& path : files_) refuse_compiled_game(path);
    compiler_flags_.add_settings_near(files_);
    Engine engine(engine_flags_.engine_options(console));
    ScriptHost host(engine, options_without_entries(console));
    furnish(engine, host, events_);
    PackageSession packages(engine, console, package_flags_.for_tool(&host));
    host.start();

    const bool is_interactive = is_terminal(stdin) && is_terminal(stdout);
    Repl repl(engine, host, make_compiler(engine, console),
              {.print = [&](std::string_view text) { console.print(text); },
               .report = [&](const Diagnostic& diagnostic) { console.report(diagnostic); },
               .inspect = [&](const Object& object) { return packages.manager().inspect(object); },
               .is_interactive = is_interactive,
               .encoding = compiler_flags_.encoding});
    const auto interruptibly = [&](const auto& action) {
      {
        const InterruptOnSignal interrupt(engine);
        action();
      }
      repl.forget_interrupt();
      console.flush();
    };
    if (is_interactive) console.print("Type :help for help, and :quit or Ctrl-D to leave.\n");
    for (const std::string& path : files_) interruptibly([&] { repl.load(path); });

    const std::unique_ptr<LineReader> reader = make_reader(is_interactive);
    for (std::string line; !repl.has_quit();) {
      const LineReader::Outcome outcome = reader->read(repl.awaits_more(), line);
      if (outcome == LineReader::Outcome::End) break;
      if (outcome == LineReader::Outcome::Cancelled) {
        repl.drop_input();
      } else {
        interruptibly([&] { repl.take_line(line); });
      }
    }
    interruptibly([&] { repl.finish_input(); });
    return ExitStatus::Success;
  }

 private:
  Compiler make_compiler(const Engine& engine, Console& console) const {
    Compiler compiler = Loader(console, compiler_flags_).compiler();
    console.report(compiler.add_api_header({"<host>", engine.script_header()}));
    return compiler;
  }

  std::unique_ptr<LineReader> make_reader(bool is_interactive) const {
    const std::string home = environment_variable("HOME");
    const std::string history =
        history_.empty() && !home.empty() ? home + "/.ccs_history" : history_;
    std::unique_ptr<LineReader> editor = is_interactive ? make_line_editor(history) : nullptr;
    return editor != nullptr ? std::move(editor) : make_plain_reader(is_interactive);
  }

  std::vector<std::string> files_;
  std::string history_;
  std::vector<std::string> events_;
  EngineFlags engine_flags_;
  CompilerFlags compiler_flags_;
  PackageFlags package_flags_;
};

}  // namespace

const CommandInfo kReplCommand = {
    "repl", "Type declarations, statements and expressions, and see their values",
    make_command<ReplCommand>,
    "Declarations persist, input can span lines, and an error loses nothing. ':help' lists the\n"
    "commands. Unless it is at a terminal, it reads lines and prints only their results."};

}  // namespace ccs::tools
