// Breakpoints, steps, pauses and errors.
#include <future>

#include "ccscript/saves.h"
#include "runtime/engine/engine_state.h"
#include "tests/debugger/debugging_test.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kSums = R"(int total;
// A comment.

int Add(int a, int b) {
  return a + b;
}
void main() {
  for (int i = 0; i < 6; i++) {
    // Another.
    total = Add(total, i);
  }
  Add(1, 1); Add(2, 2);
  Display("%d", total);
})";

TEST(Breakpoints, MoveToTheNextLineWithCodeInTheirFunction) {
  DebuggedHost host;
  Editor& editor = host.debug(kSums);
  EXPECT_EQ(editor.set_breakpoints(host.path, {1, 9, 13, 99}), "1? 10 13 99?");
  EXPECT_EQ(editor.set_breakpoints(host.folder.path("other.asc"), {5}), "5?");
  host.play();
  EXPECT_EQ(editor.stop(), "breakpoint main:10");
  EXPECT_EQ(editor.ask("stackTrace", {{"threadId", 1}})["stackFrames"][0]["source"]["path"],
            host.path);
  editor.set_breakpoints(host.path, {13});
  EXPECT_EQ(editor.go("continue"), "breakpoint main:13");
  EXPECT_EQ(host.finish(), "15\n");
}

TEST(Breakpoints, HeedConditionsAndHitCounts) {
  const auto stops_with = [](const char* condition, const char* hits) {
    DebuggedHost host;
    Editor& editor = host.debug(kSums);
    editor.set_breakpoints(host.path,
                           {{{"line", 10}, {"condition", condition}, {"hitCondition", hits}}, 13});
    host.play();
    std::string values;
    for (std::string at = editor.stop(); at != "breakpoint main:13"; at = editor.go("continue"))
      values += editor.evaluate("i");
    return values + editor.output;
  };
  EXPECT_EQ(stops_with("i % 2 == 1 && Add(total, 0) > 0", ""), "35");
  EXPECT_EQ(stops_with("", "3"), "2");
  EXPECT_EQ(stops_with("", ">= 5"), "45");
  EXPECT_EQ(stops_with("", ">5"), "5");
  EXPECT_EQ(stops_with("", "<3"), "01");
  EXPECT_EQ(stops_with("i > 0", "%2"), "24");
  EXPECT_EQ(stops_with("", "often"), "");
  EXPECT_EQ(stops_with("i == 4 && 1 / 0", ""),
            "4the condition 'i == 4 && 1 / 0' has failed: division by zero\n");
  EXPECT_THAT(stops_with("i = 9", ""),
              testing::StartsWith("012345the condition 'i = 9' has failed"));
}

TEST(Breakpoints, LogWithoutStoppingAndOnceForEachTestOfALoop) {
  DebuggedHost host;
  Editor& editor = host.debug(kSums);
  editor.set_breakpoints(host.path, {{{"line", 8}, {"logMessage", "{i}"}, {"condition", "i > 3"}},
                                     {{"line", 13}, {"logMessage", "{total * 2} {\"a\"} {no} {"}}});
  host.play();
  EXPECT_FALSE(editor.stops_again());
  EXPECT_EQ(editor.output, "4\n5\n6\n30 a <there is no variable 'no' here> {\n");
}

TEST(Breakpoints, CanNameAFunction) {
  DebuggedHost host;
  Editor& editor = host.debug(kSums);
  const Json set = editor.ask("setFunctionBreakpoints",
                              {{"breakpoints", {{{"name", "Add"}, {"condition", "b == 3"}}}}});
  EXPECT_EQ(set["breakpoints"][0]["line"], 4);
  host.play();
  EXPECT_EQ(editor.stop(), "function breakpoint Add:4");
  EXPECT_EQ(editor.evaluate("a"), "3");
}

