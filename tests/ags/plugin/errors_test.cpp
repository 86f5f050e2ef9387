// What stops a build, a game at its start, or a running game, and what is said then.
#include <fmt/core.h>

#include "tests/ags/plugin/plugin_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

// No script has run if the transcript starts so.
auto refusal(const std::string& text) { return AllOf(StartsWith("quit: !"), HasSubstr(text)); }

const char* const kGreeting = R"(void game_start() { Display("started"); })";

TEST_P(Plugin, AnOlderOrAnotherEngineIsRefused) {
  build({.global = kGreeting});
  options_.interface_version = 29;
  expect_end([&] { launch(); }, refusal("needs AGS's engine of 3.6.2 or later"));
  options_ = {.is_ags4 = !is_ags4()};
  expect_end([&] { launch(); },
             refusal(is_ags4() ? "built for AGS 4, but this engine is 3.6.3.13"
                               : "built for AGS 3, but this engine is 4.0.0.33"));
}

TEST_P(Plugin, AMissingFileIsNamed) {
  build({.global = kGreeting});
  for (const std::string name : {"ccscript/scripts.dat", "room1.o", "ccscript/64.o"}) {
    const auto without_it = [&] {
      disk_.files.erase("$DATA$/" + name);
      launch();
    };
    expect_end(without_it,
               refusal(name + ": error[damaged-bundle]: this file of the game is missing"));
  }
}

TEST_P(Plugin, AStaleOrDamagedFileIsNamed) {
  build({.rooms = {{1, "void room_Load() {}"}}});
  const std::string stale = disk_.files.at("$DATA$/room1.o");
  build({.global = kGreeting});
  const auto with = [&](const std::string& path, const std::string& bytes) {
    return [=, this] {
      disk_.files[path] = bytes;
      launch();
    };
  };
  expect_end(with("$DATA$/room1.o", stale), refusal("room1.o: error[damaged-bundle]"));
  const std::string bundle = "$DATA$/ccscript/scripts.dat";
  expect_end(with(bundle, disk_.files.at(bundle).substr(0, 500)),
             refusal("scripts.dat: error[damaged-bundle]: the file is damaged"));
  expect_end(with("$INSTALLDIR$/game.ags", "other"), refusal("the game has been packed again"));
}

TEST_P(Plugin, AFunctionThatTheEngineLacksStopsTheStartEvenInARoom) {
  build({.global = kGreeting, .rooms = {{9, "void room_Load() { Newer(); }"}}});
  expect_end([&] { launch(); }, refusal("the scripts use 'Newer^0', but neither AGS's engine"));
}

TEST_P(Plugin, TheBuildRefusesWhatCannotBeServed) {
  EXPECT_THAT(try_build({.global = "managed struct Own { int x; };\nimport void Take(Own* own);\n" +
                                   on_key("Take(new Own);"),
                         .uses_box = true}),
              HasSubstr("GlobalScript.asc:4: error[not-in-vm]: 'Take' takes or gives a 'Own'"));
  EXPECT_THAT(
      try_build({.global = "import int unknown;" + on_key("unknown = 1;"), .uses_box = true}),
      HasSubstr("error[not-in-vm]: no script defines the variable 'unknown'"));
  EXPECT_EQ(disk_.files.count("$DATA$/ccscript/scripts.dat"), 0U);
}

TEST_P(Plugin, AtMost64ModulesCanHaveOneFunction) {
  GameSources sources;
  for (int i = 1; i <= 64; ++i)
    sources.modules.push_back({fmt::format("M{}", i), on_key(fmt::format("game.score += {};", i))});
  sources.modules.push_back({"Other", kGreeting});
  EXPECT_EQ(start(sources), "started");
  press();
  EXPECT_EQ(ags_->stubs->score().get(), 64 * 65 / 2);
  sources.modules.back().script = on_key("");
  EXPECT_THAT(
      try_build(sources),
      HasSubstr(
          "Other.asc: error[not-in-vm]: at most 64 modules can have the function 'on_key_press'"));
}

GameSources game_that_ends() {
  return {.modules = {{"Deep", R"(void Deep(int how) {
             Overlay* none;
             if (how == 0) Display("%s", none.Text);
             if (how == 1) AbortGame("%d%% wrong", 100);
             if (how == 2) Fail();
             if (how == 3) QuitGame(0);
             Display("it has returned");
           })",
                       "import void Deep(int how);"}},
          .rooms = {{1, on_key("Deep(key);")}}};
}

TEST_P(Plugin, AnErrorShowsTheWholeCallStack) {
  start(game_that_ends());
  expect_end([&] { press(0); }, AllOf(StartsWith("quit: !Deep.asc:3: error[null-pointer]"),
                                      HasSubstr("in Deep at Deep.asc:3"),
                                      HasSubstr("in on_key_press at "), HasSubstr("room1.asc:2")));
  expect_end([&] { press(1); }, AllOf(StartsWith("quit: !?Deep.asc:4: error[aborted]: 100% wrong"),
                                      HasSubstr("room1.asc:2")));
}

TEST_P(Plugin, AnErrorInAFrameShowsTheBlockedScriptToo) {
  start({.global = "int zero; void repeatedly_execute_always() { zero = 1 / zero; }\n" +
                   on_key("Wait(1);")});
  expect_end([&] { press(); },
             AllOf(HasSubstr("in repeatedly_execute_always at GlobalScript.asc:1"),
                   HasSubstr("in on_key_press at GlobalScript.asc:3")));
}

TEST_P(Plugin, TheLogTellsWhereAnErrorOfAgsCameFrom) {
  start(game_that_ends());
  expect_end([&] { press(2); },
             AllOf(StartsWith("log: the game ends in Fail"), HasSubstr("in Deep at Deep.asc:5"),
                   HasSubstr("room1.asc:2; quit: !Fail")));
  expect_end([&] { press(3); }, testing::Eq("quit: |thanks for playing"));
}

}  // namespace
}  // namespace ccs::test
