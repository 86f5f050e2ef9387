// Functions start on the reference tier, and leave it once they have run long enough.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <sstream>

#include "ccscript/saves.h"
#include "runtime/engine/engine_state.h"
#include "tests/harness/running.h"
#include "tests/harness/tiers.h"

namespace ccs::test {
namespace {

class WarmingUp : public testing::TestWithParam<Dialect> {
 protected:
  WarmingUp() {
    engine.bind("Cold", [this] {
      return static_cast<int>(EngineState::of(engine).machine.bytecode_frames().size());
    });
    engine.bind("Pause", [](Caller& caller) { caller.suspend(); });
  }
  void link(const std::string& text) {
    module =
        link_all(engine, {compile("import int Cold(); import void Pause();" + text, GetParam())});
  }

  Engine engine;
  ModuleId module{};
};

INSTANTIATE_TEST_SUITE_P(Dialects, WarmingUp, testing::Values(Dialect::Ags3, Dialect::Ags4));

TEST_P(WarmingUp, AFunctionIsTranslatedOnlyAfterManyCalls) {
  link("int f() { return Cold(); }");
  int calls = 0;
  while (*engine.call(module, "f") != 0) ASSERT_LT(++calls, 1000);
  EXPECT_GT(calls, 12);
}

TEST_P(WarmingUp, PrecompileTranslatesAtOnce) {
  link("int f() { return Cold(); }");
  engine.precompile(module);
  EXPECT_EQ(*engine.call(module, "f"), 0);
}

TEST_P(WarmingUp, EveryKindOfLoopMovesOverInItsFirstCall) {
  for (const std::string loop : {
           "for (i = 0; i < 900; i++) { if (i % 2) continue; sum += 2; }",
           "while (i < 900) { i++; sum++; }",
           "do { sum++; i++; } while (i < 900);",
           "while (true) { for (int k = 0; k < 3; k++) sum++; if (sum == 900) break; }",
           "for (int a = 0; a < 3; a++) for (int b = 0; b < 300; b++) sum++;",
       }) {
    link(
        "int f(int given) { int i, sum; short small = 7; int list[3]; list[given] = 5;"
        "String text = \"abc\"; int before = Cold();" +
        loop + "return (sum + small + list[given] + text.Length) * 100 + before * 10 + Cold(); }");
    EXPECT_EQ(*engine.call(module, "f", 2), 91510) << loop;
    engine.unlink({module}).check();
  }
}

TEST_P(WarmingUp, ALocalThatHasMovedOverStopsHoldingItsObject) {
  engine.bind("Objects", [this] { return static_cast<int>(engine.count_live_objects()); });
  link(R"(import int Objects();
    int f() { int held[] = new int[9]; int sum; for (int i = 0; i < 2000; i++) sum += held[i % 9];
      held = null; return Objects() + sum + Cold(); })");
  EXPECT_EQ(*engine.call(module, "f"), 0);
}

TEST_P(WarmingUp, FunctionsThatStartTogetherAreTranslatedOverManyFrames) {
  constexpr int kCount = 100;
  std::string text;
  for (int i = 0; i < kCount; ++i) text += fmt::format("int f{}() {{ return Cold(); }}", i);
  link(text);
  int cold = kCount;
  for (int frame = 0; cold != 0; ++frame) {
    ASSERT_LT(frame, 2000);
    const int before = std::exchange(cold, 0);
    for (int i = 0; i < kCount; ++i) cold += *engine.call(module, fmt::format("f{}", i));
    ASSERT_LE(before - cold, 5) << frame;
  }
}

TEST_P(WarmingUp, ARestoredTaskComesBackToTranslatedCode) {
  link(
      "int cold; void f() { while (true) { cold = Cold(); Pause(); } } int last() { return cold; "
      "}");
  const TaskId task = engine.start(module, "f")->task;
  std::stringstream stream;
  save(engine, stream).check();
  restore(engine, stream).check();
  engine.resume(task).check();
  EXPECT_EQ(*engine.call(module, "last"), 1);
  for (int frame = 0; frame < 500; ++frame) engine.resume(task).check();
  EXPECT_EQ(*engine.call(module, "last"), 0);
}

// All tasks run at the start of the stack, where a translated one leaves its locals unwritten.
TEST_P(WarmingUp, ATranslatedTaskDoesNotHoldWhatAColdOneHasLeftOnTheStack) {
  for (const EngineKind kind : all_tiers()) {
    Engine own({.kind = kind, .jit_threshold = 50});
    own.bind("Pause", [](Caller& caller) { caller.suspend(); });
    const ModuleId game = link_all(own, {compile(R"(import void Pause();
      void Hold(int given[]) { int held[] = new int[9]; Pause(); }
      void Cold() { int held[] = new int[9]; Hold(held); }
      void Warm(int rounds, int unread) { int a, b, c; while (a < rounds) a++; Pause(); })",
                                                 GetParam())});
    for (const int rounds : {1, 500}) {
      for (int i = 0; i < 500; ++i) own.resume(own.start(game, "Warm", rounds, 0)->task).check();
      const TaskId cold = own.start(game, "Cold")->task;
      const TaskId warm = own.start(game, "Warm", rounds, 0)->task;
      EXPECT_EQ(own.count_live_objects(), 2U) << name_of(kind);
      own.resume(cold).check();
      EXPECT_EQ(own.count_live_objects(), 0U) << name_of(kind);
      own.resume(warm).check();
    }
  }
}

}  // namespace
}  // namespace ccs::test
