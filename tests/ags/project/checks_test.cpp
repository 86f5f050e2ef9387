// The checks of a whole game.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdio>

#include "tests/ags/project/binary_files.h"
#include "tests/ags/project/test_project.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kMoreApi = R"(
enum BlockingStyle { eBlock = 919, eNoBlock = 920 };
managed struct Control { int id; };
managed struct Slider extends Control { int value; };
managed struct DialogOptionsRenderingInfo { int x; };
import void Wait(int loops);
import void Walk(this Character*, int x, int y, BlockingStyle = eNoBlock);
import void Animate(this Character*, int loop, int delay, int repeat = 0, BlockingStyle = eBlock);
import void FaceLocation(this Character*, int x, int y, BlockingStyle = eBlock);
import void LockView(this Character*, int view);
import void SetIdleView(this Character*, int view, int delay);
import void SetAsPlayer(this Character*);
import void SaveGameSlot(int slot, const string text);
import int Random(int most);
import int FloatToInt(float value);
struct Game { import static readonly attribute int ViewCount; };
struct Room { import static bool Exists(int room); };
)";

std::string events_xml(int index, std::string_view function, std::string_view script = "") {
  return xml("Interactions", xml("ScriptModule", script) +
                                 fmt::format("<Event Index=\"{}\">{}</Event>", index, function));
}

std::string gui_xml(std::string_view gui, std::string_view controls) {
  return xml("GUIMain",
             xml("NormalGUI", xml("Name", "gMenu").append(gui)) + xml("Controls", controls));
}

// It has the characters cEgo and cBob, and the views 1 and 3.
struct CheckedGame : TestProject {
  explicit CheckedGame(Dialect dialect = Dialect::Ags3) : TestProject(dialect) {
    api_header += kMoreApi;
    set_ego("");
    lists["Views"] = xml_item("View", 1, "WALK") + xml_item("View", 3, "TALK");
  }

  void set_ego(const std::string& properties) {
    lists["Characters"] = xml("Character", xml("ID", "0") + xml("Name", "cEgo") + properties) +
                          xml_item("Character", 1, "cBob");
  }

  void link_room(int number, std::map<std::string, Lines> handlers) const {
    folder().write(fmt::format("room{}.crm", number),
                   room_file(33, {"oKey"}, {"", "hDoor"}, {.handlers = std::move(handlers)}));
  }

  // Objects that are up to date must give the same.
  Lines check() {
    build();
    const Lines first = messages();
    build();
    EXPECT_EQ(messages(), first);
    return first;
  }

  std::string text(std::size_t index = 0) const { return to_text(diagnostics().at(index)); }
};

// The lines of a global script that get a warning with this id, and nothing may get another.
std::vector<std::uint32_t> lines_with(std::string_view id, std::string_view script) {
  std::vector<std::vector<std::uint32_t>> lines;
  for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
    CheckedGame game(dialect);
    game.add_module("GlobalScript", "", script);
    game.add_room(1, "");
    game.check();
    lines.emplace_back();
    for (const Diagnostic& each : game.diagnostics()) {
      EXPECT_EQ(each.id, id) << to_text(each);
      lines.back().push_back(each.place.line);
    }
  }
  EXPECT_EQ(lines[0], lines[1]);
  return lines[0];
}

TEST(MissingHandler, IsPlacedInGameFileAndSuggestsANearName) {
  CheckedGame game;
  game.set_ego("\n" + events_xml(0, "cEgo_Look"));
  game.add_module("GlobalScript", "", "\nfunction cEgo_Lok() {}");
  EXPECT_THAT(game.check(), ElementsAre("Game.agf:4 [missing-handler]"));
  EXPECT_THAT(game.text(), HasSubstr("the Look event of cEgo is linked to 'cEgo_Look'"));
  EXPECT_THAT(game.text(), HasSubstr("GlobalScript.asc:2:10: note: did you mean 'cEgo_Lok'?"));
  game.disabled_warnings = {"missing-handler"};
  EXPECT_THAT(game.check(), IsEmpty());
}

