// ccs host: runs, watches, lists or checks the entries of a Scripts folder.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "ccscript/script_host.h"
#include "ccscript/script_tree.h"
#include "support/unicode_text.h"
#include "tools/ccs/commands.h"
#include "tools/ccs/host/self_test.h"
#include "tools/ccs/tree_flags.h"
#include "tools/cli/running/engine_flags.h"
#include "tools/cli/running/host_setup.h"
#include "tools/cli/running/interrupt_on_signal.h"
#include "tools/cli/running/package_flags.h"
#include "tools/cli/running/package_session.h"
#include "tools/cli/saving/save_flags.h"
#include "tools/cli/saving/save_guard.h"

namespace ccs::tools {
namespace {

constexpr std::chrono::milliseconds kFrameTime{25};            // AGS's default speed.
constexpr std::chrono::milliseconds kTimeToFinishFrame{1000};  // After Ctrl-C, while watching.
constexpr std::uint32_t kFramesPerPoll = 4;
constexpr std::uint32_t kLongestSelfTest = 100'000;  // In frames.

std::string describe_entry(const EntryInfo& entry, std::size_t id_width) {
  const Manifest& manifest = entry.manifest;
  std::string text =
      fmt::format("{:{}}  {:8}  {:8}  {:8}  {}  ({})\n", manifest.id, id_width, manifest.version,
                  manifest.is_executor ? "executor" : "runtime", to_string(entry.state),
                  printable_line(manifest.name), printable_line(manifest.path));
  for (std::size_t i = 0; i < entry.dependencies.size(); ++i) {
    const Manifest::Dependency& dependency = manifest.dependencies[i];
    text += fmt::format("  {} {}{}: {}\n", dependency.is_required ? "required" : "optional",
                        dependency.id, dependency.versions, to_string(entry.dependencies[i]));
  }
  for (const Diagnostic& error : entry.errors) text += fmt::format("  error: {}\n", error.message);
  return text;
}

class HostCommand : public Command {
 public:
  void declare(CLI::App& app) override {
    tree_flags_.declare(app);
    add_number(app, "--frames", frames_, "Run this many frames, and stop");
    app.add_flag("--watch", watches_, "Run at 40 frames a second, and reload what is saved");
    app.add_flag("--list", lists_, "Print the entries in load order, and run nothing");
    app.add_flag("--validate", validates_, "Compile and link everything, and run nothing");
    app.add_option("--self-test", self_test_,
                   "Check start-up, and write status, stage and message there as JSON")
        ->type_name("FILE");
    declare_event_option(app, events_);
    saves_.declare(app);
    engine_flags_.declare(app);
    package_flags_.declare(app);
  }

  ExitStatus run(Console& console) override {
    if (!saves_.parse_renames().empty() && !saves_.restores() && !watches_) {
      throw bad_call("--rename needs --restore or --watch");
    }
    validates_ = validates_ || validate_only_from_environment();
    tree_flags_.check_output(saves_.save_path());
    tree_flags_.check_output(self_test_);
    saves_.check_output(self_test_);
    if (saves_.saves() && (lists_ || validates_)) {
      throw bad_call("--list and --validate run nothing, so there is nothing for --save");
    }
    saves_.reserve_output(console);
    console.reserve_output_for(self_test_);
    SelfTest self_test(console, self_test_);
    self_test.enter("discovery");
    try {
      return run(console, self_test);
    } catch (const Failure& failure) {
      if (!failure.diagnostics.empty()) self_test.fail("discovery", failure.diagnostics.front());
      throw;
    }
  }

 private:
  ExitStatus run(Console& console, SelfTest& self_test) const {
    ScriptTree tree(tree_flags_.tree_options(console));
    Engine engine(engine_flags_.engine_options(console));
    Diagnostics first_error;
    SaveGuard guard(watches_);
    ScriptHostOptions options = host_options(console);
    options.report = [&](const Diagnostic& diagnostic) {
      console.report(diagnostic);
      guard.note(diagnostic);
      if (diagnostic.severity == Severity::Error && first_error.empty()) first_error = {diagnostic};
    };
    ScriptHost host(engine, std::move(options));
    furnish(engine, host, events_);
    const PackageSession packages(engine, console,
                                  package_flags_.for_project(console, tree_flags_.project(), host));

    if (watches_) tree.poll_changes();
    const bool is_loaded = static_cast<bool>(guard.loading([&] { return host.load(tree); }));
    if (lists_) list(host, console);
    if (validates_) console.print(summary(host));
    bool has_passed = true;
    bool has_saved = true;
    if (!lists_ && !validates_) {
      self_test.enter("start");
      console.offer_to_debugger(engine);
      InterruptOptions on_signal{.takes_sigterm = watches_ || saves_.saves()};
      if (watches_) on_signal.grace = kTimeToFinishFrame;
      InterruptOnSignal interrupt(engine, on_signal);
      play(host, tree, guard, console);
      interrupt.end_grace();
      has_passed = self_test.conclude(host, first_error);
      has_saved = saves_.save(host, guard, watches_, console);
      host.stop();
    }
    if (has_passed) has_passed = self_test.conclude(host, first_error);

    const ExitStatus status = status_of(host, has_passed, is_loaded, !first_error.empty());
    return status == ExitStatus::Success && !has_saved ? ExitStatus::BadInput : status;
  }

