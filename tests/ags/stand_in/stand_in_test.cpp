// The stand-in as an author meets it. What is modelled is tested in script, in game/tests/.
#include <fmt/core.h>

#include "tests/ags/project/binary_files.h"
#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;

class StandIn : public CommandTest {
 protected:
  StandIn() {
    EXPECT_EQ(shell(R"(cp -R "$SOURCE/tests/ags/stand_in/game/." . && rm -r tests)"), printed(""));
  }

  void append_to(const std::string& file, const std::string& text) const {
    write(file, read(file) + text);
  }
  Ended run_test(const std::string& statements, const std::string& options = "") const {
    write("tests/a_test.asc", fmt::format("void test_it() {{\n{}\n}}", statements));
    return shell("ccs test" + options);
  }
  // For AGS 3, with one room in a .crm file.
  void write_old_game(const std::string& settings = "") const {
    write("Game.agf", R"(<?xml version="1.0" encoding="windows-1252"?>
      <AGSEditorDocument EditorVersion="3.5.0"><Game>)" +
                          settings +
                          R"(
      <Rooms><UnloadedRoom><Number>1</Number></UnloadedRoom></Rooms>
      <Characters><Character><ID>0</ID><RealName>Zo)"
                          "\xEB"
                          R"(</RealName></Character></Characters>
      <Scripts><Script><FileName>Trail.asc</FileName></Script>
        <Script><FileName>GlobalScript.asc</FileName></Script></Scripts></Game></AGSEditorDocument>)");
    for (const char* script : {"Trail.asc", "GlobalScript.asc", "room1.asc"}) write(script, "");
  }
};

TEST_F(StandIn, ModelsAgsInBothDialects) {
  for (const char* dialect : {"3", "4"}) {
    EXPECT_THAT(
        shell(R"(ccs test "$SOURCE/tests/ags/stand_in/game" --ags )" + std::string(dialect)),
        FieldsAre(0, HasSubstr(" passed, 0 failed"), ""));
  }
}

