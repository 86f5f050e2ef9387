// A host for one test, which runs in each dialect on each tier, and again with a collection at
// every allocation. A test fails if its engine ends with a leak that it has not asked to see.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "tests/harness/running.h"

namespace ccs::test {

struct Configuration {
  Dialect dialect;
  EngineKind kind;
  bool is_stressed;
};

std::ostream& operator<<(std::ostream& stream, const Configuration& configuration);

class Embedding : public testing::TestWithParam<Configuration> {
 protected:
  void SetUp() override;
  void TearDown() override;

  static bool is_ags4() { return GetParam().dialect == Dialect::Ags4; }

  Engine& engine() { return *engine_; }
  // Gives what was leaked.
  std::vector<HeapUsage> end_engine();

  // After the generated header.
  Script compile(std::string text, std::string path = "test.asc");
  ModuleId link(std::string text);
  // What the function displays, a line each, and then the id of its error if it has one.
  std::string call(ModuleId module, std::string_view function);
  // The same, for a function made of these statements.
  std::string run(const std::string& statements);

  std::string output_;

 private:
  std::vector<HeapUsage> leaks_;
  std::optional<Engine> engine_;
};

// Empty if it has none.
template <typename T>
std::string error_of(const Result<T>& result) {
  return result ? "" : result.diagnostics().front().id;
}

// The id of the Error that the action throws, or empty.
std::string thrown_by(const std::function<void()>& action);

}  // namespace ccs::test
