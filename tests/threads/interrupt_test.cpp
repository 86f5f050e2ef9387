// Another thread stops a script: one of the host's, or the one that keeps the time limit.
#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "tests/harness/running.h"
#include "tests/harness/tiers.h"

namespace ccs::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Stopping : public testing::TestWithParam<EngineKind> {};

INSTANTIATE_TEST_SUITE_P(Engines, Stopping, testing::ValuesIn(all_tiers()));

TEST_P(Stopping, AnInterruptStopsWhateverWouldNotEnd) {
  for (const std::string endless : {
           "while (true) {}",
           "do {} while (true);",
           "int i; while (true) switch (i) { case 0: case 1: case 2: case 3: continue; }",
           "branch(100);",
           "text.IndexOf(needle);",
       }) {
    std::atomic<bool> has_started = false;
    Engine engine({.kind = GetParam(), .display = [&](std::string_view) { has_started = true; }});
    const ModuleId module = link_all(engine, {compile(R"(
      int branch(int n) { return n ? branch(n - 1) + branch(n - 1) : 1; }
      int after() { return branch(3); }
      void main() {
        String text = String.Format("%2000000s", ""), needle = String.Format("%1000000s", "x");
        Display("started");)" + endless + "}")});
    std::thread interrupter([&] {
      while (!has_started) std::this_thread::yield();
      engine.interrupt();
    });
    EXPECT_THAT(describe(engine.call(module, "main")), HasSubstr("[interrupted]")) << endless;
    has_started = true;  // In case the script failed sooner.
    interrupter.join();
    EXPECT_EQ(describe(engine.call(module, "after")), "8");
  }
}

TEST_P(Stopping, AnInterruptWaitsForTheNextCall) {
  Engine engine({.kind = GetParam()});
  const ModuleId module = link_all(engine, {compile("int main() { return 1; }")});
  engine.interrupt();
  EXPECT_THAT(describe(engine.call(module, "main")), HasSubstr("[interrupted]"));
  EXPECT_EQ(describe(engine.call(module, "main")), "1");
}

TEST_P(Stopping, TheTimeLimitHoldsForEachCall) {
  Engine engine({.kind = GetParam(), .time_limit = 20ms});
  const ModuleId module = link_all(engine, {compile(R"(
    void noloopcheck spin(int held[]) { while (true) {} }
    void main() { spin(new int[9]); })")});
  for (int i = 0; i < 3; ++i) {
    EXPECT_THAT(describe(engine.call(module, "main")), HasSubstr("[time-limit]"));
    EXPECT_EQ(engine.count_live_objects(), 0U);
  }
}

TEST_P(Stopping, TheTimeLimitOutlastsAHostThatIgnoresIt) {
  Engine engine({.kind = GetParam(), .time_limit = 20ms});
  ModuleId module{};
  engine.bind("Try", [&] { EXPECT_FALSE(engine.call(module, "spin")); });
  module = link_all(engine, {compile(R"(
    import void Try();
    void spin() { while (true) {} }
    void main() { while (true) Try(); })")});
  EXPECT_THAT(describe(engine.call(module, "main")), HasSubstr("[time-limit]"));
}

TEST_P(Stopping, AFarTimeLimitNeitherComesNorDelaysTheEnd) {
  Engine engine({.kind = GetParam(), .time_limit = std::chrono::nanoseconds::max()});
  const ModuleId module =
      link_all(engine, {compile("int main() { int i; while (i < 100000) i++; return i; }")});
  EXPECT_EQ(describe(engine.call(module, "main")), "100000");
}

TEST_P(Stopping, ATimeLimitThatIsUsedUpLetsNothingRun) {
  Engine engine({.kind = GetParam()});
  const ModuleId module = link_all(engine, {compile("int calls; int main() { return ++calls; }")});
  engine.set_time_limit(-1ns);
  EXPECT_THAT(describe(engine.call(module, "main")), HasSubstr("[time-limit]"));
  engine.set_time_limit(0ns);
  EXPECT_EQ(describe(engine.call(module, "main")), "1");
}

// Code without loops or calls can still have thousands of steps that each pass over all memory.
TEST_P(Stopping, ComesBeforeEachStepThatCanBeSlow) {
  for (const std::string step : {
           "result = (a == b);",
           "result = a.Chars[2];",
           "result = a.IndexOf(b);",
           "held = new int[1000];",
           "int many[1000]; result = many[result];",
           "for (int i = 0; i < 9; i++) few[i] = i;",
           "Stop();",
       }) {
    Engine engine({.kind = GetParam()});
    engine.bind("Stop", [&] { engine.interrupt(); });
    const ModuleId module = link_all(engine, {compile(R"(
      import void Stop(); String a, b; int result, held[], few[9];
      void main() { a = "äöü"; b = "äöo"; Stop(); )" + step +
                                                      "}")});
    EXPECT_THAT(describe(engine.call(module, "main")), HasSubstr("[interrupted]")) << step;
  }
}

}  // namespace
}  // namespace ccs::test
