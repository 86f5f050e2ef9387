// What passes between the scripts and AGS's engine, or another plugin.
#include "tests/ags/plugin/plugin_test.h"

namespace ccs::test {
namespace {

TEST_P(Plugin, NumbersPassBothWays) {
  EXPECT_EQ(play(R"(
    Display("%.2f", Mix(1, 2.5, -3, 4, 5, 6, 7, 0.25, 9, -10, -1.0, 12));
    Display("%.1f", Scale(-1.5, 3));
    Display("%d %d", Negate(5), Negate(-2147483647));
    Display("%d %d", IsOdd(2), IsOdd(3));
    ShowBool(0); ShowBool(256);)"),
            "1 2.5 -3 4 5 6 7 0.25 9 -10 -1 12; 1.75; -4.5; -5 2147483647; 0 1; 0; 1");
}

TEST_P(Plugin, HiddenParametersGetTheirValues) {
  EXPECT_EQ(play("DeleteSprite(8); SetMouseCursor(3);"), "8 1; 3 0");
}

TEST_P(Plugin, VariadicFunctionsGetEveryKindOfArgument) {
  EXPECT_EQ(play(R"(
    String name = "Bob";
    cBob.Say("%s has %03d%% and %.1f", name, -7, 0.5);
    Display("%.0f %.0f %.0f %.0f %.0f %d %d %d %d %d %d %s", 1.0, 2.0, 3.0, 4.0, 5.0, 1, 2, 3, 4, 5, 6, "end");
    Display("%s", "100%d");
    name = null;
    Display("%s", name);
    Display("%d and %d", 1);)"),
            "1 says Bob has -07% and 0.5; 1 2 3 4 5 1 2 3 4 5 6 end; 100%d; (null); 1 and %d");
}

TEST_P(Plugin, ATextWithoutArgumentsIsStillAFormatWhereAgsTakesItForOne) {
  EXPECT_EQ(play(R"(cBob.SayAt(1, 2, 3, "100%% of %d");)"), "1 2 3 100% of %d");
}

TEST_P(Plugin, TheLogIsFormattedOnceAndNotTranslated) {
  EXPECT_EQ(play(R"(Game.ChangeTranslation("French"); System.Log(4, "%d of %s", 2, "5%d%%");)"),
            "4 2 of 5%d%%");
}

TEST_P(Plugin, OnlyAStyleThatAsksForTheLocaleGetsTheCollationOfAgs) {
  const std::string compare =
      R"(String a = "a"; Display("%d %d", a.CompareTo("b", 1) < 0, a.CompareTo("b", 3) < 0);)";
  EXPECT_EQ(play(compare), "1 0");
  options_.is_utf8 = false;
  EXPECT_EQ(play(compare), "1 1");
}

TEST_P(Plugin, AFileGetsOnlyThePartOfAnArrayThatItNeeds) {
  EXPECT_EQ(play(R"(
    File* file = File.Open();
    char bytes[] = new char[9];
    int count = file.ReadRawBytes(bytes, 7, 2);
    Display("%d %d %d %d", count, bytes[6], bytes[7], bytes[8]);
    Display("%d %d [%s]", file.ReadRawBytes(bytes, 8, 2), file.ReadRawBytes(bytes, -1, 2), Counts());)"),
            "an array of 2; 2 0 97 98; an array of 9; an array of 9; 0 0 [File:1]");
}

TEST_P(Plugin, RunAGSGameStartsOnlyTheSameGameAgain) {
  start({.global = on_key(R"(
    if (key == 0) RunAGSGame("Game.ags", 1, -5); else RunAGSGame("other.ags", 0, 0);
    Display("the script goes on");)")});
  EXPECT_THAT(warnings_, testing::HasSubstr("GlobalScript.asc:3: warning[not-in-vm]"));
  EXPECT_EQ(press(0), "run game.ags 1 -5");
  expect_end([&] { press(1); }, testing::HasSubstr("RunAGSGame cannot start 'other.ags'"));
}

TEST_P(Plugin, AnAttributeThatIsStaticByMistakeGetsItsObject) {
  EXPECT_EQ(play(R"(
    WalkableArea* area = Area();
    area.FaceDirectionRatio = 2.5;
    area.FaceDirectionRatio += 1.0;
    Display("%.1f", area.FaceDirectionRatio);)"),
            "3.5");
  for (const char* use :
       {"Scale(WalkableArea.FaceDirectionRatio, 1);", "WalkableArea.FaceDirectionRatio = 1.0;"}) {
    EXPECT_THAT(try_build({.global = on_key(use)}),
                testing::HasSubstr("GlobalScript.asc:2: error[not-in-vm]"));
  }
}

TEST_P(Plugin, ATextFieldOfAgsCanBeChangedAsAnOldString) {
  EXPECT_EQ(
      play(R"(
    StrCopy(cBob.name, "Bob");
    StrCat(character[1].name, "by");
    Display("%d", Twice(cEgo.name, cBob.name));
    GetName(player.name);
    Display("%s %s", cEgo.name, cBob.name);)",
           R"(int Twice(string to, string from) {
                      StrCopy(to, from); StrCat(to, from); Display("%s", to); return 7;
                    })"),
      "renamed Bob; renamed Bobby; BobbyBobby; renamed BobbyBo; 7; renamed Guybrus; Guybrus Bobby");
}

TEST_P(Plugin, AnObjectHasTheTypeThatIsKnownLast) {
  if (!is_ags4()) return;
  start({.modules = {{"Menus", R"(void btnOk_Click(Button* it) {
           GUIControl* control = it;
           Button* button = control as Button;
           Display("%d", button != null);
         })"}},
         .global = R"(void show(Overlay* it) {
           Poster* poster = it as Poster;
           Banner* banner = it as Banner;
           Display("%d %d", poster != null, banner != null);
         })" + on_key(R"(
           Overlay* first = Overlay.Create("a");
           Keep(first);
           Overlay* same = KeptPoster();
           if (first == same && Kept() == same) show(first);
           first = null; same = null;
           show(KeptBanner());)")});
  // The banner stands for a new object at the address of one that AGS's engine has freed.
  EXPECT_EQ(press(), "1 0; 0 1");
  ags_->run(ags_->stubs->modules().back(), "btnOk_Click", {&ags_->world.label, 1});
  ags_->run(ags_->stubs->modules().back(), "btnOk_Click", {&ags_->world.button, 1});
  EXPECT_EQ(ags_->take_transcript(), "0; 1");
}

TEST_P(Plugin, StringsPassBothWaysAndLeaveNothingBehind) {
  EXPECT_EQ(play(R"(
    String twice = Repeat("ab", 2);
    Display("%s %d %d", Repeat(twice.Append("!"), 2), twice.Length, Repeat(null, 1) == null);
    Display("[%s]", Counts());)"),
            "abab!abab! 4 1; []");
}

TEST_P(Plugin, ArraysPassBothWaysAndLeaveNothingBehind) {
  EXPECT_EQ(play(R"(
    int numbers[] = new int[2];
    numbers[0] = 4; numbers[1] = -5;
    int count = Double(numbers);
    Display("%d %d %d %d", count, numbers[0], numbers[1], Double(null));
    float halves[] = Halves(4);
    Display("%d %.1f", halves.Length, halves[3]);
    halves = Halves(0);
    String words[] = Words();
    Display("%d %d %s %d", halves.Length, words.Length, words[2], words[1] == null);
    words[0] = "1";
    Display("%s", Join(words));
    Character* cast[] = Cast();
    Display("%d %d %d [%s]", cast.Length, cast[0] == cBob, cast[1].ID, Counts());)"),
            "2 8 -10 -1; 4 1.5; 0 3 three 1; 1-three; 2 1 0 []");
}

TEST_P(Plugin, PointsPassBothWaysAndLeaveNothingBehind) {
  EXPECT_EQ(play(R"(
    Point* own = new Point;
    own.x = 1; own.y = -2;
    Point* swapped = Swap(own);
    swapped.y += 10;
    Point* path[] = Path();
    Display("%d %d %d %d %d [%s]", swapped.x, swapped.y, own.x, path.Length, path[1].y, Counts());)"),
            "-2 11 1 2 4 []");
}

TEST_P(Plugin, AnArrayCanBeFilledAfterTheScriptHasEnded) {
  EXPECT_EQ(
      play(
          R"(slots = new int[2]; Game.ScanSaveSlots(slots); Display("%d", slots[1]);)",
          R"(int slots[]; void on_event(int event, int data) { Display("%d %d", slots[0], slots[1]); })"),
      "0; 7 8");
  EXPECT_EQ(ags_->pool.counts(), "");
}

TEST_P(Plugin, ATranslationChangesFormatsAndTheEncoding) {
  EXPECT_EQ(play("String own = \"\xC3\xA9\";"
                 R"(
    Display("%d", own.Length);
    Game.ChangeTranslation("French");
    Display("%d of %s", 2, GetTranslation("coffee"));
    String formatted = String.Format("coffee");
    Display("%s %d %d", formatted, formatted.Length, own.Length);
    Game.ChangeTranslation("");
    Display("%s %d", GetTranslation("coffee"), own.Length);)"),
            "1; 2 de caf\xE9; caf\xE9 4 2; coffee 1");
}

TEST_P(Plugin, AGameInACodePageCountsBytes) {
  options_.is_utf8 = false;
  EXPECT_EQ(play("String text = \"\xC3\xA9\xE9\"; Display(\"%s %d\", text, text.Length);"),
            "\xC3\xA9\xE9 3");
}

TEST_P(Plugin, TheVariablesOfAgsAreLive) {
  start({.global = on_key(R"(
    Display("%d %d %d %d", mouse.x, mouse.y, game.score, palette[2].g);
    game.score -= 10;
    game.text_speed = 3;
    system.gamma = 9;
    palette[key].b = 200;
    Display("%d %d %d", game.score, game.text_speed, system.gamma);)")});
  ags_->world.mouse = {nullptr, 30, -40};
  ags_->world.palette[9] = 255;
  ags_->stubs->score().set(4);
  EXPECT_EQ(press(3), "30 -40 4 255; -6 3 9");
  EXPECT_EQ(ags_->stubs->score().get(), -6);
  EXPECT_EQ(ags_->world.palette[14], 200);
  expect_end([&] { press(4); },
             testing::HasSubstr("GlobalScript.asc:7: error[index-out-of-range]"));
}

TEST_P(Plugin, WritingACharactersFieldsHasItsEffects) {
  start({.global = on_key(R"(
    Display("%d %d %d", character[1].x, cBob.frame, cBob.on);
    cBob.x = -300; character[1].frame--; cBob.on = 7;
    player.inv[2] += 5;
    Display("%d %d", cEgo.inv[2], cEgo.x);)")});
  CharacterFields& bob = ags_->world.characters[1].fields();
  bob = {.x = 11, .frame = -2, .on = 200};
  EXPECT_EQ(press(), "11 -2 200; the inventory is redrawn; 5 0");
  EXPECT_EQ(bob.x, -300);
  EXPECT_EQ(bob.frame, -3);
  EXPECT_EQ(bob.on, 7);
}

TEST_P(Plugin, AnObjectIsTheSameByEveryName) {
  EXPECT_EQ(play(R"(
    Display("%d %d %d", player == cEgo, character[1] == cBob, player == cBob);
    cBob.SetAsPlayer();
    GUIControl* control = gMenu.Controls[0];
    Display("%d %d %d %d", player.ID, control == btnOk, control.AsButton == btnOk, gMenu.Controls[1].AsButton == null);)"),
            "1 1 0; 1 1 1 1");
}

GameSources game_with_box() {
  return {.global = on_key(R"(
    Box* box = Box.Create(6);
    if (box == null) { Display("no box"); return; }
    box.size += 1;
    Display("%.1f %s", box.Scale(-0.5), BoxLabel("a"));
    box = null;
    Display("[%s]", Counts());)"),
          .uses_box = true};
}

TEST_P(Plugin, AnotherPluginWorks) {
  options_.box = MockOptions::Box::Loaded;
  start(game_with_box());
  EXPECT_EQ(press(), "-3.5 [a]; []");
}

TEST_P(Plugin, ThePlaceholdersOfAnotherPluginDoNothing) {
  options_.box = MockOptions::Box::Placeholder;
  start(game_with_box());
  EXPECT_EQ(press(), "no box");
}

TEST_P(Plugin, AMissingPluginStopsTheGameAtItsStart) {
  build(game_with_box());
  expect_end(
      [&] { launch(); },
      testing::HasSubstr(
          "the scripts use 'BoxLabel^1', but the plugin agsbox, which has it, is not loaded"));
}

}  // namespace
}  // namespace ccs::test
