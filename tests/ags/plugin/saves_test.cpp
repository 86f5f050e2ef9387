// Our save inside AGS's, also after a patch.
#include <fmt/core.h>

#include "tests/ags/game_files/saved_games.h"
#include "tests/ags/plugin/plugin_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

enum Key { Change, Save, Restore, Show };

std::string saving_script(const std::string& globals, const std::string& change,
                          const std::string& show) {
  return globals + on_key("if (key == 0) {" + change +
                          "} if (key == 1) SaveGameSlot(1); if (key == 2) RestoreGameSlot(1);" +
                          "if (key == 3) {" + show + "}");
}

GameSources game_with_gold() {
  return {.global = saving_script("int gold;", "gold += 5;", R"(Display("%d", gold);)")};
}
GameSources game_with_coins() {
  return {.global = saving_script("int coins = 1;", "", R"(Display("%d", coins);)")};
}

TEST_P(Plugin, ARestoreBringsBackValuesAndObjects) {
  start(
      {.global = saving_script(
           "int gold; String name; Overlay* sign; Overlay* same; GUIControl* control; Character* "
           "cast[]; Point* at;",
           R"(gold += 5; name = String.Format("n%d", gold); same = null; sign = Overlay.Create(name); same = sign;
                control = btnOk; cast = Cast(); at = new Point; at.y = gold;)",
           R"(Display("%d %s %s %d %d %d %d", gold, name, sign.Text, same == sign, control == gMenu.Controls[0], cast[0] == cBob, at.y);)")});
  press(Change);
  for (const auto& [version, compresses] :
       {std::pair{3060200U, false}, {3060300U, false}, {3060300U, true}, {4000018U, true}}) {
    ags_->options.save_version = version;
    ags_->options.compresses_saves = compresses;
    EXPECT_EQ(press(Save), "");
    EXPECT_EQ(press(Change), "free n5");
    EXPECT_EQ(press(Restore), "restored");
    EXPECT_EQ(press(Show), "5 n5 n5 1 1 1 5");
    EXPECT_EQ(ags_->pool.counts(), "Overlay:1");
  }
  const int references = ags_->pool.references_to_fixed();
  for (const Key key : {Save, Restore, Show, Save, Restore, Show}) press(key);
  EXPECT_EQ(ags_->pool.references_to_fixed(), references);
}

TEST_P(Plugin, ARestoreBringsBackEachRoom) {
  const std::string room = R"(int visits; Overlay* sign;
    void room_Load() { visits++; if (sign == null) sign = Overlay.Create("sign"); Display("%d %s", visits, sign.Text); })";
  GameSources sources = game_with_gold();
  sources.rooms = {{1, room}, {2, room}, {3, room}};
  start(sources);
  for (const int number : {2, 1, 2}) enter_room(number);
  press(Save);

  sources.rooms[2] = "int added = 1;" + room;
  start(sources);
  enter_room(3);
  EXPECT_EQ(press(Restore), "restored");
  EXPECT_EQ(ags_->pool.counts(), "Overlay:1 Overlay:1");
  EXPECT_EQ(enter_room(3), "1 sign");
  EXPECT_EQ(enter_room(2), "3 sign");
  EXPECT_EQ(enter_room(1), "3 sign");
}

TEST_P(Plugin, ASaveSurvivesAddedRemovedAndReorderedNames) {
  const GameSources::Module kept{"Kept", "int count; export count;", "import int count;"};
  const GameSources::Module other{
      "Other",
      "int turns;" + on_key("if (key == 0) turns = 3; if (key == 3) Display(\"%d\", turns);")};
  start(
      {.modules = {{"Gone", "Overlay* sign; int calls;" +
                                on_key(R"(calls++; if (key == 0) sign = Overlay.Create("gone");)")},
                   kept,
                   other},
       .global = saving_script(
           "managed struct Hero { int hp; int luck; int mana; }; int a; float old; String b; Hero* "
           "hero;",
           R"(count = 1; a = 2; old = 1.0; b = "b"; hero = new Hero; hero.hp = 4; hero.mana = 5; hero.luck = 6;)",
           "")});
  press(Change);
  press(Save);
  start(
      {.modules = {other,
                   {"New", "int fresh = 7;" + on_key(R"(if (key == 3) Display("%d", fresh);)")},
                   kept},
       .global = saving_script(
           "managed struct Hero { int mana; int hp; float speed; }; Hero* hero; String b; int "
           "added = 8; int a;",
           "",
           R"(Display("%d %d %s %d %d %d %.0f", count, a, b, added, hero.hp, hero.mana, hero.speed);)")});
  EXPECT_EQ(press(Restore), "free gone; restored");
  EXPECT_EQ(press(Show), "3; 7; 1 2 b 8 4 5 0");
  EXPECT_EQ(ags_->pool.counts(), "");
}