TEST(MissingHandler, IsLookedForInTheElementsOwnScript) {
  CheckedGame game;
  game.add_module("Menus", "", "function ok() {}");
  game.add_module("GlobalScript", "", "function look() {}");
  game.lists["GUIs"] =
      gui_xml(xml("ScriptModule", "Menus.asc"),
              xml("GUIButton", xml("OnClick", "ok")) +
                  xml("GUIButton", xml("ClickAction", "SetCursorMode") + xml("OnClick", "never")));
  game.set_ego(events_xml(0, "look"));
  EXPECT_THAT(game.check(), IsEmpty());

  game.set_ego(events_xml(0, "look", "Menus.asc"));
  ASSERT_THAT(game.check(), ElementsAre(HasSubstr("[missing-handler]")));
  EXPECT_THAT(game.text(), HasSubstr("GlobalScript.asc:1:10: note: AGS does not look for it here"));

  game.set_ego(xml("ScriptModule", "Gone.asc") + xml("OnAnyClick", "look"));
  game.check();
  EXPECT_THAT(game.text(), HasSubstr("the project has no Gone.asc"));
}

TEST(MissingHandler, IsFoundInBothKindsOfRoom) {
  CheckedGame old_game;
  old_game.add_room(1, "function left() {}");
  old_game.link_room(1, {{"Room", {"left", "right"}}});
  EXPECT_THAT(old_game.check(), ElementsAre("room1.crm:0 [missing-handler]"));

  CheckedGame game(Dialect::Ags4);
  game.add_room(1, "");
  game.folder().write("Rooms/1/data.xml", "<Room>\n\n<OnLoad>room_Load</OnLoad></Room>");
  EXPECT_THAT(game.check(), ElementsAre("data.xml:3 [missing-handler]"));
}

TEST(GameChecks, ReportNothingThatFollowsFromAFailedScriptOrAMissingFile) {
  CheckedGame game;
  game.set_ego(events_xml(0, "cEgo_Look"));
  game.add_module("Cast", "", "function cBob_Look() { Wait(1); }");
  game.add_module("GlobalScript", "", "int x = ;");
  game.add_room(1, "function room_Load() { Wait(1); }");
  std::remove(game.folder().path("room1.crm").c_str());
  EXPECT_THAT(game.check(),
              ElementsAre("room1.crm:0 [missing-room]", HasSubstr("GlobalScript.asc:1")));
  std::remove(game.folder().path("GlobalScript.asc").c_str());
  EXPECT_THAT(game.check(),
              ElementsAre("GlobalScript.asc:0 [missing-script]", "room1.crm:0 [missing-room]"));
}

TEST(WrongHandler, HasTooManyParametersOrOneThatCannotWork) {
  EXPECT_THAT(lines_with("wrong-handler", R"(function game_start(int a) {}
    function on_key_press() {}
    function on_mouse_click(Character* who) {}
    function on_event(int event, float data) { if (data > 1.0) Wait(1); }
    function on_text_input(float unused) {}
    function dialog_options_render(GUI* info) { GiveScore(info.id); }
    function dialog_options_close(GUI* info) { if (info == null) GiveScore(1); }
    function dialog_options_repexec(int info) { GiveScore(info); })"),
              ElementsAre(1, 3, 4, 6, 8));
}

TEST(WrongHandler, MayTakeTheBaseTypeOfItsControl) {
  CheckedGame game;
  game.lists["GUIs"] = gui_xml(
      "", xml("GUISlider", xml("OnChange", "one")) + xml("GUISlider", xml("OnChange", "two")));
  game.add_module("GlobalScript", "",
                  "void one(Control* c) { Wait(c.id); }\nvoid two(Slider* s, int b) {}");
  EXPECT_THAT(game.check(), ElementsAre("GlobalScript.asc:2 [wrong-handler]"));
  EXPECT_THAT(game.text(), HasSubstr("write 'function two(Slider *theSlider)'"));
}

