#include "tests/runtime/library/library_test.h"

#include <fmt/core.h>

namespace ccs::test {

std::string LibraryTest::run_script(std::string text) {
  warnings_.clear();
  EngineOptions options = options_;
  options.warn = [&](const Diagnostic& warning) { warnings_.push_back(warning.message); };
  return TestHost(options, dialect_).run_script(std::move(text), "game_start");
}

std::string LibraryTest::run(std::string_view statements) {
  return run_script(fmt::format("void game_start() {{ {} }}", statements));
}

std::string LibraryTest::value_of(std::string_view expression) {
  std::string output = run(fmt::format("Display(\"%d\", {});", expression));
  if (output.ends_with('\n')) output.pop_back();
  return output;
}

}  // namespace ccs::test
