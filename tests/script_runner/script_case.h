// One script test: what its directives ask for, and what happens when it is compiled and run.
// Both are Outcomes, written in the directives' own terms, so that they can be compared directly.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ccscript/compiler.h"
#include "ccscript/engine.h"

namespace ccs::test {

struct Outcome {
  std::string output{};
  std::vector<std::string> errors{};    // "runtime 7 the-id"
  std::vector<std::string> warnings{};  // "12 the-id"
  std::optional<std::size_t> live_objects{};
  std::vector<std::string> leaks{};  // "2 String", of what outlasted all modules.
  std::string messages{};            // The diagnostics in full, to show when a test fails.
};

struct Compiled {
  std::vector<Script> scripts;
  Outcome outcome;
};

class ScriptCase {
 public:
  // A faulty directive throws std::runtime_error, here or from the call that needs it.
  explicit ScriptCase(std::string path);

  const std::string& path() const { return path_; }
  std::vector<Dialect> dialects() const;
  // The files of `with`, and then the test's own.
  std::vector<std::string> files() const;

  Compiled compile(Dialect dialect) const;
  // Carries on from the compiler's outcome, unless that has errors.
  Outcome run(Compiled compiled, EngineKind engine) const;

  // A line for each way in which the outcome is not the expected one.
  std::string differences(const Outcome& actual) const;
  // The same, but for warnings, which only a compiler gives.
  std::string differences_in_running(const Outcome& actual) const;

  // Makes the test's files expect this outcome. Returns whether they changed.
  bool refresh(const Outcome& actual) const;

 private:
  struct Settings {
    CompileOptions compiler;
    EngineOptions engine;
    bool has_folder = false;
  };

  Settings settings() const;
  void run_on(Engine& engine, std::vector<Script> scripts, Outcome& outcome) const;
  std::vector<std::string> words_of(std::string_view directive) const;
  std::string output_path() const;
  std::string expected_output() const;
  void record(const Diagnostics& diagnostics, std::string_view stage, Outcome& outcome) const;

  std::string path_;
  std::string text_;
};

// Whether a managed object could rightly outlive the script's run. The scripts need their sctoc.
bool has_global_pointers(const std::vector<Script>& scripts);

}  // namespace ccs::test
