// Runs scripts in an engine whose LibraryOptions the test sets.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "tests/harness/files.h"
#include "tests/harness/test_host.h"

namespace ccs::test {

class LibraryTest : public testing::Test {
 protected:
  // Calls game_start. Gives what was displayed, a line each, and then the id of any error.
  std::string run_script(std::string text);
  // The same for the body of game_start.
  std::string run(std::string_view statements);
  // The value of an int expression, as text.
  std::string value_of(std::string_view expression);

  Dialect dialect_ = Dialect::Ags4;
  EngineOptions options_;
  std::vector<std::string> warnings_;  // The library's, in the last run.
};

}  // namespace ccs::test