TEST(WrongHandler, FollowsTheVersionOfTheApiHeader) {
  const auto faults_with = [](const char* mark) {
    CheckedGame game;
    game.api_header += fmt::format("// SCRIPT_API_{}\n", mark);
    game.set_ego(events_xml(0, "look"));
    game.add_module("GlobalScript", "", R"(void on_key_press() {}
      void on_mouse_click(int button, int x, int y) {}
      void look(Character* who, int mode) {})");
    return game.check().size();
  };
  EXPECT_EQ(faults_with("v351"), 3);
  EXPECT_EQ(faults_with("v360"), 2);
  EXPECT_EQ(faults_with("v361"), 1);
  EXPECT_EQ(faults_with("v362"), 0);
}

TEST(UnlinkedHandler, IsOneThatNothingRuns) {
  CheckedGame game;
  game.add_module("GlobalScript", "", R"(function cEgo_Look() { Wait(1); }
    function cEgo_Talk_to() { Wait(1); }
    function cEgo_Dance() { Wait(1); }
    function cAnn_Look() { Wait(1); })");
  game.add_room(1, R"(function room_Load() { Wait(1); }
    function hDoor_Look() { Wait(1); }
    function hDoor_Talk() { Wait(1); }
    function region1_Standing() { Wait(1); }
    function oKey_Look() { /* Nothing yet. */ }
    function oKey_Talk() { Wait(1); }
    function room_Leave() { Wait(1); } // ccs-ignore: unlinked-handler
    function look() { oKey_Talk(); })");
  game.link_room(1, {{"Hotspot 1", {"", "look"}}});
  EXPECT_THAT(
      game.check(),
      ElementsAre("GlobalScript.asc:1 [unlinked-handler]", "GlobalScript.asc:2 [unlinked-handler]",
                  "room1.asc:1 [unlinked-handler]", "room1.asc:3 [unlinked-handler]",
                  "room1.asc:4 [unlinked-handler]", "room1.asc:5 [unlinked-handler]"));
}

TEST(MisspeltHandler, IsANearMissThatNothingCalls) {
  EXPECT_THAT(lines_with("misspelt-handler", R"(void repeatedly_execute_alway() {}
    int on_keypress() { return 1; }
    void Game_Start() { Wait(1); }
    void on_call(int value) { Wait(value); }
    void on_key_release() { Wait(1); }
    void game_restart() { Wait(1); }
    void on_fall() { Wait(1); }
    void _on_event() { Wait(1); }
    void OnMouseClick() { Wait(1); }
    void repeatedly_executes() { Wait(1); }
    void repeatedly_execute() { OnMouseClick(); })"),
              ElementsAre(1, 2, 3, 4, 10));
}

TEST(MisspeltHandler, IsAlsoARightNameInTheWrongScript) {
  CheckedGame game;
  game.add_module("Tools", "import void OnEvent();",
                  "void unhandled_event() { Wait(1); }\nvoid OnEvent() { Wait(1); }");
  game.add_room(1, "void on_key_press() { Wait(1); }\nvoid repeatedly_execute() { Wait(1); }");
  EXPECT_THAT(game.check(),
              ElementsAre("Tools.asc:1 [misspelt-handler]", "room1.asc:2 [misspelt-handler]"));
  game.link_room(1, {{"Room", {"", "", "", "", "", "", "repeatedly_execute"}}});
  EXPECT_THAT(game.check(), ElementsAre("Tools.asc:1 [misspelt-handler]"));
}

