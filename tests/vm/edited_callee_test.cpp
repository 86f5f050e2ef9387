// A task that waits keeps its locals when a callee that had returned, and is inlined, is edited.
#include <gtest/gtest.h>

#include <sstream>
#include <string>

#include "ccscript/saves.h"
#include "tests/harness/running.h"
#include "tests/harness/tiers.h"

namespace ccs::test {
namespace {

class EditedCallee : public testing::TestWithParam<Dialect> {
 protected:
  // Gives the result of `main`, which waits while `before` becomes `after`. That is done by a save
  // and by a reload, on each tier, and they must all agree.
  int result_after_edit(const std::string& before, const std::string& after,
                        const std::string& rest) {
    const auto script_with = [&](const std::string& callee) {
      return compile("import void Ask(); int seven = 7, zero;" + callee + rest, GetParam());
    };
    const Script first = script_with(before);
    const Script second = script_with(after);
    const int expected = carry(EngineKind::Reference, false, first, second);
    for (const EngineKind kind : all_tiers()) {
      EXPECT_EQ(carry(kind, false, first, second), expected) << name_of(kind) << ", restored";
      EXPECT_EQ(carry(kind, true, first, second), expected) << name_of(kind) << ", reloaded";
    }
    return expected;
  }

 private:
  int carry(EngineKind kind, bool reloads, const Script& first, const Script& second) {
    Engine engine(on_tier(kind));
    Engine other(on_tier(kind));
    for (Engine* each : {&engine, &other}) each->bind("Ask", [](Caller& c) { c.suspend(); });
    const ModuleId module = link_all(engine, {first});
    const TaskId task = engine.start(module, "main")->task;
    if (reloads) {
      reload(engine, {{module, second}}).check();
    } else {
      std::stringstream stream;
      save(engine, stream).check();
      link_all(other, {second});
      restore(other, stream).check();
    }
    Engine& last = reloads ? engine : other;
    return last.resume(task)->result;
  }
};

INSTANTIATE_TEST_SUITE_P(Dialects, EditedCallee, testing::Values(Dialect::Ags3, Dialect::Ags4));

TEST_P(EditedCallee, KeepsALocalThatIsNowAnotherConstant) {
  EXPECT_EQ(result_after_edit("int Price() { return 10; }", "int Price() { return 99; }",
                              "int main() { int paid = Price(); Ask(); return paid; }"),
            10);
}

TEST_P(EditedCallee, KeepsLocalsApartThatAreNowOneValue) {
  EXPECT_EQ(result_after_edit("int Pick(int a, int b) { return a; }",
                              "int Pick(int a, int b) { return b; }",
                              "int main() { int a = seven, b = seven + 1, p = Pick(a, b); Ask();"
                              "return a * 100 + b * 10 + p; }"),
            787);
}

TEST_P(EditedCallee, KeepsAnOperandThatWaitsOnTheStack) {
  EXPECT_EQ(result_after_edit("int Price() { return 10; }", "int Price() { return 99; }",
                              "int Pause() { Ask(); return 1; }"
                              "int main() { return Price() + Pause(); }"),
            11);
}

TEST_P(EditedCallee, KeepsAnArgumentThatWaitsWhileAnInlinedCalleeMayWait) {
  EXPECT_EQ(result_after_edit("int Next(int a) { return 50; }", "int Next(int a) { return a + 1; }",
                              "int Maybe(int a) { if (a) Ask(); return 0; }"
                              "int main() { int a = seven; String s = String.Format(\"%d%d%d%d\","
                              "Maybe(zero), Next(a), Maybe(a), Next(a)); return s.AsInt; }"),
            8050);
}

TEST_P(EditedCallee, KeepsATaskThatWaitsInsideDelegates) {
  if (GetParam() == Dialect::Ags3) GTEST_SKIP() << "it has no delegates";
  EXPECT_EQ(result_after_edit("int Price() { return 10; }", "int Price() { return 99; }", R"(
    delegate int Step(int depth, int weight);
    Step step;
    int Descend(int depth, int weight) {
      int own = weight * seven;
      if (depth == 0) { Ask(); return own; }
      if (depth == 2) return Descend(1, weight + 1) * 100 + own;
      return step(depth - 1, weight + 1) * 100 + own;
    }
    int main() { int first = seven - 6; step = Descend; return step(3, 1) * 10 + first; })"),
            282114071);
}

TEST_P(EditedCallee, DoesNotWorkOneLocalOutFromAnother) {
  EXPECT_EQ(result_after_edit("int Next(int a) { return 50; }", "int Next(int a) { return a + 1; }",
                              "int main() { int a = seven, b = Next(a); Ask();"
                              "return ((b + 1) + 1) + 1; }"),
            53);
}

TEST_P(EditedCallee, DoesNotTakeALocalForAComparisonOrAByte) {
  const std::string main =
      "int main() { int a = seven, b = Test(a); Ask();"
      "return (b != 0) * 1000 + (!b) * 100 + (b & 255); }";
  EXPECT_EQ(result_after_edit("int Test(int a) { return 258; }",
                              "int Test(int a) { return a < 3; }", main),
            1002);
}

TEST_P(EditedCallee, DoesNotRelyOnATestThatTheTaskNeverPassed) {
  EXPECT_EQ(result_after_edit("bool Ready(int a) { return true; }",
                              "bool Ready(int a) { return a != 0; }",
                              "int main() { int a = zero; if (Ready(a)) { Ask(); if (a) return 1;"
                              "return 2; } return 3; }"),
            2);
}

TEST_P(EditedCallee, DoesNotTakeAFloatForOneWithZeroAdded) {
  EXPECT_EQ(
      result_after_edit("float F(float x) { return 0.5; }", "float F(float x) { return x + 0.0; }",
                        "int main() { float x = IntToFloat(seven), y = F(x); Ask();"
                        "return y == 0.5; }"),
      1);
}

TEST_P(EditedCallee, KeepsConstantsLiteralsAndSmallFields) {
  EXPECT_EQ(result_after_edit("", "int added;", R"(
    struct Small { char c; };
    int Say(const string text) { Ask(); String copy = text; return copy.Length; }
    int main() {
      int same = seven, again = same, three = 3;
      Small small;
      small.c = seven + 256;
      int length = Say("hello");
      return same + again + three + small.c + length;
    })"),
            29);
}

// The task moves to a new engine at each wait, and its last loop is too long only without the
// `noloopcheck` around it.
TEST(EditedCalleeInDelegates, KeepsObjectsAndLoopLimitsThroughSaveAfterSave) {
  const Script script = compile(R"(
    import void Ask();
    delegate int Step(int depth);
    managed struct Walker { int weight; Step next; };
    int Spin(int count) { int sum; for (int i = 0; i < count; i++) sum++; return sum; }
    int Walk(this Walker*, int depth) {
      int own = this.weight + depth;
      Ask();
      int below = depth > 0 ? this.next(depth - 1) : 0;
      Ask();
      return below * 10 + own + this.weight + Spin(30) - 30;
    }
    Step chain() {
      Walker* walker = new Walker;
      walker.weight = 2;
      walker.next = walker.Walk;
      return walker.next;
    }
    int noloopcheck unlimited() { Step step = chain(); int got = step(2); return got + Spin(500); }
    int limited() { Step step = chain(); int got = step(2); return got + Spin(500); })");
  const auto carry = [&](EngineKind kind, const char* function) {
    EngineOptions options = on_tier(kind);
    options.loop_limit = 100;
    std::stringstream saved;
    TaskId task{};
    for (bool is_first = true;; is_first = false) {
      Engine engine(options);
      engine.bind("Ask", [](Caller& caller) { caller.suspend(); });
      const ModuleId module = link_all(engine, {script});
      if (!is_first) restore(engine, saved).check();
      const auto progress = is_first ? engine.start(module, function) : engine.resume(task);
      if (!progress) return -1;
      if (progress->is_finished()) return progress->result;
      task = progress->task;
      saved = {};
      save(engine, saved).check();
    }
  };
  for (const EngineKind kind : all_tiers()) {
    EXPECT_EQ(carry(kind, "unlimited"), 956) << name_of(kind);
    EXPECT_EQ(carry(kind, "limited"), -1) << name_of(kind);
  }
}

}  // namespace
}  // namespace ccs::test