TEST_P(Plugin, ALikelyRenameIsRefusedUntilTheSettingsExplainIt) {
  start(game_with_gold());
  press(Change);
  press(Save);
  GameSources patched = game_with_coins();
  start(patched);
  EXPECT_THAT(press(Restore),
              AllOf(HasSubstr("log: cannot restore slot 1"), HasSubstr("'rename = OLD -> NEW'"),
                    EndsWith("; Unable to restore the saved game: the global 'gold' no longer "
                             "exists, but may have become 'coins'.")));
  EXPECT_EQ(press(Show), "1");
  // AGS's own dialog and command line give no chance to refuse in time.
  expect_end([&] { ags_->restore(1); },
             AllOf(HasSubstr("does not fit this version"), HasSubstr("'coins'")));

  for (const auto& [name, shown] : {std::pair{"coins", "5"}, {"", "1"}}) {
    patched.vm.renames = {{"gold", name}};
    start(patched);
    EXPECT_EQ(press(Restore), "restored");
    EXPECT_EQ(press(Show), shown);
  }
}

TEST_P(Plugin, ASaveFollowsOneRenameAfterAnother) {
  start(
      {.global = saving_script(
           "enum Mood { eCalm, eCross }; struct Hero { int hp; }; int gold; Hero hero; Mood mood;",
           "gold = 5; hero.hp = 7; mood = eCross;", "")});
  press(Change);
  press(Save);
  start({.modules = {{"Bank", "int pad, total; export total;", "import int total;"}},
         .global = saving_script("enum Mood { eLivid, eCalm }; struct Knight { int pad, life; };"
                                 "Knight hero; Mood mood;",
                                 "", R"(Display("%d %d %d", total, hero.life, mood == eLivid);)"),
         .vm = {{{"globalscript.asc::gold", "coins"},
                 {"coins", "bank.asc::total"},
                 {"Hero.hp", "health"},
                 {"Hero", "Knight"},
                 {"Knight.health", "life"},
                 {"eCross", "eAngry"},
                 {"eAngry", "eLivid"}}}});
  EXPECT_EQ(press(Restore), "restored");
  EXPECT_EQ(press(Show), "5 7 1");
}

TEST_P(Plugin, ARenameThatLeadsNowhereIsAnError) {
  GameSources sources = game_with_coins();
  sources.vm.renames = {{"gold", "cions"}};
  EXPECT_THAT(try_build(sources), AllOf(HasSubstr("bad-settings"), HasSubstr("'cions'")));
  sources.vm.renames["cions"] = "gold";
  EXPECT_THAT(try_build(sources), HasSubstr("bad-settings"));
  sources.vm.renames["cions"] = "";
  EXPECT_EQ(try_build(sources), "");
}

TEST_P(Plugin, ARenamedModuleKeepsItsState) {
  GameSources sources{.modules = {{"Old", game_with_gold().global}}};
  start(sources);
  press(Change);
  press(Save);
  sources.modules[0].name = "New";
  start(sources);
  EXPECT_THAT(press(Restore), EndsWith("may have become 'New.asc::gold'."));
  sources.vm.renames = {{"Old.asc", "New.asc"}};
  start(sources);
  press(Restore);
  EXPECT_EQ(press(Show), "5");
}

TEST_P(Plugin, ARefusedSaveLeavesTheGameAndItsObjectsAsTheyWere) {
  start({.global = saving_script("Overlay* sign; int gold;",
                                 R"(sign = Overlay.Create("old"); gold = 1000;)", "")});
  press(Change);
  press(Save);
  start({.global = saving_script("Overlay* sign; char gold;",
                                 R"(sign = Overlay.Create("new"); gold = 9;)",
                                 R"(Display("%s %d", sign.Text, gold);)")});
  press(Change);
  EXPECT_THAT(press(Restore), AllOf(HasSubstr("state-not-converted"),
                                    HasSubstr("Unable to restore"), Not(HasSubstr("free"))));
  EXPECT_EQ(press(Show), "new 9");
  EXPECT_EQ(ags_->pool.counts(), "Overlay:1");
}

