// ccs run: links scripts and objects, and calls their entry points.
#include "ccscript/engine.h"
#include "support/files.h"
#include "tools/ccs_commands.h"
#include "tools/game_loop.h"
#include "tools/interrupt_on_signal.h"
#include "tools/loader.h"

namespace ccs::tools {
namespace {

constexpr std::size_t kMegabyte = std::size_t{1} << 20;

// The system keeps only the lowest byte, and 256 failed checks must not look like none.
ExitStatus exit_status(std::int32_t result_of_main) {
  constexpr std::int32_t kLowestByte = 0xFF;
  const bool looks_like_success = result_of_main != 0 && (result_of_main & kLowestByte) == 0;
  return static_cast<ExitStatus>(looks_like_success ? kLowestByte : result_of_main);
}

class RunCommand : public Command {
 public:
  void declare(const Options& options) override {
    options.operands("FILE", files_, kFilesHelp);
    options.choice("--engine", {"interpreter", "reference"}, engine_,
                   "The fast engine (default), or the plain one");
    options.number("--frames", frames_,
                   "Run this many frames, with repeatedly_execute and its kin");
    options.number("--loop-limit", loop_limit_, "Stop a script that loops more often than this");
    options.seconds("--time-limit", time_limit_, "Stop scripts that run for longer than this");
    options.number("--memory-limit", megabytes_,
                   "The memory that scripts may use, in MiB; 256 by default",
                   EngineOptions::kLeastMemoryLimit / kMegabyte,
                   EngineOptions::kGreatestMemoryLimit / kMegabyte);
    options.number("--seed", seed_, "Make Random give the same numbers in every run");
    options.text("--files", "DIR", folder_, "The one folder that File may read and write in");
    options.flag("--bytes", bytes_, "A character is a byte, as in a game with a code page");
    flags_.declare(options);
  }

  ExitStatus run(Console& console) override {
    if (!folder_.empty() && !is_folder(folder_)) {
      throw bad_call("--files: '" + folder_ + "' is not a folder");
    }
    std::vector<Script> scripts = Loader(console, flags_).load(files_);
    Engine engine(engine_options(console));
    GameLoop loop(engine);
    loop.set_modules(console.take(engine.link(std::move(scripts)), ExitStatus::BadInput));
    const InterruptOnSignal interrupt(engine);
    return play(loop, console);
  }

 private:
  EngineOptions engine_options(Console& console) const {
    EngineOptions options;
    if (engine_ == "reference") options.kind = EngineKind::Reference;
    if (bytes_) options.text = TextMode::Bytes;
    if (megabytes_) options.memory_limit = *megabytes_ * kMegabyte;
    options.loop_limit = loop_limit_.value_or(0);
    options.time_limit = time_limit_;
    options.random_seed = seed_;
    options.display = [&console](std::string_view text) {
      console.print(text);
      console.print("\n");
    };
    options.warn = [&console](const Diagnostic& warning) { console.report(warning); };
    LibraryOptions& library = options.library;
    library.log = [&console](LogLevel level, std::string_view text) { console.log(level, text); };
    library.save_game_folder = library.app_data_folder = library.install_folder = folder_;
    return options;
  }

  ExitStatus play(GameLoop& loop, Console& console) const {
    if (!loop.queue_start() && !(frames_ && loop.has_frame_functions())) {
      Diagnostic warning{Severity::Warning, kNothingToRun,
                         "nothing was run: no script has a function 'game_start' or 'main'"};
      if (loop.has_frame_functions()) warning.notes.push_back({"frames run only with --frames N"});
      console.report(warning);
    }
    try {
      loop.run(frames_, time_limit_);
    } catch (const Error& error) {
      throw Failure{ExitStatus::ScriptError, error.diagnostics()};
    }
    return exit_status(loop.result_of_main().value_or(0));
  }

  std::vector<std::string> files_;
  std::string engine_;
  std::string folder_;
  std::optional<std::uint32_t> frames_;
  std::optional<std::uint32_t> loop_limit_;
  std::chrono::nanoseconds time_limit_{};
  std::optional<std::uint32_t> megabytes_;
  std::optional<std::uint32_t> seed_;
  bool bytes_ = false;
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
