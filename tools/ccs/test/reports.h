// How the results of tests are written: for people, as TAP, or as JUnit's XML.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "tools/cli/console.h"

namespace ccs::tools {

struct TestResult {
  std::string file;
  std::string name{};    // Empty if the whole file has failed, as it does not compile or link.
  Diagnostics errors{};  // None if it has passed.
  std::string output{};
  std::chrono::duration<double> time{};
  bool is_output_script = false;  // It is meant to be copied.
};

class TestReport {
 public:
  virtual ~TestReport() = default;

  virtual void add(const TestResult& result) = 0;
  // `summary` is lines for people.
  virtual void finish(const std::string& summary) = 0;
};

// `format` is "tap", "junit", or anything else for people.
std::unique_ptr<TestReport> make_test_report(std::string_view format, Console& console);

}  // namespace ccs::tools
