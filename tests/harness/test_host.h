// An engine for one test, which compiles scripts against its bindings and keeps what they display.
// A script that does not compile is thrown, which fails the test.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tests/harness/running.h"

namespace ccs::test {

// The id of the first error, or empty.
template <typename T>
std::string error_of(const Result<T>& result) {
  return result ? "" : result.diagnostics().front().id;
}

// The id of the Error that the action throws, or empty.
std::string thrown_by(const std::function<void()>& action);

class TestHost {
 public:
  explicit TestHost(EngineOptions options = {}, Dialect dialect = Dialect::Ags4);
  TestHost(const TestHost&) = delete;
  TestHost& operator=(const TestHost&) = delete;

  Engine& engine() { return *engine_; }

  // These come after the engine's script header.
  std::vector<Script> compile_files(const std::vector<SourceFile>& files) const;
  Script compile(std::string text, std::string path = "test.asc") const;
  ModuleId link(std::string text);

  // These give what has been displayed, a line each, and then the id of the error if there is one.
  template <typename T>
  std::string take_output(const Result<T>& result) {
    return std::exchange(output_, {}) + error_of(result);
  }
  std::string call(ModuleId module, std::string_view function);
  // Links the script, which may fail too, and calls that function of it.
  std::string run_script(std::string text, std::string_view function);
  // As the body of a function.
  std::string run(const std::string& statements);

 protected:
  std::string output_;
  std::optional<Engine> engine_;

 private:
  Dialect dialect_;
};

// For an engine that the test has made itself.
Compiler compiler_for(const Engine& engine, Dialect dialect = Dialect::Ags4);

}  // namespace ccs::test