TEST(BlockingCall, IsWhatTheEngineRefuses) {
  EXPECT_THAT(lines_with("blocking-call", R"(void repeatedly_execute_always() {
      if (Random(9) == 0) Wait(1);
      player.Say("Hello");
      cBob.Walk(1, 2, eBlock);
      cBob.Animate(1, 2);
      cEgo.ChangeRoom(1);
      SaveGameSlot(1, "");
      cBob.Walk(1, 2);
      cBob.Animate(1, 2, 0, eNoBlock);
      cBob.ChangeRoom(1);
      cBob.FaceLocation(1, 2);
      Display("A message box has its own loop.");
      Wait(0);
    }
    void repeatedly_execute() { Wait(1); })"),
              ElementsAre(2, 3, 4, 5, 6, 7));
}

TEST(BlockingCall, DependsOnTheGamesSettings) {
  CheckedGame game;
  game.lists["Settings"] =
      xml("AlwaysDisplayTextAsSpeech", "True") + xml("TurnBeforeFacing", "True");
  game.set_ego(xml("TurnWhenFacing", "False"));
  game.add_module("A", "", R"(void dialog_options_render() { Display("");
    cBob.FaceLocation(1, 2);
    cEgo.FaceLocation(1, 2); })");
  EXPECT_THAT(game.check(), ElementsAre("A.asc:1 [blocking-call]", "A.asc:2 [blocking-call]"));
}

TEST(BlockingCall, InGameStartMustBeCertain) {
  EXPECT_THAT(lines_with("blocking-call", R"(bool is_late;
    void pause() { if (!is_late) return; Wait(1); }
    void game_start() { pause(); player.ChangeRoom(1); if (is_late) Wait(1);
      Wait(1); })"),
              ElementsAre(4));
}

TEST(BlockingCall, ShowsTheChainAcrossModules) {
  CheckedGame game;
  game.add_module("A", "import void outer();",
                  "void inner() { Wait(1); }\nvoid outer() { if (Random(1)) outer(); inner(); }");
  game.add_room(1, "void late_repeatedly_execute_always() {\n  outer();\n}");
  EXPECT_THAT(game.check(), ElementsAre("room1.asc:2 [blocking-call]"));
  EXPECT_THAT(game.text(), HasSubstr("room1.asc:2:3: warning"));
  EXPECT_THAT(game.text(), HasSubstr("A.asc:2:40: note: 'outer' calls 'inner' here"));
  EXPECT_THAT(game.text(), HasSubstr("A.asc:1:16: note: 'inner' calls 'Wait' here"));
}

TEST(BlockingCall, FollowsConstantsThroughHelpers) {
  for (const char* body : {
           "player.Walk(1, 2, style);",
           "if (style == eBlock) Wait(1);",
           "if (style != eBlock) return; Wait(1);",
           "if (Random(1) && style == eBlock) Wait(1);",
           "if (style == eNoBlock) GiveScore(1); else Wait(1);",
           "switch (style) { case eNoBlock: break; default: Wait(1); }",
           "bool waits = true; if (style == eNoBlock) waits = false; if (waits) Wait(1);",
           "if (Random(1)) { int n = 0; if (style == eBlock) n = 5; Wait(n); }",
           "int pad[9]; for (int i = 0; i < 9; i++) { pad[i] = i; cBob.Animate(i, 2, 0, style); }",
           "while (Random(1)) { if (style == eNoBlock) break; Wait(1); }",
       }) {
    const std::string script = fmt::format(
        R"(void inner(BlockingStyle style) {{ {} }}
      void outer(this Character*, int x, BlockingStyle style) {{ inner(style); }}
      BlockingStyle chosen; export chosen;
      void repeatedly_execute_always() {{
        cBob.outer(1, eNoBlock);
        cBob.outer(1, eBlock);
        {}
      }})",
        body, std::string_view(body).ends_with("Wait(n); }") ? "" : "cBob.outer(1, chosen);");
    EXPECT_THAT(lines_with("blocking-call", script), ElementsAre(6)) << body;
  }
}

