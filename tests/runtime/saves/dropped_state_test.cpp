// What a reload drops is kept aside, and comes back with its name.
#include <fmt/core.h>

#include "ccscript/scheduler.h"
#include "tests/runtime/saves/game.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class DroppedState : public testing::TestWithParam<Dialect> {
 protected:
  void start(const std::string& text) {
    game.link({{"game.asc", text}});
    ASSERT_EQ(game.run("game_start"), "");
  }

  std::string edit(const std::string& text, RestoreOptions options = {}) {
    const std::string said = game.reload({{"game.asc", text}}, std::move(options));
    game.engine.heap_usage();  // This collects.
    return said;
  }

  Game game{{GetParam()}, {.collects_at_every_allocation = true}};
};

INSTANTIATE_TEST_SUITE_P(Dialects, DroppedState, testing::Values(Dialect::Ags3, Dialect::Ags4));

constexpr std::string_view kWholeFile = R"(
    enum Mood { eCalm, eAngry };
    delegate int Source();
    int gold;
    Source source;
    managed struct Box { int n; Mood mood; };
    Box* box;
    String name;
    Box* boxes[];
    Dictionary* words;
    Lamp* lamp;
    int Seven() { return 7; }
    void Pause(Box* own, String text) { int n = 3; Ask(); Display("%d %d %s", n, own == box, text); }
    void show() {
      Display("%d %d %d %d %s %d %s %s", gold, source(), box.n, box.mood, name, boxes[1] == box,
              words.Get("a"), lamp.Name);
    }
    void game_start() {
      gold = 500; source = Seven; box = new Box; box.n = 4; box.mood = eAngry; name = "Roger";
      boxes = new Box[2]; boxes[1] = box; words = Dictionary.Create(); words.Set("a", "b");
      lamp = Light("torch");
      Pause(box, "text");
    }
)";

std::vector<std::string> beginnings_that_compile(const Game& game) {
  std::vector<std::string> all;
  for (std::size_t end = 0; end != std::string_view::npos; end = kWholeFile.find('\n', end + 1)) {
    try {
      game.compile({{"game.asc", std::string(kWholeFile.substr(0, end))}});
      all.emplace_back(kWholeFile.substr(0, end));
    } catch (const std::exception&) {
      continue;
    }
  }
  return all;
}

TEST_P(DroppedState, AFileMayBeCutAnywhereAndThenAnywhereElse) {
  const std::vector<std::string> beginnings = beginnings_that_compile(game);
  ASSERT_GE(beginnings.size(), 14U);
  start(std::string(kWholeFile));
  for (const std::string& first : beginnings) {
    for (const std::string& second : beginnings) {
      edit(first);
      edit(second);
      ASSERT_EQ(edit(std::string(kWholeFile)), "");
      ASSERT_EQ(game.run("show"), "500 7 4 2 Roger 1 b torch\n") << first << "\nand then" << second;
      ASSERT_EQ(game.engine.tasks().size(), 1U) << first << "\nand then" << second;
      ASSERT_THAT(state_kept_aside(game.engine), IsEmpty());
    }
  }
  EXPECT_EQ(game.finish(), "3 1 text\n");
  EXPECT_EQ(game.lamps, 1);
}

TEST_P(DroppedState, AFieldReturnsToEachObjectThatHadIt) {
  const auto script = [](const char* field, const char* rest) {
    return fmt::format(R"(managed struct Box {{ {0} int b; }};  struct Row {{ int b; {0} }};
                          Box* boxes[]; Row rows[2]; {1})",
                       field, rest);
  };
  start(script("int a;", R"(void game_start() {
      boxes = new Box[2]; boxes[0] = new Box; boxes[1] = new Box;
      boxes[0].a = 1; boxes[1].a = 2; rows[1].a = 3; })"));
  edit(script("", "void change() { boxes[0].b = 9; boxes[1] = new Box; }"));
  EXPECT_THAT(state_kept_aside(game.engine), ElementsAre("the field 'Box.a'", "the field 'Row.a'"));
  game.run("change");
  EXPECT_EQ(edit(script("short c; int a;", R"(void show() {
      Display("%d %d %d %d", boxes[0].a, boxes[0].b, boxes[1].a, rows[1].a); })")),
            "");
  EXPECT_EQ(game.run("show"), "1 9 0 3\n");
}

TEST_P(DroppedState, AReturningPointerLeadsToTheObjectAsItIsNow) {
  const std::string show = "void show() { Display(\"%d %d\", twin == box, twin.n); }";
  start(
      "managed struct Box { int n; }; Box* box; Box* twin; void game_start() { box = new Box; twin "
      "= box; }");
  edit("managed struct Box { int n; }; Box* box;");
  edit("managed struct Box { int m; int n; }; Box* box; void change() { box.n = 5; }");
  game.run("change");
  edit("managed struct Box { int n; int m; }; Box* box; Box* twin;" + show);
  EXPECT_EQ(game.run("show"), "1 5\n");
}