TEST(Breakpoints, FollowModulesThatAreLinkedAndReloaded) {
  DebuggedHost host;
  Editor& editor = host.debug("");
  const std::string room = host.folder.write("room.asc", "");
  EXPECT_EQ(editor.set_breakpoints(room, {2}), "2?");
  host.play([&] {
    const ModuleId id =
        link_all(host.engine(), {host.compile("void f() {\n  Random(1);\n}", room)});
    host.call(id, "f");
    reload(host.engine(), {{id, host.compile("void f() {\n\n  int x = 4;\n  x++;\n}", room)}})
        .check();
    host.call(id, "f");
    host.engine().unlink({id}).check();
    host.call(host.link("void g() {\n  Random(1);\n}"), "g");
  });
  EXPECT_EQ(editor.stop(), "breakpoint f:2");
  EXPECT_EQ(editor.await("breakpoint")["breakpoint"]["verified"], true);
  EXPECT_EQ(editor.evaluate("x"), "refused: there is no variable 'x' here");
  EXPECT_EQ(editor.go("continue"), "breakpoint f:3");
  EXPECT_EQ(editor.await("breakpoint")["breakpoint"]["line"], 3);
  EXPECT_EQ(editor.go("next"), "step f:4");
  EXPECT_EQ(editor.evaluate("x"), "4");
  editor.ask("continue");
  EXPECT_FALSE(editor.stops_again());
}

TEST(Breakpoints, FindHeadersAndSourcesThatHaveMoved) {
  DebuggedHost host;
  const std::string header = host.folder.write("scripts/a.ash", "");
  const ModuleId module =
      link_all(host.engine(), host.compile_files({{"scripts/a.ash", "void f() {\n  Random(1);\n}"},
                                                  {"scripts/a.asc", "void main() {\n  f();\n}"}}));
  Editor& editor = host.debug("");
  EXPECT_EQ(editor.set_breakpoints(header, {2}), "2");
  EXPECT_EQ(editor.set_breakpoints(host.folder.write("others/a.asc", ""), {2}), "2?");
  host.play([&] { host.call(module, "main"); });
  EXPECT_EQ(editor.stop(), "breakpoint f:2");
  EXPECT_EQ(editor.stack(), "f:2 main at scripts/a.asc:2:0");
  host.folder.write("scripts/a.asc", "");
  editor.ask("attach", {{"cwd", host.folder.path()}});
  EXPECT_EQ(editor.stack(), "f:2 main:2");
}

TEST(Steps, GoInOverAndOut) {
  DebuggedHost host;
  Editor& editor = host.stop_at(10, kSums);
  editor.set_breakpoints(host.path, {});
  EXPECT_EQ(editor.go("stepIn"), "step Add:4");
  EXPECT_EQ(editor.go("next"), "step Add:5");
  EXPECT_EQ(editor.stack(), "Add:5 main:10");
  EXPECT_EQ(editor.go("stepOut"), "step main:8");
  EXPECT_EQ(editor.go("next"), "step main:10");
  EXPECT_EQ(editor.go("next"), "step main:8");
  editor.set_breakpoints(host.path, {12});
  EXPECT_EQ(editor.go("stepOut"), "breakpoint main:12");
  EXPECT_EQ(editor.go("stepIn"), "step Add:4");
  EXPECT_EQ(editor.go("stepOut"), "step main:13");
  editor.ask("stepOut");
  EXPECT_FALSE(editor.stops_again());
}

TEST(Steps, PassOverARecursionAndEndInTheHostsNextCall) {
  DebuggedHost host;
  Editor& editor = host.debug("void f(int n) {\n  if (n > 0) f(n - 1);\n  n++;\n}\nvoid g() {}");
  editor.set_breakpoints(host.path, {{{"line", 2}, {"hitCondition", "1"}}});
  host.play([&] {
    host.engine().call<void>(host.module, "f", 3).check();
    host.call(host.module, "g");
  });
  editor.stop();
  EXPECT_EQ(editor.go("next"), "step f:3");
  EXPECT_EQ(editor.evaluate("n"), "3");
  EXPECT_EQ(editor.go("stepOut"), "step g:5");
}