TEST(BlockingCall, TrustsAHelperThatKeepsItsArgument) {
  EXPECT_THAT(lines_with("blocking-call", R"(bool waits;
    void finish() { if (waits) Wait(1); }
    void start(bool blocks) { waits = blocks; finish(); }
    void say(String text) { if (text != null) player.Say(text); }
    void repeatedly_execute_always() { start(false); say(null); })"),
              IsEmpty());
}

TEST(BlockingCall, BelievesAStyleThatAHelperKeeps) {
  EXPECT_THAT(lines_with("blocking-call", R"(enum FadeStyle { eBlockFade = eBlock, eRepeatFade };
    FadeStyle styles[2];
    void run(int i) { if (styles[i] == eBlockFade) Wait(1); }
    void fade(int x, FadeStyle style) { styles[1] = style; GiveScore(x); run(1); }
    void repeatedly_execute_always() { fade(1, eRepeatFade); fade(919, 7);
      fade(1, eBlockFade); })"),
              ElementsAre(6));
}

TEST(NoSuchRoom, IsOnlyForThePlayer) {
  EXPECT_THAT(
      lines_with("no-such-room", R"(void go(this Character*, int room) { this.ChangeRoom(room); }
    void unused() { player.ChangeRoom(9); }
    void careful() { if (Room.Exists(9)) player.ChangeRoom(9); }
    void repeatedly_execute() { player.ChangeRoom(1); cBob.ChangeRoom(-1); cBob.go(9); careful();
      player.ChangeRoom(2);
      cEgo.ChangeRoom(-1);
      player.go(4 + 5); })"),
      ElementsAre(5, 6, 7, 2));
  EXPECT_THAT(
      lines_with("no-such-room", "void game_start() { cBob.SetAsPlayer(); cEgo.ChangeRoom(-1); }"),
      IsEmpty());
}

TEST(NoSuchRoom, KnowsWhoCanBeThePlayer) {
  EXPECT_THAT(lines_with("no-such-room", R"(void game_start() { character[0].ChangeRoom(9);
    character[1].ChangeRoom(9); character[Random(1)].ChangeRoom(9); })"),
              ElementsAre(1));
  EXPECT_THAT(lines_with("no-such-room", R"(void game_start() { cBob.SetAsPlayer();
    cBob.ChangeRoom(9);
    cEgo.ChangeRoom(9); })"),
              ElementsAre(2, 3));
}

TEST(GameChecks, TakeAMissingRoomScriptAsEmpty) {
  CheckedGame game;
  game.add_module("GlobalScript", "",
                  "void on_keypress() {}\nvoid game_start() { cEgo.ChangeRoom(-1); }");
  game.add_room(1, "");
  std::remove(game.folder().path("room1.asc").c_str());
  EXPECT_THAT(game.check(), testing::IsSupersetOf({"GlobalScript.asc:1 [misspelt-handler]",
                                                   "GlobalScript.asc:2 [no-such-room]"}));
}

TEST(BlockingCall, FollowsLoopsTextsFlagsAndZeros) {
  EXPECT_THAT(lines_with("blocking-call", R"(bool quiet, other;
    void pause(int n) { for (int i = 0; i < n; i++) Wait(1); }
    void talk(String s) { if (s != null) player.Say(s); }
    void notify() { if (!quiet) player.Say("a"); }
    void secs(float f) { Wait(FloatToInt(f * 40.0)); }
    void repeatedly_execute_always() { pause(0); talk(null); secs(0.0);
      other = true; notify();
      quiet = true; notify(); }
    void late_repeatedly_execute_always() { pause(5);
      talk("a");
      secs(1.0); })"),
              ElementsAre(7, 9, 10, 11));
}

