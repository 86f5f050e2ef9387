// AGS's order of calls, as a host uses it. tests/tools/ has more, through `ccs run`.
#include <gtest/gtest.h>

#include <sstream>

#include "ccscript/ags_game_loop.h"
#include "ccscript/saves.h"
#include "tests/harness/test_host.h"

namespace ccs::test {
namespace {

constexpr const char* kGame = R"(
  void game_start() { Display("start"); Wait(2); Display("started"); }
  void repeatedly_execute() { Display("repeated"); }
  void repeatedly_execute_always() { Display("always"); }
  int main() { Display("main"); return 7; })";

struct LoopHost : TestHost {
  explicit LoopHost(const char* text = kGame) {
    loop.link({compile(text, "my \"game\".asc")}).check();
  }

  std::string frames(std::uint32_t count) { return take_output(loop.run(count)); }

  AgsGameLoop loop{engine()};
};

TEST(GameLoop, ACallThatWaitsHoldsUpTheQueueButNotTheFrames) {
  LoopHost host;
  ASSERT_TRUE(host.loop.queue_start());
  EXPECT_EQ(host.frames(1), "start\nalways\n");
  EXPECT_EQ(host.loop.result_of_main(), std::nullopt);
  EXPECT_EQ(host.frames(1), "always\nstarted\nmain\n");
  EXPECT_EQ(host.frames(1), "always\nrepeated\n");
  EXPECT_EQ(host.loop.result_of_main(), 7);
}

TEST(GameLoop, ALinkThatFailsLeavesNothingBehind) {
  TestHost host;
  AgsGameLoop loop(host.engine());
  EXPECT_FALSE(loop.link({host.compile("import void Lost(); void main() { Lost(); }", "bad.asc")}));
  loop.link({host.compile("void main() {}", "good.asc")}).check();
  EXPECT_EQ(loop.module_names(), std::vector<std::string>{"good.asc"});
}

TEST(GameLoop, GivesAScriptErrorAsItsResult) {
  LoopHost host("void repeatedly_execute_always() { Wait(1); }");
  EXPECT_FALSE(host.loop.queue_start());
  EXPECT_EQ(host.frames(1), "cannot-suspend");
}

TEST(GameLoop, GoesOnAfterAnErrorInAQueuedCall) {
  LoopHost host(R"(int zero;
    void game_start() { Wait(1); Display("%d", 1 / zero); }
    void main() { Display("%d", 2 / zero); }
    void repeatedly_execute() { Display("repeated"); })");
  host.loop.queue_start();
  EXPECT_EQ(host.frames(1), "division-by-zero");
  EXPECT_EQ(host.frames(1), "division-by-zero");
  EXPECT_EQ(host.frames(1), "repeated\n");
}

TEST(GameLoop, FinishesTheFrameThatAnErrorHasCutShort) {
  LoopHost host(R"(int calls;
    void repeatedly_execute_always() { Display("%d", 1 / calls++); }
    void late_repeatedly_execute_always() { Display("late"); }
    void repeatedly_execute() { Display("repeated"); })");
  EXPECT_EQ(host.frames(1), "division-by-zero");
  EXPECT_EQ(host.frames(1), "late\nrepeated\n");
  EXPECT_EQ(host.frames(1), "1\nlate\nrepeated\n");
}

TEST(GameLoop, GoesOnAfterTheHostCancelsTheBlockedCall) {
  LoopHost host;
  host.loop.queue_start();
  host.frames(1);
  host.engine().cancel(host.engine().tasks().at(0).id).check();
  EXPECT_EQ(host.frames(1), "main\nalways\nrepeated\n");
}

TEST(GameLoop, AHostsOwnBlockingFunctionWaitsForFrames) {
  TestHost host;
  AgsGameLoop loop(host.engine());
  host.engine().bind("Say",
                     [&](Caller& caller) { loop.scheduler().resume_after(caller.suspend(), 2); });
  loop.link({host.compile(R"(void main() { Say(); Display("said"); })", "say.asc")}).check();
  loop.queue_start();
  EXPECT_EQ(host.take_output(loop.run(1)), "");
  EXPECT_EQ(host.take_output(loop.run(1)), "said\n");
}

TEST(GameLoop, ARestoreReplacesTheRunningQueue) {
  LoopHost host;
  host.loop.queue_start();
  host.frames(1);
  std::stringstream bytes;
  save(host.engine(), bytes, {host.loop.serialise()}).check();
  host.loop.unserialise(restore(host.engine(), bytes)->host.bytes);
  EXPECT_EQ(host.frames(2), "always\nstarted\nmain\nalways\nrepeated\n");
}

TEST(GameLoop, ATimeLimitEndsWithItsRun) {
  LoopHost host(R"(void spin() { while (true) {} }
    void repeatedly_execute() { for (int i = 0; i < 3000000; i++) Maths.Sin(1.0); Display("done"); })");
  EXPECT_EQ(host.take_output(host.loop.run_function("spin", std::chrono::milliseconds(1))),
            "time-limit");
  EXPECT_EQ(host.frames(1), "done\n");
}

TEST(GameLoop, ItsQueueComesBackFromASave) {
  LoopHost first;
  first.loop.queue_start();
  first.frames(1);
  std::stringstream bytes;
  save(first.engine(), bytes, {first.loop.serialise()}).check();

  LoopHost second;
  const RestoreReport report = *restore(second.engine(), bytes);
  ASSERT_TRUE(AgsGameLoop::has_written(report.host.bytes));
  second.loop.unserialise(report.host.bytes);
  EXPECT_EQ(second.frames(2), "always\nstarted\nmain\nalways\nrepeated\n");

  EXPECT_FALSE(AgsGameLoop::has_written(report.host.bytes.substr(0, report.host.bytes.size() - 1)));
  EXPECT_FALSE(AgsGameLoop::has_written("level 3"));
}

}  // namespace
}  // namespace ccs::test
