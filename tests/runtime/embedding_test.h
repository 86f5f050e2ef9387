// A host for one test, which runs in each dialect on each tier, and again with a collection at
// every allocation. A test fails if its engine ends with a leak that it has not asked to see.
#pragma once

#include <gtest/gtest.h>

#include <ostream>
#include <string>
#include <vector>

#include "tests/harness/test_host.h"

namespace ccs::test {

struct Configuration {
  Dialect dialect;
  EngineKind kind;
  bool is_stressed;
};

std::ostream& operator<<(std::ostream& stream, const Configuration& configuration);

class Embedding : public testing::TestWithParam<Configuration>, public TestHost {
 protected:
  Embedding();
  void TearDown() override;

  static bool is_ags4() { return GetParam().dialect == Dialect::Ags4; }

  // Gives what was leaked.
  std::vector<HeapUsage> end_engine();

 private:
  std::vector<HeapUsage> leaks_;
};

}  // namespace ccs::test
