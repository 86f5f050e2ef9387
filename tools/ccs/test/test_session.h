// Runs the test files of one command, and passes each result on to the report.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tools/ccs/test/module_folder.h"
#include "tools/ccs/test/test_runner.h"

namespace ccs::tools {

class TestSession {
 public:
  // The report must outlive this. `unused_project` is one that the tests would have had, but for
  // want of an API header.
  TestSession(TestRunner runner, TestReport& report, std::vector<std::string> filters,
              std::string unused_project)
      : runner_(std::move(runner)),
        report_(report),
        filters_(std::move(filters)),
        unused_project_(std::move(unused_project)) {}

  // Before the folder's tests: each module with a syntax error is a failure.
  void check_modules(ModuleFolder& folder);
  void run_file(const std::string& path, ModuleFolder& folder);
  void add(const TestResult& result);

  std::size_t passed() const { return passed_; }
  std::size_t failed() const { return failed_; }

 private:
  bool is_wanted(const std::string& title) const;
  void add_advice(Diagnostics& diagnostics) const;
  void fail_file(TestResult result, ModuleFolder& folder);

  TestRunner runner_;
  TestReport& report_;
  std::vector<std::string> filters_;
  std::string unused_project_;
  std::size_t passed_ = 0;
  std::size_t failed_ = 0;
  bool was_interrupted_ = false;
};

}  // namespace ccs::tools
