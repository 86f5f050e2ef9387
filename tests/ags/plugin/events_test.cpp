// Which functions run when: modules, handlers, dialogs, rooms, waiting and the loop limit.
#include <fmt/core.h>

#include "tests/ags/plugin/plugin_test.h"

namespace ccs::test {
namespace {

std::string announcing(const char* function, const char* text) {
  return fmt::format("void {}() {{ Display(\"{}\"); }}\n", function, text);
}

TEST_P(Plugin, ModulesRunInTheirOrder) {
  EXPECT_EQ(start({.modules = {{"A", announcing("repeatedly_execute", "A")},
                               {"B", announcing("game_start", "start B") +
                                         announcing("repeatedly_execute_always", "always B")},
                               {"C", announcing("game_start", "start C") +
                                         announcing("repeatedly_execute", "C")}},
                   .global = announcing("game_start", "start") +
                             announcing("repeatedly_execute", "global"),
                   .rooms = {{1, announcing("repeatedly_execute_always", "always room")}}}),
            "start B; start C; start");
  EXPECT_EQ(frames(1), "always B; always room; A; C; global");
}

TEST_P(Plugin, HandlersInModulesGetTheirArguments) {
  start(
      {.modules =
           {{"Cast",
             R"(void cEgo_Look(Character* who, int mode) { Display("%d %d", who == cBob, mode); })"},
            {"Menus", R"(int btnOk_Click(GUIControl* it) { return it.AsButton == btnOk; })"}},
       .rooms = {{1, R"(void named(String name) { Display("%s", name.Append("!")); })"}}});
  const ModuleId global = ags_->stubs->modules().back();
  ags_->run(global, "cEgo_Look", {&ags_->world.characters[1], -3});
  EXPECT_EQ(ags_->run(global, "btnOk_Click", {&ags_->world.button, 1}), 1);
  ags_->run(*ags_->stubs->room(), "named", {ags_->pool.make("String", "step")});
  EXPECT_EQ(ags_->take_transcript(), "1 -3; step!");
  EXPECT_EQ(ags_->pool.counts(), "");
}

TEST_P(Plugin, ADialogGivesItsNegativeResult) {
  start({.dialog = "@S\n  Display(\"hello\");\nreturn\n@1\nstop\n"});
  EXPECT_EQ(ags_->run(ags_->stubs->dialogs(), "_run_dialog0", {0}), -1);
  EXPECT_EQ(ags_->run(ags_->stubs->dialogs(), "_run_dialog0", {1}), -2);
  EXPECT_EQ(ags_->take_transcript(), "hello");
}

TEST_P(Plugin, RoomsKeepAndResetTheirStateAsInAgs) {
  const std::string room =
      R"(int visits = 10; void room_Load() { visits++; Display("%d %d", visits, oKey.ID); })";
  EXPECT_EQ(start({.rooms = {{1, room}, {2, room}, {300, room}}}), "11 0");
  EXPECT_EQ(enter_room(2), "11 1");
  EXPECT_EQ(enter_room(1), "12 0");
  ags_->reset_room(2);
  EXPECT_EQ(enter_room(2), "11 1");
  EXPECT_EQ(enter_room(300), "11 1");
  EXPECT_EQ(enter_room(300), "11 1");
  EXPECT_EQ(enter_room(1), "13 0");
}

TEST_P(Plugin, ARoomCanBeResetWhileAScriptWaits) {
  start({.global = on_key("Wait(1);"), .rooms = {{300, R"(managed struct Own { int n; }; Own* own;
                    void repeatedly_execute_always() { Display("%d", own == null); own = new Own; })"}}});
  for (int visit = 0; visit < 2; ++visit) {
    enter_room(300);
    EXPECT_EQ(press(), "1");
    EXPECT_EQ(press(), "0");
  }
}

TEST_P(Plugin, FramesRunWhileAScriptWaits) {
  EXPECT_EQ(
      play(
          R"(String own = String.Format("%d", 7); Wait(3); Display("%s %d %s", own, game.score, made);)",
          R"(String made;
                    void repeatedly_execute_always() { game.score++; made = String.Format("at %d", game.score); }
                    void repeatedly_execute() { Display("not while blocked"); })"),
      "7 3 at 3");
}

TEST_P(Plugin, TheLoopLimitIsThatOfAgs) {
  start({.global = "void noloopcheck spin() { int i; while (i < 200000) i++; }\n" +
                   on_key(R"(int i; while (i < key) i++; spin(); Display("%d", i);)")});
  EXPECT_EQ(press(150'000), "150000");
  EXPECT_EQ(press(150'000), "150000");
  expect_end([&] { press(150'001); }, testing::HasSubstr("GlobalScript.asc:3: error[loop-limit]"));
}

TEST_P(Plugin, AFrameRestartsTheCountOfEveryLoop) {
  start(
      {.modules = {{"Pause",
                    "void Pause(int frames) { int i; while (i < 2) { Wait(frames); i++; } }",
                    "import void Pause(int frames);"}},
       .global = on_key(
           R"(int i; while (i < 200000) { i++; if (i == 100000) Pause(key); } Display("done");)")});
  EXPECT_EQ(press(1), "done");
  expect_end([&] { press(0); }, testing::HasSubstr("error[loop-limit]"));
}

TEST_P(Plugin, AHungLoopIsFoundThoughItAsksTheStubOrFollowsAWait) {
  start(
      {.modules = {{"Count", "void Count() { int i; while (i < 2) i++; }", "import void Count();"}},
       .global = on_key(R"(
    int i;
    while (key == 0 && i < 160000) { i++; if (i % 1000 == 0) game.score++; }
    Wait(1);
    while (key == 1 && i < 310000) { i++; Count(); })")});
  expect_end([&] { press(0); }, testing::HasSubstr("GlobalScript.asc:4: error[loop-limit]"));
  expect_end([&] { press(1); }, testing::HasSubstr("GlobalScript.asc:6: error[loop-limit]"));
}

}  // namespace
}  // namespace ccs::test