TEST(BlockingCall, TakesTheStylesFromTheApiHeader) {
  CheckedGame game;
  const std::string_view usual = "eBlock = 919, eNoBlock = 920";
  game.api_header.replace(game.api_header.find(usual), usual.size(), "eNoBlock, eBlock");
  game.add_module(
      "A", "",
      "void repeatedly_execute_always() { cBob.Walk(1, 2, eNoBlock);\ncBob.Walk(1, 2, eBlock); }");
  EXPECT_THAT(game.check(), ElementsAre("A.asc:2 [blocking-call]"));
}

TEST(NoSuchView, IsFoundAfterALoopButNotBehindATest) {
  EXPECT_THAT(lines_with("no-such-view", R"(
    void careful() { if (Game.ViewCount >= 9) cBob.LockView(9); }
    void later() { for (int i = 0; i < 3; i++) Wait(1); int v = 8; cBob.LockView(v); })"),
              ElementsAre(3));
}

TEST(ConflictingImport, NeedsNoUseAndCoversStructs) {
  CheckedGame game;
  game.add_module("A", "import int score;", R"(float score; export score; float rate; export rate;
    struct T { import int f(int a); import int g(); }; int T::f(int a) { return a; } int T::g() { return 1; }
    struct S { int a; }; S s; export s; struct P { int a, b; }; P p; export p;)");
  game.add_module("B", "", R"(struct T { import float f(String a); import int g(); };
    struct S { int a; int b[99]; }; import S s;
    import int rate;
    struct P { int a; }; import P p;)");
  EXPECT_THAT(game.check(), testing::UnorderedElementsAre(
                                "A.ash:1 [conflicting-import]", "B.asc:1 [conflicting-import]",
                                "B.asc:2 [conflicting-import]", "B.asc:3 [conflicting-import]"));
}

TEST(NoSuchView, MindsTheSpecialValues) {
  EXPECT_THAT(
      lines_with("no-such-view", R"(void lock(int view) { if (view > 0) cBob.LockView(view); }
    void repeatedly_execute() { cBob.LockView(WALK); cBob.SpeechView = -1; cBob.SetIdleView(0, 9);
      lock(0); lock(TALK);
      int view = 0; for (int i = 0; i < 3; i++) { if (i == 2) view = 3; } cBob.LockView(view);
      cBob.LockView(2);
      cBob.SpeechView = 0;
      cBob.SetIdleView(4, 9);
      lock(7); })"),
      ElementsAre(5, 6, 7, 8));
}

TEST(NoSuchRoomOrView, IsFoundInGameFileAndDialogs) {
  CheckedGame game;
  game.add_module("GlobalScript", "", "");
  game.add_room(1, "");
  game.set_ego(xml("StartingRoom", "2"));
  game.add_dialog(0, "dTalk", "@S\nset-speech-view BOB 8\nnew-room 5\n");
  EXPECT_THAT(game.check(), ElementsAre("Game.agf:3 [no-such-room]", "Dialog 0:2 [no-such-view]",
                                        "Dialog 0:3 [no-such-room]"));
  game.lists.erase("Dialogs");
  game.set_ego(xml("StartingRoom", "1") + xml("IdleView", "0") + "\n" + xml("SpeechView", "2"));
  EXPECT_THAT(game.check(), ElementsAre("Game.agf:4 [no-such-view]"));
}