constexpr const char* kWaiting = R"(struct Hero { int hp; import void Rest(int turns); };
void Hero::Rest(int turns) {
  String what = String.Format("nap %d", turns);
  Wait(turns);
  this.hp += turns;
}
int ticks;
void tick() {
  ticks++;
}
void main() {
  Hero hero;
  hero.hp = 7;
  hero.Rest(2);
  hero.Rest(3);
  Display("%d", hero.hp);
})";

TEST(Steps, StayWithTheirScriptWhileItWaits) {
  DebuggedHost host;
  Editor& editor = host.stop_at(14, kWaiting);
  EXPECT_EQ(editor.go("next"), "step main:15");
  EXPECT_EQ(editor.evaluate("ticks"), "2");
  editor.go("stepIn");
  editor.go("stepIn");
  EXPECT_EQ(editor.go("stepIn"), "step Hero::Rest:4");
  EXPECT_EQ(editor.go("stepIn"), "step Hero::Rest:5");
  EXPECT_EQ(editor.evaluate("ticks"), "5");
}

TEST(Steps, FollowATaskThatIsResumedInsideAnotherCall) {
  DebuggedHost host;
  const auto advance = [&] { host.scheduler.advance([](TaskId, const auto&) {}); };
  host.engine().bind("Advance", [&] { advance(); });
  Editor& editor = host.debug(R"(void Nap() { Wait(1); }
void main() {
  Nap();
  Nap();
  Nap();
}
void frame() { Advance(); })");
  editor.set_breakpoints(host.path, {3});
  host.play([&] {
    host.engine().start<void>(host.module, "main").check();
    host.engine().call<void>(host.module, "frame").check();
    while (!host.engine().tasks().empty()) advance();
  });
  editor.stop();
  editor.go("next");
  EXPECT_EQ(editor.stack(), "main:4 frame:7");
  editor.go("next");
  EXPECT_EQ(editor.stack(), "main:5");
}

TEST(Threads, AreTheWaitingScripts) {
  DebuggedHost host;
  Editor& editor = host.stop_at(9, kWaiting);
  const Json threads = editor.ask("threads")["threads"];
  ASSERT_EQ(threads.size(), 2U);
  EXPECT_EQ(threads[1]["name"], "main (waits in Wait)");
  const int waiting = threads[1]["id"];
  EXPECT_EQ(editor.stack(waiting), "Hero::Rest:4 main:14");
  EXPECT_THAT(editor.variables(editor.scope("Locals")),
              ElementsAre("Hero this = {hp: 7}", "int turns = 2", "String what = \"nap 2\""));
  EXPECT_EQ(editor.evaluate("this.hp + what.Length + ticks"), "12");
  EXPECT_THAT(editor.evaluate("this.hp = 1"), HasSubstr("a local of a waiting script"));
  EXPECT_THAT(editor.evaluate("this.Rest(0)"), HasSubstr("a local of a waiting script"));
  EXPECT_EQ(editor.go("next", 99), "refused: there is no thread 99");
  editor.set_breakpoints(host.path, {});
  EXPECT_EQ(editor.go("stepOut", waiting), "step main:15");
  EXPECT_EQ(host.finish(), "12\n");
}

TEST(Pause, StopsALoopThatHasNoBreakpoint) {
  DebuggedHost host;
  std::promise<void> began;
  host.engine().bind("Begin", [&] { began.set_value(); });
  Editor& editor = host.debug("bool done;\nvoid main() { Begin();\n  while (!done) {}\n}");
  host.play();
  began.get_future().wait();
  EXPECT_EQ(editor.ask("threads")["threads"].size(), 1U);
  EXPECT_EQ(editor.ask("stackTrace", {{"threadId", 1}}), "refused: the script is not stopped");
  EXPECT_EQ(editor.go("pause"), "pause main:3");
  editor.ask("continue");
  editor.set_breakpoints(host.path, {3});
  EXPECT_EQ(editor.stop(), "breakpoint main:3");
  editor.evaluate("done = true");
  EXPECT_EQ(host.finish(), "");
}