TEST_P(Plugin, AForeignOrDamagedSaveIsRefusedAndTheGameGoesOn) {
  start(game_with_gold());
  EXPECT_EQ(press(Restore), "there is no such save");
  press(Save);
  press(Change);
  std::string& file = disk_.files.at(MockAgs::path_of_save(1));
  const std::string data = ags_->plugin_data;
  for (const std::string& damaged :
       {file.substr(0, file.size() / 2),
        saved_game_file({{{"agsccscript", data.substr(0, data.size() - 9)}}})}) {
    file = damaged;
    EXPECT_THAT(press(Restore),
                AllOf(HasSubstr("log: cannot restore"), HasSubstr("; Unable to restore")));
  }
  for (const std::uint32_t version : {3060041U, 3060300U}) {
    file = saved_game_file({.version = version});
    EXPECT_THAT(press(Restore),
                EndsWith("a version of the game that did not run on ccscript's VM."));
  }
  EXPECT_EQ(press(Show), "5");
  expect_end([&] { ags_->restore(1); }, HasSubstr("restored without its scripts' state"));
}

TEST_P(Plugin, ARestoreWaitsForTheEndOfItsScript) {
  EXPECT_EQ(
      play("SaveGameSlot(1);",
           "void repeatedly_execute_always() {}"
           R"(void on_mouse_click(int button) { RestoreGameSlot(1); Wait(1); Display("last"); })"),
      "");
  ags_->run_everywhere("on_mouse_click", {1, 0, 0});
  EXPECT_EQ(ags_->take_transcript(), "last; restored");
}

TEST_P(Plugin, ARestoreDropsTheCommandsThatFollowIt) {
  start({.global = saving_script("int gold;", "gold += 5;", R"(
           Overlay* sign = Overlay.Create("sign");
           RestoreGameSlot(1); SaveGameSlot(1); NewRoom(2); RestoreGameSlot(2);
           Display("%s %d", sign.Text, gold);)"),
         .rooms = {{2, R"(void room_Load() { Display("room 2"); })"}}});
  for (const Key key : {Change, Save, Change}) press(key);
  EXPECT_EQ(press(Show), "sign 10; free sign; restored");
  EXPECT_EQ(press(Show), "sign 5; free sign; restored");
}

TEST_P(Plugin, ARefusedRestoreDropsTheCommandsThatFollowItToo) {
  start(game_with_gold());
  press(Change);
  press(Save);
  const std::string old_save = disk_.files.at(MockAgs::path_of_save(1));
  start({.global = saving_script("int coins;", "SaveGameSlot(1); RestoreGameSlot(1);", R"(
           SaveGameSlot(2); RestoreGameSlot(1); SaveGameSlot(1); NewRoom(2); RestoreGameSlot(2);
           Display("end");)"),
         .rooms = {{2, R"(void room_Load() { Display("room 2"); })"}}});
  EXPECT_THAT(press(Show), AllOf(testing::StartsWith("end; log: cannot restore slot 1"),
                                 EndsWith("become 'coins'.; there is no such save")));
  EXPECT_EQ(disk_.files.at(MockAgs::path_of_save(1)), old_save);
  EXPECT_TRUE(disk_.saves.contains(2));
  // This restores what it has just saved.
  EXPECT_EQ(press(Change), "restored");
}

TEST_P(Plugin, ASaveThatFailsLeavesTheOldOneInItsSlot) {
  std::string too_deep = "struct S0 { int x; };";
  for (int i = 1; i <= 400; ++i) too_deep += fmt::format("struct S{} extends S{} {{ }};", i, i - 1);
  const std::string events = R"(void on_event(int event, int slot) { Display("saved %d", slot); })";
  for (const bool is_362 : {false, true}) {
    options_.is_362 = is_362 && !is_ags4();
    start({.global = events + saving_script("int gold;",
                                            "gold = 5; SaveGameSlot(1); SaveGameSlot(1234);", "")});
    EXPECT_EQ(press(Change), "saved 1; saved 1234");
    start({.global = events + saving_script(too_deep + "S400 deep; int gold;",
                                            "SaveGameSlot(2); SaveGameSlot(1234);", "")});
    const auto files = disk_.files;
    for (const Key key : {Save, Change}) {
      EXPECT_THAT(press(key), AllOf(HasSubstr("; Unable to save the game: "),
                                    Not(HasSubstr("saved 1")), Not(HasSubstr("saved 2"))));
      frames(1);
      EXPECT_TRUE(disk_.files == files);
    }
  }
}

TEST_P(Plugin, ASaveInTheMiddleOfAScriptIsUndoneWhenTheGameEnds) {
  start({.global =
             saving_script("int gold;", "gold += 5; SaveAtOnce(1);", R"(Display("%d", gold);)")});
  press(Save);
  const auto files = disk_.files;
  EXPECT_THAT(press(Change), HasSubstr("Unable to save the game"));
  ags_.reset();
  EXPECT_TRUE(disk_.files == files);
  launch();
  EXPECT_EQ(press(Restore), "restored");
}

