// ccs run: links scripts and objects, and calls their entry points.
#include "ccscript/ags_game_loop.h"
#include "ccscript/engine.h"
#include "tools/ccs/commands.h"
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

class RunCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    app.add_option("FILE", files_, kFilesHelp)->required();
    add_number(app, "--frames", frames_,
               "Run this many frames, with repeatedly_execute and its kin");
    app.add_flag("-g", shows_locals_, kLocalsHelp);
    profile_.declare(app);
    saves_.declare(app);
    engine_flags_.declare_lazy_imports(app);
    engine_flags_.declare(app);
    flags_.declare(app);
    package_flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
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
    if (shows_locals_) locals_.attach_to(engine);
    saves_.check_output(profile_.path());
    profile_.begin(engine, inputs);
    console.offer_to_debugger(engine);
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
  PackageFlags package_flags_;
};

}  // namespace

const CommandInfo kRunCommand = {
    "run", "Run scripts and objects", make_command<RunCommand>,
    "Calls game_start in each file, in order, and then main if there is one. Display prints a "
    "line.\n"
    "The exit status is what main returns, or 1 for a compile error, 2 for a bad call, an\n"
    "unreadable file or a link error, and 3 for a script error."};

}  // namespace ccs::tools
