#include "tools/ccs/test/test_runner.h"

#include "ccscript/ags_game_loop.h"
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

  LocalsOnError locals;
  RunCounts counts;
  Engine engine(std::move(capturing));
  const Assertions assertions(engine);
  PackageSession session(engine, console, packages);
  AgsGameLoop loop(engine);
  if (session.has_frames()) loop.begin_frames_with([&] { session.frame(); });
  if (const auto linked = loop.link_with_overrides(std::move(program)); !linked) {
    return {result.file, "", linked.diagnostics()};
  }
  if (shows_locals) locals.attach_to(engine);
  if (coverage != nullptr) attach(engine, counts).check();
  console.offer_to_debugger(engine);

  const auto began = std::chrono::steady_clock::now();
  std::optional<Diagnostic> error;
  {
    const InterruptOnSignal interrupt(engine);
    const Result<void> ran = loop.run_function(name, options.time_limit);
    if (!ran) error = ran.diagnostics().front();
  }
  result.time = std::chrono::steady_clock::now() - began;
  if (std::optional<Diagnostic> failure = assertions.judge(error)) {
    result.errors.push_back(*std::move(failure));
  }
  if (coverage != nullptr) coverage->add_run(counts.counts());
  return result;
}

}  // namespace ccs::tools