TEST_F(StandIn, AFailureNamesTheStepTheSpeechAndTheDefaultsThatWereUsed) {
  append_to("Rooms/2/room2.asc", R"(void on_key_press(int key) {
    Gadget.Create();
    cGuard.Say("Who?");
    AbortGame("no name '%s'", Game.InputBox("Name?"));
  })");
  EXPECT_EQ(run_test("Play.EnterRoom(2);\nPlay.PressKey('A');"),
            (Ended{1, R"(FAIL tests/a_test.asc: test_it
     Rooms/2/room2.asc:5: error[aborted]: no name ''
     note: the game said "cGuard: Who?"
     Rooms/2/room2.asc:5: note: Game.InputBox is not modelled, so its result was only a default
       in on_key_press at Rooms/2/room2.asc:5
       in test_it at tests/a_test.asc:3

0 passed, 1 failed
)"}));
}

TEST_F(StandIn, FailedAssertionsAndStepsSayWhy) {
  for (const auto& [statements, message] : std::vector<std::pair<std::string, std::string>>{
           {"Play.Click(btnClose);", "btnClose is out of reach, as gMenu is not visible"},
           {"Play.Use(iKey, hDoor);", "iKey is out of reach, as the player does not have it"},
           {"Play.Choose(1);", "no dialog is showing its options"},
           {"Play.Talk(cGuard); Play.Look(hDoor);", R"(one of 1 "Who lives here?", 2 "Weather")"},
           {R"(Assert.Said(cEgo, "Hi");)", R"(expected cEgo to say "Hi", but nothing was said)"},
           {R"(FadeOut(2); Assert.Called("FadeOut", 3);)", "but got FadeOut(2)"},
           {R"(Play.Talk(cGuard); Play.Choose("W");)", "a part of several options: 1 "},
           {"DisableInterface(); Play.Look(hDoor);", "the interface is disabled"},
           {"Play.Look(player.ActiveInventory);", "Play.Look was given a null pointer"},
           {"player.ChangeRoom(2); Assert.InRoom(2);", "or at a test's next step"},
           {R"(Assert.NotCalled("cEgo.Sa");)", "has no 'cEgo.Sa'"},
           {R"(Assert.NotCalled("btnClose.Enabled"); Assert.NotCalled("cEgo.Play");)",
            "has no 'cEgo.Play'"},
           {R"(Random(1); Assert.NotCalled("Random");)", "calls of 'Random' are not recorded"},
           {R"(for (int i = 0; i <= 10000; i++) FadeOut(i); Assert.NotCalled("FadeOut", 0);)",
            "earlier ones are not kept"},
           {"Play.PressKey('Q'); Play.Frames();", "ended with QuitGame at GlobalScript.asc:16"},
           {"gMenu.Visible = true; btnClose.SetSize(9, 9); lstSaves.SetSize(8, 9); lstSaves.ZOrder "
            "= 3;"
            "Play.Click(btnClose); gMenu.Visible = true; lstSaves.SetSize(9, 9); "
            "Play.Click(btnClose);",
            "as lstSaves covers it"},
           {"Assert.InRoom(2);", "expected the player in room 2, but it is room 1"},
           {"Assert.NotEqual(1, 1);", "expected anything but 1, but got 1"},
           {R"(Assert.Null(player, "who");)", "who: expected null, but got an object"},
           {"Assert.NotNull(player.ActiveInventory);", "expected an object, but got null"},
           {"Assert.Same(cEgo, cGuard);", "expected the same object, but got another"},
           {R"(Assert.Contains("b", "a");)", R"(expected text with "b", but got "a")"}}) {
    EXPECT_THAT(run_test(statements),
                FieldsAre(1, AllOf(HasSubstr(message), HasSubstr("a_test.asc:2: error")), ""));
  }
}

TEST_F(StandIn, OnlyACallWhoseResultIsUsedIsNamed) {
  EXPECT_THAT(
      run_test("Gadget.Create();\nAssert.True(false);\nGadget* unreached = Gadget.Create();").out,
      Not(HasSubstr("not modelled")));
  EXPECT_THAT(run_test("Gadget.Create();\nAssert.Null(Gadget.Create());").out,
              HasSubstr("a_test.asc:3: note: Gadget.Create is not modelled"));
}

TEST_F(StandIn, ARestoredGameDoesNotPassForTheOldOne) {
  append_to("Rooms/2/room2.asc", R"(void on_key_press(int key) {
    if (key == 'S') SaveGameSlot(1, "here");
    if (key == 'L') RestoreGameSlot(1);
  })");
  const std::string restore = "Play.EnterRoom(2); Play.PressKey('S'); Play.PressKey('L');";
  EXPECT_THAT(run_test(restore + R"(Assert.Called("RestoreGameSlot", 1);)"),
              FieldsAre(0, HasSubstr("ended with RestoreGameSlot at Rooms/2/room2.asc:4"), ""));
  for (const char* check : {"Assert.InRoom(2);", "Assert.Equal(100, player.x);"}) {
    EXPECT_THAT(run_test(restore + check),
                FieldsAre(1, HasSubstr("state after RestoreGameSlot is not modelled"), ""));
  }
  append_to("GlobalScript.asc", "void repeatedly_execute() { RestartGame(); }");
  EXPECT_THAT(shell("ccs run Game.agf --frames 9"),
              FieldsAre(0, "", HasSubstr("the game has ended with RestartGame")));
}

TEST_F(StandIn, AMissingApiHeaderIsOneError) {
  write("tests/a_test.asc", "void test_it() { Play.Look(hDoor); Play.Talk(cGuard); }");
  EXPECT_THAT(shell("rm ccs.ini && ccs test").err,
              AllOf(HasSubstr("put agsdefns.sh beside it"), Not(HasSubstr("'cGuard'"))));
}