TEST(ConflictingImport, DiffersInWhatTheEngineWouldNotice) {
  struct Case {
    const char* definition;
    const char* import;
    const char* use;
    bool conflicts;
  };
  for (const auto& [definition, import, use, conflicts] : std::vector<Case>{
           {"int a = 1, x; export a, x;", "float x", "x = 1.0", true},
           {"short x; export x;", "int x", "x = 1", true},
           {"#define N 3\nint x[N]; export x;", "int x[4]", "x[0] = 1", true},
           {"int x[3]; export x;", "int x[]", "x[0] = 1", true},
           {"GUI* x; export x;", "Character* x", "x = null", true},
           {"float x() { return 1.0; }", "int x()", "x()", true},
           {"void x(int a, String b) {}", "void x(int, int = 2)", "x(1)", true},
           {"void x(this GUI*, float a) {}", "void x(this GUI*, int a)", "GUI* g; g.x(1)", true},
           {"void x() {}", "int x", "x = 1", true},
           {"bool x; export x;", "int x", "x = 1", false},
           {"#define N 3\nint x[N]; export x;", "int x[3]", "x[0] = 1", false},
           {"void x(BlockingStyle a) {}", "function x(bool a)", "x(true)", false},
           {"void x(const string a) {}", "void x(String a)", "x(\"\")", false},
           {"void x(Control* a) {}", "void x(Slider* a)", "x(null)", false},
           {"#ifdef NO\nint x;\n#endif\n#ifndef NO\nfloat x;\n#endif\nexport x;", "float x",
            "x = 1.0", false},
           {"/* float x; */ int x; export x; // float x;", "int x", "x = 1", false},
       }) {
    CheckedGame game;
    game.add_module("A", "", definition);
    game.add_module("B", fmt::format("\nimport {};", import),
                    fmt::format("void f() {{ {}; }}", use));
    game.add_room(1, fmt::format("void f() {{ {}; }}", use));
    EXPECT_EQ(game.check(), conflicts ? Lines{"B.ash:2 [conflicting-import]"} : Lines{}) << import;
  }
}

// By the compiler or by the check, which relies on it for functions.
TEST(ConflictingImport, ThatTheDefinitionSeesIsReported) {
  for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
    for (const auto& [import, definition] : std::map<std::string, std::string>{
             {"import int x[4];", "int x[3]; export x;"},
             {"import float x;", "int x; export x;"},
             {"import GUI* x;", "Character* x; export x;"},
             {"import int x();", "float x() { return 1.0; }"},
             {"import void x(int a);", "void x(float a) {}"},
         }) {
      CheckedGame game(dialect);
      game.add_module("A", import, definition);
      game.add_room(1, import.ends_with(");")   ? ""
                       : import.ends_with("];") ? "int f() { return x[0]; }"
                                                : "void f() { x = x; }");
      game.warnings_are_errors = true;
      EXPECT_FALSE(game.build().succeeded) << import;
      EXPECT_THAT(game.messages(), testing::Contains(testing::StartsWith("A.as"))) << import;
    }
  }
}

TEST(PackedHandlers, AreComparedWithTheProjectsAndItsScripts) {
  CheckedGame game;
  game.lists.erase("Views");
  game.set_ego(events_xml(0, "look"));
  game.add_module("GlobalScript", "", "void look() {}");
  game.add_room(1, "void left() {}");
  game.link_room(1, {{"Room", {"left"}}});

  const auto pack = [&](const char* look, const char* left) {
    const std::string room =
        room_file(33, {"oKey"}, {"", "hDoor"}, {.handlers = {{"Room", {left}}}});
    PackedGame packed{
        {0, {game.folder().write("packed.crm", room)}, {{"room1.crm", 0, 0, room.size()}}}, {}};
    packed.data.version = 3060200;
    packed.data.code_page = 65001;
    packed.data.rooms = {1};
    packed.data.has_elements = true;
    packed.data.characters = {{"Character", 0, "cEgo", {{"Look", look}}, "GlobalScript.asc"},
                              {"Character", 1, "cBob"}};
    game.packed_game = std::make_shared<PackedGame>(std::move(packed));
  };
  pack("look", "left");
  EXPECT_THAT(game.check(), IsEmpty());
  pack("old_look", "old_left");
  EXPECT_THAT(game.check(),
              ElementsAre("Game.agf:0 [needs-editor]", "GlobalScript.asc:0 [missing-handler]",
                          "room1.crm:0 [needs-editor]", "room1.asc:0 [missing-handler]"));
  EXPECT_TRUE(game.build().succeeded);
}

}  // namespace
}  // namespace ccs::test