  ExitStatus status_of(const ScriptHost& host, bool has_passed, bool is_loaded,
                       bool had_errors) const {
    if (validates_ || !self_test_.empty()) {
      return has_passed ? ExitStatus::Success : ExitStatus::CompileError;
    }
    if (lists_) return ExitStatus::Success;
    // While watching, an error that has been mended no longer counts.
    const ExitStatus status = exit_status_of(host);
    if (status != ExitStatus::Success || watches_) return status;
    if (!had_errors && !InterruptOnSignal::has_come()) return status;
    return is_loaded ? ExitStatus::ScriptError : ExitStatus::CompileError;
  }

  void play(ScriptHost& host, ScriptTree& tree, SaveGuard& guard, Console& console) const {
    if (host.entries().empty()) {
      console.report(diagnose(Problem::NothingToRun,
                              "there are no entries: each is a folder with script.asc, or an .asc "
                              "file with metadata such as [runtime]"));
    }
    add_executor_factories(host);
    if (saves_.restores()) {
      saves_.restore(host, console, tree_flags_.warnings_are_errors());
    } else {
      host.start();
    }
    auto next_frame = std::chrono::steady_clock::now();
    for (std::uint32_t done = 0; goes_on(host, done) && !InterruptOnSignal::has_come(); ++done) {
      if (console.is_cancelled()) break;
      if (watches_ && done % kFramesPerPoll == 0 && tree.poll_changes())
        refresh(host, guard, console);
      host.frame();
      if (!watches_) continue;
      console.flush();
      next_frame = std::max(next_frame + kFrameTime, std::chrono::steady_clock::now());
      std::this_thread::sleep_until(next_frame);
    }
  }

  bool goes_on(const ScriptHost& host, std::uint32_t frames_done) const {
    if (!frames_ && !self_test_.empty() && frames_done == kLongestSelfTest) return false;
    return (watches_ && !frames_) || wants_frame(host, frames_done, frames_);
  }

  void refresh(ScriptHost& host, SaveGuard& guard, Console& console) const {
    const RestoreOptions options{.renames = saves_.parse_renames(),
                                 .accept = [](const RestoreReport&) { return true; }};
    const std::vector<EntryInfo> before = host.entries();
    // The ScriptHost reports its errors.
    static_cast<void>(guard.loading([&] { return host.refresh(options); }));
    add_executor_factories(host);
    const std::vector<EntryInfo> after = host.entries();
    const auto id_of = [](const EntryInfo& info) -> auto& { return info.manifest.id; };
    for (const EntryInfo& entry : after) {
      const auto old = std::ranges::find(before, entry.manifest.id, id_of);
      if (entry.generation == (old != before.end() ? old->generation : 0)) continue;
      console.log(LogLevel::Info, fmt::format("{} '{}', generation {}",
                                              entry.generation == 1 ? "loaded" : "reloaded",
                                              entry.manifest.id, entry.generation));
    }
  }

  static void list(const ScriptHost& host, Console& console) {
    const std::vector<EntryInfo> entries = host.entries();
    std::size_t width = 1;
    for (const EntryInfo& entry : entries) width = std::max(width, entry.manifest.id.size());
    for (const EntryInfo& entry : entries) console.print(describe_entry(entry, width));
  }

  static std::string summary(const ScriptHost& host) {
    const std::vector<EntryInfo> entries = host.entries();
    const auto valid =
        std::ranges::count_if(entries, [](auto& entry) { return entry.errors.empty(); });
    return fmt::format("{} valid, {} with problems\n", valid, std::ssize(entries) - valid);
  }

  std::optional<std::uint32_t> frames_;
  bool watches_ = false;
  bool lists_ = false;
  bool validates_ = false;
  std::string self_test_;
  std::vector<std::string> events_;
  SaveFlags saves_;
  EngineFlags engine_flags_;
  PackageFlags package_flags_;
  TreeFlags tree_flags_;
};

}  // namespace

const CommandInfo kHostCommand = {
    "host", "Run the entries of a Scripts folder", make_command<HostCommand>,
    "Also runs the roots that CCS_SCRIPT_ROOTS lists. Without --frames or --watch, it runs one\n"
    "frame, and more while an entry is still starting. One broken entry does not stop the others,\n"
    "but the exit status is then 1, or 3 after a script error."};

}  // namespace ccs::tools