TEST_F(StandIn, AGameThatIsOnlySlowIsToldSo) {
  EXPECT_THAT(run_test("Play.Frames(1000000000);", " --time-limit 1").out,
              HasSubstr("a greater --time-limit may be enough"));
}

TEST_F(StandIn, AnInterruptedExplorationFails) {
  EXPECT_THAT(shell("timeout -k 5 -s INT 1 ccs test --explore --steps 9999999").out,
              Not(HasSubstr("1 passed")));
}

TEST_F(StandIn, AGameKeepsItsOwnNames) {
  append_to("Trail.ash", "import void Assert(bool holds);\nimport int Play;\n");
  append_to("Trail.asc", "void Assert(bool holds) { Note(\"own\"); }\nint Play;\nexport Play;\n");
  EXPECT_EQ(run_test(R"(Assert(false); Play = 1; CcsPlay.EnterRoom(2); CcsAssert.InRoom(2);
                        CcsAssert.Contains("own", Trail());)")
                .status,
            0);
}

TEST_F(StandIn, ATestKeepsItsOwnNames) {
  write("tests/a_test.asc", "int Play, oKey;\nvoid test_it() { Assert.Equal(Play, oKey); }");
  EXPECT_EQ(shell("ccs test Game.agf").status, 0);
}

TEST_F(StandIn, ACompileErrorOfTheGameIsShownOnce) {
  append_to("Trail.asc", "void f() { nothing(); }\n");
  write("tests/b_test.asc", "void test_it() {}");
  EXPECT_THAT(run_test("Trail();"), fails(1, "'nothing' is not declared"));
  EXPECT_EQ(shell("ccs test 2>&1 | grep -c 'error\\['"), printed("1\n"));
}

TEST_F(StandIn, FilesGoToAFolderThatEachTestGetsAnew) {
  write("tests/a_test.asc", R"(void Write() {
      Assert.False(File.Exists("$SAVEGAMEDIR$/score"));
      Assert.True(File.Exists("$INSTALLDIR$/Game.agf"));
      File* file = File.Open("$SAVEGAMEDIR$/score", 2);
      file.WriteInt(1);
      Assert.Null(File.Open("$INSTALLDIR$/Game.agf", 2));
    }
    void test_one() { Write(); }
    void test_two() { Write(); })");
  const std::string project = read("Game.agf");
  EXPECT_EQ(shell(R"(mkdir temporary && TMPDIR="$PWD/temporary" ccs test)").status, 0);
  EXPECT_EQ(shell("find . -name score -o -name 'ccs-*'"), printed(""));
  EXPECT_EQ(read("Game.agf"), project);
}

TEST_F(StandIn, RunPlaysWithNoInput) {
  append_to("GlobalScript.asc", R"(void repeatedly_execute() {
    player.Say("Frame %d", frames);
    WaitMouseKey();
    Display("never");
  })");
  EXPECT_EQ(shell("ccs run Game.agf --frames 500"), printed("cEgo: Frame 1\n"));
  EXPECT_EQ(shell("ccs run Game.agf"), printed(""));
  EXPECT_THAT(shell("ccs run Game.agf Trail.asc"), fails(2, "runs alone"));
  EXPECT_THAT(shell("ccs run Game.agf --no-settings"), fails(2, "no-api-header"));
}

TEST_F(StandIn, NothingBlocksBeforeTheFirstRoom) {
  write_old_game();
  write("GlobalScript.asc", "void game_start() { Wait(1); }");
  EXPECT_THAT(shell("ccs run Game.agf"), fails(3, "before the first room is loaded"));
}