TEST_P(Plugin, WhatASaveLacksIsAsAfterTheStartOfANewGame) {
  start({.global = saving_script("struct Hero { int hp; }; Hero hero; int gold; Character* who;",
                                 "gold = 5; hero.hp = 2; name = null; who = cBob;", ""),
         .strings = {{"name", "old"}}});
  press(Change);
  press(Save);
  const GameSources patched{
      .modules = {{"New", R"(int list[]; Character* mate; GUI* menu; Overlay* sign;
         void game_start() { list = new int[2]; list[1] = 7; mate = cBob; menu = gMenu; sign = Overlay.Create("sign"); }
         )" + on_key(R"(if (key == 0) list[1] = 8;
                        if (key == 3 && list != null) Display("%d %d %d %d", list[1], mate == cBob, menu == gMenu, sign == null);)")}},
      .global =
          "struct Hero { int hp; String title; }; Hero hero; int gold; Character* who;" +
          saving_script(
              R"(void game_start() { gold = 1; hero.hp = 9; hero.title = "Sir"; })",
              R"(motto = "changed"; hero.title = "Lord";)",
              R"(Display("%d %d %s %s %s %d", gold, hero.hp, hero.title, name, motto, who == cBob);)"),
      .strings = {{"name", "old"}, {"motto", "onward"}}};
  start(patched);
  press(Change);
  EXPECT_EQ(press(Restore), "restored");
  EXPECT_EQ(press(Show), "7 1 1 1; 5 2 Sir (null) onward 1");
  const auto old_disk = disk_;
  for (const Key key : {Change, Save, Restore}) press(key);
  EXPECT_EQ(press(Show), "8 1 1 1; 5 2 Lord (null) changed 1");

  // As with --loadsavedgame, which runs no game_start.
  disk_ = old_disk;
  ags_.emplace(disk_, options_);
  ags_->restore(1);
  EXPECT_EQ(press(Show), "restored; 5 2 (null) (null) onward 1");
}

TEST_P(Plugin, ADropAcceptsTheLossOfAnEnumValueOrOfElements) {
  start({.global = saving_script("enum Tool { eAxe, eRope }; Tool held, spare; int counts[3];",
                                 "held = eRope; spare = eAxe; counts[1] = 4; counts[2] = 5;", "")});
  press(Change);
  press(Save);
  GameSources patched{.global = saving_script(
                          "enum Tool { eSaw, eAxe }; Tool held = eSaw; Tool spare; int counts[2];",
                          "", R"(Display("%d %d %d", held == eSaw, spare == eAxe, counts[1]);)")};
  start(patched);
  EXPECT_THAT(press(Restore), AllOf(HasSubstr("drop 'eRope'"), HasSubstr("drop 'counts'"),
                                    HasSubstr("Unable to restore")));
  patched.vm.renames = {{"eRope", ""}, {"counts", ""}};
  start(patched);
  EXPECT_EQ(press(Restore), "restored");
  EXPECT_EQ(press(Show), "1 1 4");
}

TEST_P(Plugin, ASaveHasTheResultOfAScanAndLeaksNoArray) {
  start({.global =
             saving_script("int slots[]; int later[];", R"(slots = new int[2]; later = new int[2];
           Game.ScanSaveSlots(slots); SaveGameSlot(1); Game.ScanSaveSlots(later);)",
                           R"(Display("%d", slots[1]);)")});
  press(Change);
  press(Restore);
  EXPECT_EQ(press(Show), "8");
  // AGS's engine has saved its own reference for the scan that had yet to run.
  EXPECT_EQ(ags_->pool.counts(), "numbers:1");
}

TEST_P(Plugin, AHandlerMayDeclareAnotherTypeThanItGets) {
  start({.modules = {{"Cast", R"(void cEgo_Look(Object* it, int mode) { Display("look"); })"},
                     {"Menus", R"(void btnOk_Click(GUIControl* it) { Display("click"); })"}},
         .global = saving_script("GUI* menu; Character* who;", "menu = gMenu; who = cBob;",
                                 R"(Display("%d %d", menu == gMenu, who == cBob);)")});
  const ModuleId global = ags_->stubs->modules().back();
  ags_->run(global, "btnOk_Click", {&ags_->world.gui, 1});
  ags_->run(global, "cEgo_Look", {&ags_->world.characters[1], 1});
  EXPECT_EQ(press(Change), "click; look");
  press(Save);
  EXPECT_EQ(press(Restore), "restored");
  EXPECT_EQ(press(Show), "1 1");
}

TEST_P(Plugin, AGameCannotLeaveThePluginsOutOfItsSaves) {
  EXPECT_EQ(play("SetGameOption(55, 8193); SetGameOption(54, 8193);"), "55=0x1; 54=0x2001");
}

}  // namespace
}  // namespace ccs::test
