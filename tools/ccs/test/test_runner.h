// Runs one test, in an engine of its own.
#pragma once

#include <string>
#include <vector>

#include "ccscript/engine.h"
#include "ccscript/package_manager.h"
#include "tools/ccs/test/reports.h"
#include "tools/cli/profile/coverage.h"

namespace ccs::tools {

struct TestRunner {
  Console& console;
  EngineOptions options;
  PackageOptions packages;
  bool shows_locals;
  Coverage* coverage;  // Null if none is wanted.

  // The last script has the test. If they do not link, the result has no name.
  TestResult run(std::vector<Script> program, const std::string& name) const;
};

}  // namespace ccs::tools