TEST_P(DroppedState, ALostValueReturnsUnlessAScriptHasSetANewerOne) {
  const std::string rest = R"(Item a; Item b;
      void change() { b = eKey; }  void show() { Display("%d %d", a, b); })";
  start("enum Item { eKey, eSword };" + rest + "void game_start() { a = eSword; b = eSword; }");
  edit("enum Item { eKey };" + rest);
  game.run("change");
  edit("enum Item { eKey, eMap, eSword };" + rest);
  EXPECT_EQ(game.run("show"), "3 1\n");
}

TEST_P(DroppedState, ALostValueReturnsOverAnyPlaceholder) {
  const std::string rest = R"(Item a; void show() { Display("%d %d", a == eSword, b == eSword); })";
  start("enum Item { eKey = 0, eSword, eRope }; Item b = eRope;" + rest +
        "void game_start() { a = eSword; b = eSword; }");
  edit("enum Item { eKey = 0, eRope }; Item b = eRope; Item a;");
  edit("enum Item { eMap = 0, eKey, eSword, eRope }; Item b = eRope;" + rest);
  EXPECT_EQ(game.run("show"), "1 1\n");
}

TEST_P(DroppedState, WhatReturnsToAChangedPlaceReportsItsLossesOnce) {
  start(R"(enum Item { eKey }; int s; int a[4]; int counts[9]; int gone;
           void game_start() { s = 300; counts[eKey] = 1; Ask(); })");
  edit("");
  const std::string changed =
      "enum Item { eMap, eKey }; char s; int a[2]; int counts[9]; void game_start() {}";
  EXPECT_THAT(edit(changed),
              AllOf(HasSubstr("'char' cannot hold its value"), HasSubstr("has shrunk"),
                    HasSubstr("'eKey' was 1 and is now 2"), HasSubstr("'game_start' has changed"),
                    Not(HasSubstr("'gone'"))));
  EXPECT_EQ(edit(changed), "");
}

TEST_P(DroppedState, ALateRenameFindsItButNeverOverwritesWhatWasRenamed) {
  start("int gold; int a; int b; void game_start() { gold = 5; a = 1; b = 2; }");
  edit("int coins; int a;");
  EXPECT_EQ(edit("int coins; int b; void show() { Display(\"%d %d\", coins, b); }",
                 {.renames = {{"gold", "coins"}, {"a", "b"}}}),
            "");
  EXPECT_EQ(game.run("show"), "5 1\n");
}

TEST_P(DroppedState, ATaskKeepsItsIdAndItsFramesButNotIfItsFunctionChanges) {
  Scheduler scheduler(game.engine);
  const auto pass = [&](std::uint32_t frames) {
    scheduler.advance([](TaskId, const auto& progress) { progress.check(); }, frames);
    return std::exchange(game.output, "");
  };
  const std::string text = "void game_start() { Wait(5); Display(\"done\"); }";
  start(text);
  const TaskId task = game.engine.tasks().at(0).id;
  pass(2);
  edit("");
  EXPECT_THAT(game.report.dropped_tasks, ElementsAre(task));
  EXPECT_EQ(pass(100), "");
  edit(text);
  EXPECT_THAT(game.report.returned_tasks, ElementsAre(task));
  EXPECT_EQ(pass(2), "");
  EXPECT_EQ(pass(1), "done\n");

  game.run("game_start");
  edit("");
  edit("void game_start() { Wait(6); }");
  edit(text);
  EXPECT_THAT(game.engine.tasks(), IsEmpty());
}

TEST_P(DroppedState, ItKeepsAliveOnlyWhatNothingElseHeldAndARestoreForgetsIt) {
  const std::string kept = "Lamp* lamps[]; void put_out() { lamps = null; }";
  start(kept + R"(Lamp* alias[]; Lamp* own;
      void game_start() { lamps = new Lamp[1]; lamps[0] = Light("a"); alias = lamps; own = Light("b"); })");
  edit(kept);
  game.run("put_out");
  game.engine.heap_usage();
  EXPECT_EQ(game.lamps, 1);
  EXPECT_EQ(game.restore(game.save()), "");
  EXPECT_EQ(game.lamps, 0);
  EXPECT_THAT(state_kept_aside(game.engine), IsEmpty());
}

TEST_P(DroppedState, ADeclinedReloadKeepsNothingAside) {
  start("int gold;");
  EXPECT_EQ(edit("", {.accept = [](auto&) { return false; }}), "restore-declined");
  EXPECT_THAT(state_kept_aside(game.engine), IsEmpty());
}

}  // namespace
}  // namespace ccs::test
