// ccs run: links scripts and objects, and calls their entry points.
#include "ags/stand_in/play/session.h"
#include "ccscript/ags_game_loop.h"
#include "ccscript/engine.h"
#include "tools/ccs/commands.h"
#include "tools/ccs/game/game_flags.h"
#include "tools/cli/compiling/loader.h"
#include "tools/cli/profile/profile_flags.h"
#include "tools/cli/running/engine_flags.h"
#include "tools/cli/running/interrupt_on_signal.h"
#include "tools/cli/running/locals_on_error.h"
#include "tools/cli/running/package_flags.h"
#include "tools/cli/running/package_session.h"
#include "tools/cli/saving/save_flags.h"

namespace ccs::tools {
namespace {

// The system keeps only the lowest byte, and 256 failed checks must not look like none.
ExitStatus exit_status(std::int32_t result_of_main) {
  constexpr std::int32_t kLowestByte = 0xFF;
  const bool looks_like_success = result_of_main != 0 && (result_of_main & kLowestByte) == 0;
  return static_cast<ExitStatus>(looks_like_success ? kLowestByte : result_of_main);
}

// Gives no input. If it `stays`, it lets frames pass for as long as the game goes on.
class IdlePlayer final : public stand_in::Player {
 public:
  explicit IdlePlayer(bool stays) : stays_(stays) {}

  std::optional<stand_in::Step> next_step(stand_in::Session& session) override {
    if (!stays_ || session.world().has_ended) return std::nullopt;
    return stand_in::Step{"Frames", {1}};
  }

 private:
  bool stays_;
};

class RunCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("FILE", files_, std::string(kFilesHelp) + ", or a Game.agf")->required();
    add_number(app, "--frames", frames_,
               "Run this many frames, with repeatedly_execute and its kin");
    app.add_flag("-g", shows_locals_, kLocalsHelp);
    profile_.declare(app);
    saves_.declare(app);
    engine_flags_.declare_lazy_imports(app);
    engine_flags_.declare(app);
    flags_.declare(app);
    game_flags_.declare(app);
    package_flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    if (std::ranges::any_of(files_, is_project_file)) return run_game(console);
    flags_.add_settings_near(files_);
    saves_.reserve_output(console);
    console.reserve_output_for(profile_.path());
    const EngineOptions options = engine_flags_.engine_options(console);
    auto [scripts, inputs] = load(console, options);
    saves_.check(inputs);
    Engine engine(options);
    std::optional<PackageSession> packages;
    if (package_flags_.names_any()) packages.emplace(engine, console, package_flags_.to_load());
    ScriptHost* const package_host = packages ? packages->own_host() : nullptr;
    AgsGameLoop loop(engine);
    if (packages && packages->has_frames()) loop.begin_frames_with([&] { packages->frame(); });
    console.take(loop.link(std::move(scripts)), ExitStatus::BadInput);
    attach_hooks(engine, inputs, console);
    const InterruptOnSignal interrupt(engine, {.takes_sigterm = saves_.saves()});
    if (saves_.restores()) {
      saves_.restore(engine, loop, package_host, console,
                     flags_.applied_to({}).warnings_are_errors);
    } else {
      queue_start(loop, console);
    }
    if (const Result<void> ran = loop.run(frames_, engine_flags_.time_limit()); !ran) {
      console.report(ran.diagnostics());
      saves_.report_not_saved("a call was cut short", console);
      profile_.report(console);
      return ExitStatus::ScriptError;
    }
    saves_.save(engine, loop, package_host);
    profile_.report(console);
    return exit_status(loop.result_of_main().value_or(0));
  }

 private:
  struct Loaded {
    std::vector<Script> scripts;
    std::vector<std::string> files_read;
  };

  void attach_hooks(Engine& engine, const std::vector<std::string>& inputs,
                    const Console& console) {
    if (shows_locals_) locals_.attach_to(engine);
    saves_.check_output(profile_.path());
    profile_.begin(engine, inputs);
    console.offer_to_debugger(engine);
  }

  ExitStatus run_game(Console& console) {
    if (files_.size() > 1) throw bad_call("a Game.agf runs alone, without other files");
    if (saves_.saves() || saves_.restores())
      throw bad_call("a Game.agf cannot be saved or restored");
    console.reserve_output_for(profile_.path());
    const EngineOptions options = engine_flags_.engine_options(console);
    const stand_in::Program game = game_flags_.open(files_[0], flags_, package_flags_, console);
    stand_in::Session session(game, options, {.frames = frames_, .shows_game = true});
    console.take(session.link({}), ExitStatus::BadInput);
    attach_hooks(session.engine(), game.files, console);
    const InterruptOnSignal interrupt(session.engine());
    IdlePlayer player(frames_.has_value());
    Diagnostics errors = session.play(player).diagnostics();
    if (!errors.empty()) session.explain(errors.front());
    console.report(errors);
    if (const std::string ending = session.describe_ending(); !ending.empty())
      console.tell(ending + '\n');
    profile_.report(console);
    return errors.empty() ? ExitStatus::Success : ExitStatus::ScriptError;
  }

  // The compiler and the sources are gone before the scripts run, which can then use their memory.
  Loaded load(Console& console, const EngineOptions& options) const {
    Loader loader(console, flags_);
    if (options.lazy_imports) loader.offer_game_arrays();
    loader.add_packages(package_flags_.headers(console));
    return {loader.load(files_), loader.files_read()};
  }

  void queue_start(AgsGameLoop& loop, Console& console) const {
    if (loop.queue_start() || (frames_ && loop.has_frame_functions())) return;
    Diagnostic warning = diagnose(
        Problem::NothingToRun, "nothing was run: no script has a function 'game_start' or 'main'");
    if (loop.has_frame_functions()) warning.notes.push_back({"frames run only with --frames N"});
    console.report(warning);
  }

  std::vector<std::string> files_;
  std::optional<std::uint32_t> frames_;
  bool shows_locals_ = false;
  LocalsOnError locals_;
  ProfileFlags profile_;
  SaveFlags saves_;
  EngineFlags engine_flags_;
  CompilerFlags flags_;
  GameFlags game_flags_;
  PackageFlags package_flags_;
};

}  // namespace

const CommandInfo kRunCommand = {
    "run", "Run scripts and objects", make_command<RunCommand>,
    "Calls game_start in each file, in order, and then main if there is one. Display prints a "
    "line.\n"
    "A Game.agf is played with no input, under a stand-in for AGS's engine.\n"
    "The exit status is what main returns, or 1 for a compile error, 2 for a bad call, an\n"
    "unreadable file or a link error, and 3 for a script error."};

}  // namespace ccs::tools
