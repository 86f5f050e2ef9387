#include "tests/runtime/library/library_test.h"

#include <fmt/core.h>

namespace ccs::test {

std::string LibraryTest::run_script(std::string text) {
  Result<Script> script = Compiler({.dialect = dialect_}).compile({"test.asc", std::move(text)});
  if (!script) return to_text(script.diagnostics().front());

  std::string output;
  warnings_.clear();
  EngineOptions options = options_;
  options.display = [&](std::string_view line) { output.append(line).push_back('\n'); };
  options.warn = [&](const Diagnostic& warning) { warnings_.push_back(warning.message); };
  Engine engine(options);
  const auto modules = engine.link({*std::move(script)});
  const Diagnostics errors =
      modules ? engine.call(modules->front(), "game_start").diagnostics() : modules.diagnostics();
  return errors.empty() ? output : fmt::format("{}[{}]", output, errors.front().id);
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
