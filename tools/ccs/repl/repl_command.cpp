// ccs repl: connects a Repl to the standard streams.
#include "ags/stand_in/play/testing.h"
#include "support/os/process.h"
#include "tools/ccs/commands.h"
#include "tools/ccs/game/game_flags.h"
#include "tools/ccs/repl/line_reader.h"
#include "tools/ccs/repl/repl.h"
#include "tools/ccs/test/assertions.h"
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
    app.add_option("PROJECT", project_, "A Game.agf, to play under the stand-in for AGS's engine");
    app.add_option("--load", files_, "Start by loading a script or a header")->type_name("FILE");
    app.add_option("--history", history_, "Where typed lines are kept; ~/.ccs_history by default")
        ->type_name("FILE");
    declare_event_option(app, events_);
    engine_flags_.declare(app);
    compiler_flags_.declare(app);
    game_flags_.declare(app);
    package_flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    for (const std::string& path : files_) refuse_compiled_game(path);
    if (!project_.empty()) return run_in_game(console);
    compiler_flags_.add_settings_near(files_);
    Engine engine(engine_flags_.engine_options(console));
    ScriptHost host(engine, options_without_entries(console));
    furnish(engine, host, events_);
    PackageSession packages(engine, console, package_flags_.for_tool(&host));
    host.start();

    ReplOptions options = repl_options(console);
    options.inspect = [&](const Object& object) { return packages.manager().inspect(object); };
    Repl repl(engine, &host, make_compiler(engine, console), std::move(options));
    const auto interruptibly = [&](const auto& action) {
      {
        const InterruptOnSignal interrupt(engine);
        action();
      }
      repl.forget_interrupt();
      console.flush();
    };
    const std::unique_ptr<LineReader> reader = greet(console);
    for (const std::string& path : files_) interruptibly([&] { repl.load(path); });
    while (const std::optional<std::string> line = read_line(*reader, repl))
      interruptibly([&] { repl.take_line(*line); });
    interruptibly([&] { repl.finish_input(); });
    return ExitStatus::Success;
  }

 private:
  // The game is in charge, and asks for input whenever it is the player's turn.
  ExitStatus run_in_game(Console& console) {
    const stand_in::Program game =
        game_flags_.open(project_, compiler_flags_, package_flags_, console);
    stand_in::Session session(game, engine_flags_.engine_options(console),
                              {.shows_game = true, .records_calls = true});
    Engine& engine = session.engine();
    const Assertions assertions(engine);
    console.take(session.link({}), ExitStatus::BadInput);
    Compiler compiler = stand_in::compiler_for_tests(game, false);
    add_assertions(compiler, true);
    add_names_for_playing(compiler, game);

    std::optional<Repl> repl;
    std::optional<InterruptOnSignal> interrupt(std::in_place, engine);
    const std::unique_ptr<LineReader> reader = greet(console);
    stand_in::ScriptPlayer player([&, loaded = std::size_t{0}](stand_in::ScriptPlayer&) mutable {
      if (loaded < files_.size()) return repl->load(files_[loaded++]), true;
      interrupt.reset();
      repl->forget_interrupt();
      console.flush();
      const std::optional<std::string> line = read_line(*reader, *repl);
      interrupt.emplace(engine);
      session.restart_time_limit();
      const bool has_input = line || repl->awaits_more();
      line ? repl->take_line(*line) : repl->finish_input();
      return has_input;
    });
    ReplOptions options = repl_options(console);
    options.encoding = game.code_page;
    options.inspect = [&](const Object& object) { return session.spelling_of(object); };
    options.prepare = [&](Script& script) {
      session.imports().note_exports(script);
      session.imports().bind(script);
    };
    options.start = [&](ModuleId module, std::string_view name) {
      return player.start(engine, module, name);
    };
    repl.emplace(engine, nullptr, compiler, std::move(options));
    for (Result<void> played = session.play(player); !played; played = session.play(player)) {
      console.report(played.diagnostics());
      if (!session.world().room_number) return ExitStatus::ScriptError;
      player.abandon(session);
    }
    return ExitStatus::Success;
  }

  ReplOptions repl_options(Console& console) const {
    return {.print = [&console](std::string_view text) { console.print(text); },
            .report = [&console](const Diagnostic& diagnostic) { console.report(diagnostic); },
            .is_interactive = is_interactive_,
            .encoding = compiler_flags_.encoding};
  }

  // Nothing at the end.
  static std::optional<std::string> read_line(LineReader& reader, Repl& repl) {
    for (std::string line; !repl.has_quit(); repl.drop_input()) {
      const LineReader::Outcome outcome = reader.read(repl.awaits_more(), line);
      if (outcome == LineReader::Outcome::End) break;
      if (outcome != LineReader::Outcome::Cancelled) return line;
    }
    return std::nullopt;
  }

  Compiler make_compiler(const Engine& engine, Console& console) const {
    Compiler compiler = Loader(console, compiler_flags_).compiler();
    console.report(compiler.add_api_header({"<host>", engine.script_header()}));
    return compiler;
  }

  std::unique_ptr<LineReader> greet(Console& console) const {
    if (is_interactive_) console.print("Type :help for help, and :quit or Ctrl-D to leave.\n");
    const std::string home = environment_variable("HOME");
    const std::string history =
        history_.empty() && !home.empty() ? home + "/.ccs_history" : history_;
    std::unique_ptr<LineReader> editor = is_interactive_ ? make_line_editor(history) : nullptr;
    return editor != nullptr ? std::move(editor) : make_plain_reader(is_interactive_);
  }

  bool is_interactive_ = is_terminal(stdin) && is_terminal(stdout);
  std::string project_;
  std::vector<std::string> files_;
  std::string history_;
  std::vector<std::string> events_;
  EngineFlags engine_flags_;
  CompilerFlags compiler_flags_;
  GameFlags game_flags_;
  PackageFlags package_flags_;
};

}  // namespace

const CommandInfo kReplCommand = {
    "repl", "Type declarations, statements and expressions, and see their values",
    make_command<ReplCommand>,
    "Declarations persist, input can span lines, and an error loses nothing. ':help' lists the\n"
    "commands. Unless it is at a terminal, it reads lines and prints only their results."};

}  // namespace ccs::tools
