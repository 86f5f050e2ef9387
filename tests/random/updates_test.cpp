// Runs the tiny functions of updates.h on all tiers, which must leave the same in memory.
#include "tests/random/updates.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/harness/running.h"
#include "tests/harness/tiers.h"
#include "tests/random/seeds.h"

namespace ccs::test {
namespace {

struct UpdateResults {
  std::vector<std::string> lines;  // One for each function.
  std::uint64_t calls = 0;
  std::uint64_t errors = 0;
};

// The third call is one that a tiered engine has compiled.
UpdateResults run_updates(EngineKind kind, const Script& script) {
  Engine engine(on_tier(kind));
  const ModuleId module = link_all(engine, {script});
  engine.call(module, "reset").check();
  UpdateResults results;
  for (int number = 0; number < UpdatingProgram::kFunctions; ++number) {
    const std::string name = fmt::format("f{}", number);
    std::string line = name;
    const auto call = [&](int r, int c, int n) {
      const Result<std::int32_t> result = engine.call(module, name, r, c, n);
      ++results.calls;
      if (!result) ++results.errors;
      line += ' ' + describe(result);
    };
    call(1, 1, 1);
    call(2, 0, 0);
    call(1, 2, 3);
    if (number % 4 == 0) call(0, 4, 2);
    results.lines.push_back(line + ", leaving " + describe(engine.call(module, "reset")));
  }
  return results;
}

UpdateResults compare_updates(const UpdatingProgram& program) {
  const Script script = compile(program.text, program.dialect);
  UpdateResults expected = run_updates(EngineKind::Reference, script);
  for (const EngineKind kind : all_tiers()) {
    if (kind == EngineKind::Reference) continue;
    const UpdateResults actual = run_updates(kind, script);
    for (std::size_t i = 0; i < actual.lines.size() && !testing::Test::HasFailure(); ++i) {
      EXPECT_EQ(actual.lines[i], expected.lines[i]) << name_of(kind);
    }
  }
  return expected;
}

// The count is one of functions, so a program takes up as many seeds as it has of those.
TEST(RandomUpdates, RunAlikeOnAllEngines) {
  const Seeds seeds(1600);
  std::uint64_t calls = 0;
  std::uint64_t errors = 0;
  for (std::uint64_t seed = seeds.first; seeds.go_on_with(seed);
       seed += UpdatingProgram::kFunctions) {
    const UpdatingProgram program = updating_program(seed);
    UpdateResults results;
    EXPECT_NO_THROW(results = compare_updates(program));
    ASSERT_FALSE(HasFailure()) << "seed " << seed << ", AGS " << static_cast<int>(program.dialect)
                               << ':' << program.text;
    calls += results.calls;
    errors += results.errors;
  }
  // Functions that all fail, or never do, would show little.
  fmt::print("{} calls, {} of them with an error\n", calls, errors);
  EXPECT_TRUE(!seeds.are_many || (errors > 0 && errors < calls / 3));
}

}  // namespace
}  // namespace ccs::test
