#include "tools/ccs/test/test_runner.h"

#include "ags/stand_in/play/testing.h"
#include "ccscript/ags_game_loop.h"
#include "support/diagnostics.h"
#include "tools/ccs/test/assertions.h"
#include "tools/cli/running/interrupt_on_signal.h"
#include "tools/cli/running/locals_on_error.h"
#include "tools/cli/running/package_session.h"

namespace ccs::tools {
namespace {

// A test that never ends may display a great deal before its time is up.
constexpr std::size_t kMostOutput = std::size_t{64} * 1024;
constexpr int kMostWarnings = 100;

void capture(std::string& output, std::string_view line) {
  if (output.size() > kMostOutput) return;
  output.append(line) += '\n';
  if (output.size() <= kMostOutput) return;
  output.resize(kMostOutput);
  output += "\n(the rest is left out)\n";
}

}  // namespace

// It must outlive the engine.
struct TestRunner::Watchers {
  LocalsOnError locals;
  std::chrono::duration<double> time{};
};

TestResult TestRunner::run(std::vector<Script> program, const std::string& name) const {
  TestResult result{program.back().name, name};
  EngineOptions capturing = options;
  capturing.display = [&](std::string_view line) { capture(result.output, line); };
  capturing.library.log = [&](LogLevel, std::string_view line) { capture(result.output, line); };
  capturing.warn = [this, left = kMostWarnings](const Diagnostic& warning) mutable {
    if (left == 0) return;
    Diagnostic shown = warning;
    if (--left == 0) shown.notes.push_back({"further warnings of this test are left out"});
    options.warn(shown);
  };

  const Result<void> linked = game != nullptr
                                  ? run_in_game(std::move(program), std::move(capturing), result)
                                  : run_alone(std::move(program), std::move(capturing), result);
  return linked ? result : TestResult{result.file, "", linked.diagnostics()};
}

std::optional<Diagnostic> TestRunner::watch(Engine& engine, Watchers& watchers,
                                            const std::function<Result<void>()>& run) const {
  if (shows_locals) watchers.locals.attach_to(engine);
  if (coverage != nullptr) count_runs(engine).check();
  profile.begin(engine, {});
  console.offer_to_debugger(engine);

  const InterruptOnSignal interrupt(engine);
  const auto began = std::chrono::steady_clock::now();
  const Result<void> ran = run();
  watchers.time = std::chrono::steady_clock::now() - began;
  if (coverage != nullptr) coverage->add_run(run_counts(engine));
  return ran ? std::nullopt : std::optional(ran.diagnostics().front());
}

Result<void> TestRunner::run_alone(std::vector<Script> program, EngineOptions own,
                                   TestResult& result) const {
  Watchers watchers;
  Engine engine(std::move(own));
  const Assertions assertions(engine);
  PackageSession session(engine, console, packages);
  AgsGameLoop loop(engine);
  if (session.has_frames()) loop.begin_frames_with([&] { session.frame(); });
  const auto linked = loop.link_with_overrides(std::move(program));
  if (!linked) return linked.diagnostics();
  const auto run = [&] { return loop.run_function(result.name, options.time_limit); };
  if (auto failure = assertions.judge(watch(engine, watchers, run)))
    result.errors.push_back(*std::move(failure));
  result.time = watchers.time;
  return {};
}

Result<void> TestRunner::run_in_game(std::vector<Script> program, EngineOptions own,
                                     TestResult& result) const {
  Watchers watchers;
  stand_in::Session session(*game, std::move(own));
  Engine& engine = session.engine();
  const Assertions assertions(engine);
  const auto linked = session.link(std::move(program));
  if (!linked) return linked.diagnostics();
  bool has_begun = false;
  stand_in::ScriptPlayer player([&](stand_in::ScriptPlayer& self) {
    if (std::exchange(has_begun, true)) return false;
    self.start(engine, linked->back(), result.name).check();
    return true;
  });
  if (auto failure =
          assertions.judge(watch(engine, watchers, [&] { return session.play(player); }))) {
    session.explain(*failure);
    result.errors.push_back(*std::move(failure));
  }
  result.time = watchers.time;
  return {};
}

Result<void> TestRunner::play(stand_in::Player& player) const {
  EngineOptions silent = options;
  silent.display = {};
  silent.warn = {};
  silent.library.log = {};
  Watchers watchers;
  stand_in::Session session(*game, std::move(silent));
  console.take(session.link({}), ExitStatus::BadInput);
  auto error = watch(session.engine(), watchers, [&] { return session.play(player); });
  // No script may have run since the signal.
  if (!error && InterruptOnSignal::has_come())
    return diagnose(Problem::Interrupted, "exploring was interrupted");
  if (!error || session.is_only_slow(*error)) return {};
  session.explain(*error);
  return *std::move(error);
}

}  // namespace ccs::tools