TEST_F(StandIn, ARoomFileGivesItsMasksAndEvents) {
  write_old_game();
  write("room1.crm", room_file(33, {"oKey"}, {"", "hDoor"},
                               {.handlers = {{"Region 1", {"", "onto"}}}, .has_layout = true}));
  write("room1.asc", "void onto() { player.Say(\"Here, %s.\", player.Name); }");
  EXPECT_THAT(run_test("Assert.Same(hDoor, Hotspot.GetAtRoomXY(79, 40));"
                       "Assert.Same(hotspot[0], Hotspot.GetAtRoomXY(80, 40));"
                       "Assert.True(oKey.Visible);"
                       "Play.WalkTo(region[1]);"
                       "Assert.Equal(240, player.x);"
                       "Assert.Said(\"Here, Zo\xC3\xAB.\");"),
              FieldsAre(0, HasSubstr("1 passed"), ""));
}

TEST_F(StandIn, ARoomWithoutItsFileHasTheUsualEvents) {
  write_old_game();
  write("room1.asc", "void room_Load() { object[9].X = 4; Display(\"%d\", object[9].X); }");
  EXPECT_EQ(shell("ccs run Game.agf"), printed("4\n"));
}

TEST_F(StandIn, CtrlAndALetterDependOnTheKeyboardHandling) {
  for (const auto& [is_old, code] : {std::pair("True", "19"), std::pair("False", "83")}) {
    write_old_game(fmt::format(
        "<Settings><UseOldKeyboardHandling>{}</UseOldKeyboardHandling></Settings>", is_old));
    write("GlobalScript.asc", R"(void on_key_press(int key) { Display("%d", key); })");
    EXPECT_THAT(
        run_test(fmt::format(
            R"(Play.PressKey(19); Assert.Said("{0}"); Play.PressKey('s', 262144); Assert.Said("{0}");)",
            code)),
        FieldsAre(0, HasSubstr("1 passed"), ""));
  }
}

TEST_F(StandIn, AnOldGameMayMiscountParameters) {
  write_old_game();
  write("Trail.asc", "int Sum(int a, int b) { return a + b; }");
  write("GlobalScript.asc",
        "import int Sum(int a);\nvoid game_start() { Display(\"%d\", Sum(3)); }");
  EXPECT_EQ(shell("ccs run Game.agf"), printed("3\n"));
}

TEST_F(StandIn, APluginNeedsOnlyItsHeader) {
  write_old_game("<Plugins><Plugin><FileName>agsfog.dll</FileName></Plugin></Plugins>");
  write("fog.ash",
        "managed struct Fog { import static Fog* Make(); int depth; };\nimport int fogs;");
  write("GlobalScript.asc", R"(void game_start() {
    Fog* fog = Fog.Make();
    fog.depth = 5;
    fogs++;
    Display("%d %d", fog.depth, fogs);
  })");
  EXPECT_EQ(shell("ccs run Game.agf --plugin-header fog.ash"), printed("5 1\n"));
  EXPECT_THAT(shell("ccs run Game.agf"), fails(1, "--plugin-header"));
}

TEST_F(StandIn, AGameThatNeverGivesBackControlFails) {
  write_old_game();
  write("room1.asc", "void room_AfterFadeIn() { while (true) Wait(1); }");
  EXPECT_THAT(shell("ccs run Game.agf"),
              fails(3, "the player has had no control for 100000 frames"));
}

TEST_F(StandIn, CoveragePlacesDialogsInTheProject) {
  run_test("Play.Talk(cGuard);");
  EXPECT_THAT(shell("ccs test Game.agf --coverage lines.info").out,
              AllOf(HasSubstr("Dialog 0"), HasSubstr("Rooms/3/room3.asc")));
  EXPECT_EQ(shell(R"sh(line=$(grep -n 'guard: Halt' Game.agf | cut -d: -f1)
                       sed -n '/^SF:Game.agf/,/^end/p' lines.info | grep -c "^DA:$line,1$")sh"),
            printed("1\n"));
}

