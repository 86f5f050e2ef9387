// Scripts that are built again while the game runs.
#include <chrono>
#include <thread>

#include "ags/bundle/bundle.h"
#include "tests/ags/plugin/plugin_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

const std::string kReloaded = "log: the scripts are reloaded";

GameSources watched(GameSources sources) {
  sources.vm.reloads = true;
  return sources;
}

// The plugin looks at its file at most ten times a second.
void let_plugin_look() { std::this_thread::sleep_for(std::chrono::milliseconds(110)); }

GameSources counter(const std::string& label) {
  return watched({.global = "int count;" +
                            on_key("count++; Wait(key); Display(\"" + label + " %d\", count);")});
}

TEST_P(Plugin, AReloadCanBeTheFirstToUseSystem) {
  if (is_ags4()) GTEST_SKIP() << "it has no such variable";
  start(watched({.global = on_key("")}));
  build(watched({.global = on_key(R"(system.gamma = 9; Display("%d", system.gamma);)")}));
  let_plugin_look();
  EXPECT_EQ(frames(1), kReloaded);
  EXPECT_EQ(press(), "9");
}

TEST_P(Plugin, AReloadKeepsTheStateAndTheObjects) {
  start(watched({.global = "int count; Overlay* sign;" +
                           on_key(R"(count = 4; sign = Overlay.Create("sign");)"),
                 .rooms = {{1, "int own;" + on_key("own = 6;")}}}));
  press();
  build(watched({.global = R"(int added = 5; Overlay* sign; int count;
                              void repeatedly_execute() { Display("%d %d %s", count, Negate(added), sign.Text); })" +
                           on_key("sign = null;"),
                 .rooms = {{1, "int own;" + on_key(R"(Display("%d", own);)")}}}));
  let_plugin_look();
  EXPECT_EQ(frames(1), kReloaded + "; 4 -5 sign");
  EXPECT_EQ(press(), "free sign; 6");
}

TEST_P(Plugin, OnlyAGameThatIsWatchedReloads) {
  GameSources shipped = counter("old");
  shipped.vm.reloads = false;
  start(shipped);
  build(counter("new"));
  let_plugin_look();
  EXPECT_EQ(frames(1), "");
  EXPECT_EQ(press(), "old 1");
}

TEST_P(Plugin, AReloadWaitsForABlockedScript) {
  start(counter("old"));
  build(counter("new"));
  let_plugin_look();
  EXPECT_EQ(
      press(3),
      "log: the reload waits for a blocked script\n  in on_key_press at GlobalScript.asc:2; old 1");
  EXPECT_EQ(frames(1), kReloaded);
  EXPECT_EQ(press(), "new 2");
}

TEST_P(Plugin, AFailedReloadLeavesTheOldCodeRunning) {
  start(counter("old"));
  build(watched({.modules = {{"New", on_key("Newer();")}}}));
  let_plugin_look();
  EXPECT_THAT(frames(1),
              AllOf(HasSubstr("'Newer^0'"), EndsWith("the game goes on with the old scripts")));
  let_plugin_look();
  EXPECT_EQ(frames(1), "");
  disk_.files["$DATA$/" + std::string(bundle::kBundleFile)] = "half written";
  let_plugin_look();
  EXPECT_THAT(frames(1), AllOf(HasSubstr("damaged-bundle"), EndsWith("with the old scripts")));
  EXPECT_EQ(press(), "old 1");

  build(counter("new"));
  let_plugin_look();
  EXPECT_EQ(frames(1), kReloaded);
  EXPECT_EQ(press(), "new 2");
}

TEST_P(Plugin, AReloadAddsAndRemovesModules) {
  const GameSources first = watched(
      {.modules = {{"Base", "int Twice(int n) { return 2 * n; }", "import int Twice(int n);"}},
       .global = on_key(R"(Display("%d", Twice(4));)")});
  start(first);
  EXPECT_EQ(press(), "8");

  // The new module takes over a function, and needs one that Base has only now.
  build(watched({.modules = {{"Base", "int One() { return 1; }", "import int One();"},
                             {"New", R"(String name;
                                void game_start() { game.score = 3; name = "new"; }
                                void repeatedly_execute_always() { Display("%s %d", name, game.score); }
                                int Twice(int n) { return 2 * n + One(); })",
                              "import int Twice(int n);"}},
                 .global = first.global}));
  let_plugin_look();
  EXPECT_EQ(frames(2), kReloaded + "; new 3; new 3");
  EXPECT_EQ(press(), "9");

  build(first);
  let_plugin_look();
  EXPECT_THAT(frames(1), AllOf(HasSubstr("'name' no longer exists"), EndsWith(kReloaded)));
  EXPECT_EQ(press(), "8");
}

}  // namespace
}  // namespace ccs::test
