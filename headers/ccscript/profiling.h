// What profilers and coverage tools are made of. Unlike hooks, these leave scripts on the tiers
// that they would run on anyway. docs/debugging.md is the guide.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <vector>

#include "ccscript/debugging.h"
#include "ccscript/engine.h"

namespace ccs {

// Where a script was at one moment. Its sites have no numbers.
struct Sample {
  // The functions, outermost first, with those that were inlined and those of the host. Of a very
  // deep stack, the middle is left out.
  std::vector<CodeSite> calls;
  CodeSite line;                    // The one that the innermost script function was at.
  std::chrono::nanoseconds time{};  // The processor time that the sample stands for.
};

// Takes some 2,000 samples for each second in which scripts run, with the help of a thread. An
// empty listener ends that. It is called on the script's thread, and must neither throw nor use the
// engine. Fails with "cannot-attach" while a script runs.
//
// To find its place in native code, this uses the signal SIGURG.
Result<void> take_samples(Engine& engine, std::function<void(const Sample&)> listener);

// How often a line has run, or a function has been called.
struct RunCount {
  CodeSite site{};
  bool is_line = false;
  std::uint64_t runs = 0;
};

// Counts from now on. Fails with "cannot-attach" while a script runs.
Result<void> count_runs(Engine& engine);
// Of the sites that have run, also in modules that are gone. They have no numbers and no modules.
std::vector<RunCount> run_counts(Engine& engine);

}  // namespace ccs