TEST_F(StandIn, ExploringGivesATestThatFails) {
  EXPECT_THAT(shell("ccs test --explore --steps 50"), FieldsAre(0, HasSubstr("50 steps"), ""));
  write("GlobalScript.asc", R"(void cGuard_Talk() {
    if (player.HasInventory(iKey) && !object[0].Visible) Display(player.ActiveInventory.Name);
  })");
  const std::string finding =
      "void test_finding_1() {\n  Play.Interact(oKey);\n  Play.Talk(cGuard);\n}\n";
  const Ended explored = shell("ccs test --explore --steps 200 | sed 's/^     //'");
  EXPECT_THAT(explored.out,
              AllOf(HasSubstr(finding), HasSubstr("GlobalScript.asc:2: error[null-pointer]"),
                    HasSubstr("0 passed, 1 failed")));
  write("tests/a_test.asc", finding);
  EXPECT_THAT(shell("ccs test"),
              FieldsAre(1, HasSubstr("GlobalScript.asc:2: error[null-pointer]"), ""));
}

TEST_F(StandIn, TheConsoleIsInTheGame) {
  write("typed",
        "int Twice(int n) { return 2 * n; }\nTwice(player.x)\nPlay.Talk(cGuard)\n"
        "Play.Look(hDoor)\nPlay.Choose(4)\nPlay.Choose(4)\nplayer");
  EXPECT_THAT(shell("ccs repl Game.agf < typed"),
              FieldsAre(0, "200\ncGuard: Halt!\ncEgo: Bye.\ncEgo\n",
                        AllOf(HasSubstr("dGuard waits"), HasSubstr("no dialog is showing"))));
}

class StandInForModules : public CommandTest {
 protected:
  StandInForModules() { write("Mover.ash", "import void Nudge(Character* who, FontType font);"); }
};

TEST_F(StandInForModules, GivesADefaultGame) {
  write("Mover.asc",
        "void Nudge(Character* who, FontType font) { who.Walk(who.x + 9, who.y, eBlock); }");
  write("mover_test.asc", R"(void test_it() {
    Nudge(player, eNullFont);
    Assert.Equal(169, character[0].x);
    Assert.NotNull(gui[0].Controls[1].AsLabel);
    Display("shown");
  })");
  for (const char* dialect : {"3", "4"}) {
    EXPECT_EQ(shell(R"(ccs test --api-header "$SOURCE/tests/ags/stand_in/game/api.ash" --ags )" +
                    std::string(dialect)),
              printed("ok   mover_test.asc: test_it\n     | shown\n\n1 passed, 0 failed\n"));
  }
}

TEST_F(StandInForModules, TakesHeadersInTheOrderThatTheyNeed) {
  write("Mover.ash", "import int Last(Late* late);");
  write("Mover.asc", "int Last(Late* late) { return EARLY; }");
  // The names that others wait for are not new when they are declared.
  write("N1.ash", "import void Mention(int Middle, int Late);");
  write("N2.ash", "managed struct Late { import Middle* Get(); };");
  write("N3.ash", "managed struct Middle {};\n#define EARLY 3");
  write("mover_test.asc", "void test_it() { Assert.Equal(3, Last(null)); }");
  EXPECT_THAT(shell("ccs test"), FieldsAre(0, HasSubstr("1 passed"), ""));
}

TEST_F(StandInForModules, BlamesAModuleThatDoesNotCompile) {
  write("Mover.ash", "import void Nudge();");
  write("Mover.asc", "void Nudge() { nothing(); }");
  write("mover_test.asc", "void test_it() { Nudge(); }");
  for (const std::string options : {"", " --lazy-imports"}) {
    const Ended ended = shell("ccs test 2>&1" + options);
    EXPECT_THAT(ended, FieldsAre(1,
                                 AllOf(HasSubstr("'nothing' is not declared"),
                                       Not(HasSubstr("stand-in")), Not(HasSubstr("nor the host"))),
                                 ""));
  }
}

}  // namespace
}  // namespace ccs::test
