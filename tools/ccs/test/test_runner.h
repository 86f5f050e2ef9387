// Runs one test, in an engine of its own.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ags/stand_in/play/session.h"
#include "ccscript/engine.h"
#include "ccscript/package_manager.h"
#include "tools/ccs/test/reports.h"
#include "tools/cli/profile/coverage.h"
#include "tools/cli/profile/profile_flags.h"

namespace ccs::tools {

struct TestRunner {
  Console& console;
  EngineOptions options;
  PackageOptions packages;
  bool shows_locals;
  Coverage* coverage;  // Null if none is wanted.
  ProfileFlags& profile;
  const stand_in::Program* game;  // Null unless tests run under the stand-in.

  // The last script has the test. If they do not link, the result has no name.
  TestResult run(std::vector<Script> program, const std::string& name) const;
  // For --explore: starts the game, with no test and no output.
  Result<void> play(stand_in::Player& player) const;

 private:
  struct Watchers;

  // Attaches all hooks, and runs the linked scripts. Gives their error, if any.
  std::optional<Diagnostic> watch(Engine& engine, Watchers& watchers,
                                  const std::function<Result<void>()>& run) const;
  Result<void> run_alone(std::vector<Script> program, EngineOptions own, TestResult& result) const;
  Result<void> run_in_game(std::vector<Script> program, EngineOptions own,
                           TestResult& result) const;
};

}  // namespace ccs::tools