constexpr const char* kFailing = R"(int Share(int sum, String who) {
  return sum / who.Length;
}
void main() { Share(5, ""); })";

TEST(Errors, StopTheScriptWhereItCanStillBeSeen) {
  DebuggedHost host;
  Editor& editor = host.debug(kFailing);
  host.play();
  EXPECT_EQ(editor.stop(), "exception Share:2");
  EXPECT_EQ(editor.ask("exceptionInfo")["exceptionId"], "division-by-zero");
  EXPECT_EQ(editor.evaluate("sum + who.Append(\"ab\").Length"), "7");
  EXPECT_EQ(editor.evaluate("Share(1, \"a\")"), "refused: script cannot be called after an error");
  EXPECT_EQ(host.finish(), "division-by-zero");
}

constexpr const char* kHot = R"(managed struct Purse { int gold; import int Share(int who); };
int Purse::Share(int who) { int left = this.gold - who;
  return 100 / left; }
void Rare(int round) {
  Display("%d", round); }
void main() { Purse* purse = new Purse; purse.gold = 150000; int sum;
  for (int i = 0; i <= 150000; i++) {
    sum += purse.Share(i);
    if (i == 100000) Rare(i); }
  Display("%d", sum); })";

TEST(HotCode, ShowsItsLocalsAfterAnError) {
  DebuggedHost host(EngineOptions{});
  Editor& editor = host.debug(kHot);
  host.play();
  EXPECT_EQ(editor.stop(), "exception Purse::Share:3");
  EXPECT_TRUE(EngineState::of(host.engine()).machine.bytecode_frames().empty());
  EXPECT_EQ(editor.evaluate("this.gold + who + left"), "300000");
  EXPECT_EQ(editor.stack(1, 1), "Purse::Share:3 main:8");
  EXPECT_EQ(editor.evaluate("i + sum"), "150482");
}

TEST(HotCode, CanBeChangedAndSteppedBackInto) {
  DebuggedHost host(EngineOptions{});
  Editor& editor = host.stop_at(5, kHot);
  EXPECT_EQ(editor.stack(1, 1), "Rare:5 main:9");
  editor.evaluate("sum = 7");
  editor.evaluate("i = 150000");
  EXPECT_THAT(editor.go("stepOut"), testing::StartsWith("step main:"));
  EXPECT_EQ(host.finish(), "100000\n7\n");
}

TEST(Errors, PassIfTheEditorSaysSo) {
  DebuggedHost host;
  Editor& editor = host.debug(kFailing);
  editor.ask("setExceptionBreakpoints", {{"filters", Json::array()}});
  host.play();
  EXPECT_FALSE(editor.stops_again());
  EXPECT_EQ(host.finish(), "division-by-zero");
}

// The call in the expression takes longer than the script may.
TEST(Limits, DoNotCountAStop) {
  DebuggedHost host({.time_limit = std::chrono::milliseconds(300)});
  host.call_time_limit = std::chrono::milliseconds(400);
  Editor& editor = host.stop_at(3, R"(void Hang() { while (true) {} }
void main() {
  Display("on");
  Hang();
})");
  EXPECT_EQ(editor.evaluate("Hang()"), "refused: the call took too long, and was stopped");
  EXPECT_EQ(editor.go("continue"), "exception Hang:1");
  EXPECT_EQ(host.finish(), "on\ntime-limit");
}

TEST(Limits, DoNotCountTheLoopsOfAnExpression) {
  DebuggedHost host({.loop_limit = 10});
  Editor& editor = host.debug(R"(int Loop(int n) { for (int i = 0; i < n; i++) {} return n; }
void main() {
  for (int i = 0; i < 8; i++)
    Display("");
})");
  editor.set_breakpoints(host.path, {{{"line", 4}, {"condition", "Loop(8) == i + 1"}}});
  host.play();
  editor.stop();
  EXPECT_THAT(editor.evaluate("Loop(20)"), HasSubstr("refused: "));
  EXPECT_EQ(host.finish(), std::string(8, '\n'));
}

}  // namespace
}  // namespace ccs::test
