// Calls that cross a border: from the host, back from the host, and between the two engines.
#include <gmock/gmock.h>

#include "tests/harness/assembler.h"
#include "tests/harness/running.h"
#include "tests/harness/tiers.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Its scripts call the host by displaying the name of a function, which the host then calls.
class HostCalls : public testing::TestWithParam<EngineKind> {
 protected:
  void link(const std::string& text) { module = link_all(engine, {compile(text)}); }
  std::string call(std::string_view name) { return describe(engine.call(module, name)); }

  std::vector<std::string> inner_results;
  ModuleId module{};
  Engine engine{
      {.kind = GetParam(),
       .jit_threshold = kTinyThreshold,
       .translation_threshold = 0,
       .loop_limit = 100,
       .display = [this](std::string_view name) { inner_results.push_back(call(name)); }}};
};

INSTANTIATE_TEST_SUITE_P(Engines, HostCalls, testing::ValuesIn(all_tiers()));

TEST_P(HostCalls, NeedAFunctionWithoutParameters) {
  link("int variable; export variable; void f(int a) {}");
  EXPECT_THAT(call("g"), HasSubstr("[no-such-function]"));
  EXPECT_THAT(call("variable"), HasSubstr("[no-such-function]"));
  EXPECT_THAT(call("f"), HasSubstr("[missing-arguments]"));
  module = ModuleId{7};
  EXPECT_THAT(call("f"), HasSubstr("[no-such-module]"));
}

TEST_P(HostCalls, GoOnAfterAnErrorAndLeakNothing) {
  link(R"(
    int count;
    int main() { Point* local = new Point; count++; return 6 / (count - 1); })");
  EXPECT_THAT(call("main"), HasSubstr("[division-by-zero]"));
  EXPECT_EQ(engine.count_live_objects(), 0U);
  EXPECT_EQ(call("main"), "6");
}

TEST_P(HostCalls, LeaveTheLocalsOfTheSameFunctionAlone) {
  link(R"(
    int depth;
    int main() {
      depth++;
      int number = depth * 10, cells[100];
      cells[depth] = depth;
      String text = String.Format("%d00", depth);
      char waste[] = new char[200000];
      if (depth < 3) Display("main");
      return number + cells[number / 10] + text.AsInt;
    })");
  EXPECT_EQ(call("main"), "111");
  EXPECT_THAT(inner_results, testing::ElementsAre("333", "222"));
}

TEST_P(HostCalls, ShowTheOuterCallsInAnErrorAndLetThemGoOn) {
  link("void inner() { AbortGame(\"no\"); }\nint main() { Display(\"inner\"); return 5; }");
  EXPECT_EQ(call("main"), "5");
  EXPECT_THAT(inner_results.at(0), AllOf(HasSubstr("test.asc:1: error[aborted]"), HasSubstr("main"),
                                         HasSubstr("test.asc:2")));
}

TEST_P(HostCalls, EachHaveALoopBudget) {
  link(R"(
    int inner() { int i; while (i < 100) i++; return i; }
    void main() { while (true) Display("inner"); })");
  EXPECT_THAT(call("main"), HasSubstr("[loop-limit]"));
  EXPECT_EQ(inner_results, std::vector<std::string>(101, "100"));
}

TEST_P(HostCalls, CannotNestWithoutEnd) {
  link(R"(int main() { Display("main"); return 1; })");
  EXPECT_EQ(call("main"), "1");
  EXPECT_THAT(inner_results.at(0), HasSubstr("[stack-overflow]"));
}

// The interpreter declines relay(n), which gives back(n) + 1, for how it clears a global.
std::vector<Script> with_relay(const std::string& text) {
  return {assemble(R"(globals 4
            relay$1: LINENUM 7; LITTOREG MAR, global+0; ZEROMEMORY 4
                     LOADSPOFFS 8; MEMREAD AX; PUSHREAL AX; LITTOREG AX, @back^1; CALLEXT AX
                     SUBREALSTACK 1; ADD AX, 1; RET)",
                   "relay.o"),
          compile("import int relay(int n);" + text)};
}

TEST(MixedEngines, AreWhatTheseTestsRunOn) {
  Engine engine;
  const auto modules = *engine.link(with_relay("int back(int n) { return relay(n); }"));
  EXPECT_THAT(engine.list_translations(modules[0]), HasSubstr("runs on the reference tier"));
  EXPECT_THAT(engine.list_translations(modules[1]), HasSubstr("relay(s1)"));
}

TEST(MixedEngines, KeepLocalsAndObjectsThroughRecursion) {
  EXPECT_EQ(run(with_relay(R"(
    int back(int n) {
      Point* point = new Point;
      point.x = n;
      char waste[] = new char[200000];
      return n == 0 ? 0 : relay(n - 1) + n * point.x;
    }
    int main() { return back(10); })")),
            "395");
}

TEST(MixedEngines, ShareOneCallStack) {
  EXPECT_THAT(run(with_relay("int back(int n) { return 1 / n + relay(n - 1); }\n"
                             "int main() { return back(2); }")),
              testing::ContainsRegex("back.*relay.o:7.*back.*relay.o:7.*back.*main.*test.asc:2"));
}

TEST(MixedEngines, OverflowTheStackAtTheSameCall) {
  EXPECT_THAT(run(with_relay("int back(int n) { return relay(n) + n; } void main() { back(1); }"),
                  {.stack_size = 8192}),
              HasSubstr("[stack-overflow]"));
}

}  // namespace
}  // namespace ccs::test
