// Dialogs are built and then run, against a script that plays the engine and says what it is asked.
#include <gmock/gmock.h>

#include "ags/project/dialog_script.h"
#include "ccscript/engine.h"
#include "tests/ags/project/test_project.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kStandInEngine = R"(
struct Character { int id; };
struct Dialog { int id; };
managed struct Player { int id; };
Character cEgo, cGuard;
Dialog dialog[2];
Player* player;
int game, inventory[3];
export cEgo, cGuard, dialog, player, game, inventory;

void Say(this Character*, const string text) { Display("%d says %s", this.id, text); }
void Shout(this Character*, const string text) { Display("%d shouts %s", this.id, text); }
void ChangeRoom(this Character*, int room) { Display("room %d", room); }
void AddInventory(this Character*, int item) { Display("gains"); }
void LoseInventory(this Character*, int item) { Display("loses"); }
void set_SpeechView(this Character*, int view) { Display("%d gets view %d", this.id, view); }
void SetOptionState(this Dialog*, int option, int state) {
  Display("dialog %d option %d state %d", this.id, option, state);
}
void GiveScore(int points) { Display("score %d", points); }
void PlaySound(int sound) { Display("sound %d", sound); }
void SetGlobalInt(int index, int value) { Display("global %d is %d", index, value); }

import int _run_dialog1(int entryPoint);
void main() {
  player = new Player;
  player.id = 9;
  cGuard.id = 1;
  dialog[1].id = 1;
  Display("-> %d", _run_dialog1(ENTRY));
}
)";

class DialogScript : public testing::Test {
 protected:
  DialogScript() {
    project.lists["Characters"] = xml("Character", xml("ID", "0") + xml("ScriptName", "cEgo")) +
                                  xml("Character", xml("ID", "1") + xml("ScriptName", "cGuard"));
    project.lists["InventoryItems"] =
        xml_item("InventoryItem", 1, "") + xml_item("InventoryItem", 2, "");
    project.add_dialog(0, "dFirst", "@S\nstop");
  }

  void build(std::string_view script, std::string_view global_script = "") {
    project.add_dialog(1, "dSecond", script);
    project.add_module("GlobalScript", "", global_script);
    project.build();
  }

  Lines run(int entry_point) {
    const Compiler compiler(
        {.dialect = Dialect::Ags3, .macros = {{"ENTRY", std::to_string(entry_point)}}});
    Lines said;
    Engine engine({.display = [&](std::string_view line) { said.emplace_back(line); }});
    const auto modules =
        engine.link({*compiler.compile({"engine.asc", kStandInEngine}),
                     project.object("GlobalScript.o"), project.object("__DialogScripts.o")});
    EXPECT_TRUE(engine.call(modules->front(), "main"));
    return said;
  }

  TestProject project;
};

TEST_F(DialogScript, SpeechGoesToItsSpeaker) {
  build(R"(// A comment.
@S  // The start.
EGO: Hello: "you" there // cut
cguard :
Player: 100%% \"sure\" \
narrator: So it began.
return)");
  EXPECT_THAT(project.messages(), ElementsAre("Dialog 1:5 [not-in-ags]"));
  EXPECT_THAT(run(0), ElementsAre(R"(0 says Hello: "you" there)", "1 says ...",
                                  R"(9 says 100%% "sure" \)", "So it began.", "-> -1"));
}

TEST_F(DialogScript, SettingsReplaceSayAndDisplay) {
  project.lists["Settings"] =
      xml("DialogScriptSayFunction", "Shout") + xml("DialogScriptNarrateFunction", "Tell");
  project.add_module("Voices",
                     "import void Tell(const string text);\n"
                     "import void Shout(this Character*, const string text);",
                     "");
  build("@1\nego: Hey\nnarrator: Hush",
        R"(void Tell(const string text) { Display("<%s>", text); })");
  EXPECT_THAT(run(1), ElementsAre("0 shouts Hey", "<Hush>", "-> -1"));
}

TEST_F(DialogScript, EachEntryPointEndsWithItsCommandOrRunsOn) {
  build("@S\nSTOP;\n@1\nnarrator: one\n@2\nnarrator: two\ngoto-dialog DFIRST\n@3\ngoto-previous");
  EXPECT_THAT(run(0), ElementsAre("-> -2"));
  EXPECT_THAT(run(1), ElementsAre("one", "two", "-> 0"));
  EXPECT_THAT(run(2), ElementsAre("two", "-> 0"));
  EXPECT_THAT(run(3), ElementsAre("-> -4"));
  EXPECT_THAT(run(4), ElementsAre("-> -1"));
}

TEST_F(DialogScript, IndentedLinesAreScriptInWhichThisIsTheDialog) {
  build(
      "@S\n  if (this.id == 1) {\noption-off 2\n\t}\n  Display(\"this\");\n  return 5;\n@1\nstop");
  EXPECT_THAT(project.messages(), ElementsAre());
  EXPECT_THAT(run(0), ElementsAre("dialog 1 option 2 state 0", "this", "-> 5"));
}

TEST_F(DialogScript, CommandsCallTheEngine) {
  build(
      "@S\noption-on1\noption-off-forever 3\nadd-inv 1\nlose-inv 2\ngive-score 5\nplay-sound 6\n"
      "set-globalint 7, 8\nset-speech-view GUARD 4\nnew-room 12");
  EXPECT_THAT(run(0), ElementsAre("dialog 1 option 1 state 1", "dialog 1 option 3 state 2", "gains",
                                  "loses", "score 5", "sound 6", "global 7 is 8", "1 gets view 4",
                                  "room 12", "-> -2"));
}

TEST_F(DialogScript, ARequestCanEndTheDialog) {
  build(
      "@S\nrun-script 1\nnarrator: on\nreturn\n@1\nrun-script 2\n@2\nrun-script "
      "107\n@3\nrun-script 12003",
      "function dialog_request(int wish) { game.stop_dialog_at_end = wish; }");
  EXPECT_THAT(run(0), ElementsAre("on", "-> -1"));
  EXPECT_THAT(run(1), ElementsAre("-> -2"));
  EXPECT_THAT(run(2), ElementsAre("room 7", "-> -2"));
  EXPECT_THAT(run(3), ElementsAre("-> 3"));
}

TEST_F(DialogScript, TheGlobalScriptNeedNotHandleRequests) {
  build("@S\nrun-script 1\nstop", "// function dialog_request(int) {}");
  EXPECT_THAT(project.messages(), ElementsAre());
  EXPECT_THAT(run(0), ElementsAre("-> -2"));
}

TEST_F(DialogScript, AnIfGovernsTheRunningOnAndTheFirstStatementOfACommand) {
  build(
      "@S\n if (false)\n@1\nnarrator: one\n if (true)\n@2\nnarrator: two\n"
      "run-script 1\n if (false)\nrun-script 2\n else Display(\"else\");\n return 7;\n@3\nstop");
  EXPECT_THAT(project.messages(), ElementsAre());
  EXPECT_THAT(run(0), ElementsAre("-> -1"));
  EXPECT_THAT(run(1), ElementsAre("one", "two", "else", "-> 7"));
}

TEST_F(DialogScript, ACommentInScriptSpansSpeechCommandsAndEntryPoints) {
  build(R"(@S
 /*
narrator: off
 //*/
narrator: on
 /* Display("off");
stop
@1
// */ does not reach the compiler
 */ Display("on again");
return)");
  EXPECT_THAT(project.messages(), ElementsAre());
  EXPECT_THAT(run(0), ElementsAre("on", "on again", "-> -1"));
  EXPECT_THAT(run(1), ElementsAre("-> -1"));
}

TEST_F(DialogScript, WhiteSpaceIsAllThatUnicodeHas) {
  build(
      "\u3000@S\u2003\n \u3000\n\u3000narrator\u00A0:\u3000a\u3000b\u3000\v\noption-off\u00A02\f\n"
      "set-globalint\u20091,\u30002\nstop\u3000// end");
  EXPECT_THAT(project.messages(), ElementsAre());
  EXPECT_THAT(run(0),
              ElementsAre("a\u3000b", "dialog 1 option 2 state 0", "global 1 is 2", "-> -2"));
}

TEST_F(DialogScript, OddFormsThatTheEditorAcceptsGiveNoWarning) {
  project.lists["Views"] = xml_item("View", 6, "TALK");
  build(R"(@ +1
set-globalint 123
set-globalint4,5
set-speech-view ego6
;give;-score 007;
narrator: "a" \\" \\
 /*
narrator: \"hidden\" \
 */
 #ifdef NEVER
narrator: \"hidden\"
 #endif
 Display("\"this\""); this.SetOptionState(1, eOptionOn); // "this
stop)");
  EXPECT_THAT(project.messages(), ElementsAre());
  EXPECT_THAT(run(1),
              ElementsAre("global 12 is 3", "global 4 is 5", "0 gets view 6", "score 7",
                          R"("a" \" \)", R"("this")", "dialog 1 option 1 state 1", "-> -2"));
}

TEST_F(DialogScript, WhatOnlyWeAcceptIsAWarningWithThePortableForm) {
  build(
      "  // early\n@\u00A01\nego: \\\"a\\\"\nego: a\\\noption-on, 1\nset-globalint 1 ,2\n"
      " Display(\"\\\\\"); this.SetOptionState(1, eOptionOn);\nreturn ;");
  Lines hints;
  for (const Diagnostic& warning : project.diagnostics()) {
    EXPECT_EQ(warning.id, "not-in-ags");
    EXPECT_EQ(warning.severity, Severity::Warning);
    hints.push_back(std::to_string(warning.place.line) + " " + warning.notes.at(0).message);
  }
  EXPECT_THAT(hints, ElementsAre("1 start the line with its '//'", "2 write '@1'",
                                 "3 write the quote alone", "4 write two, which are shown as one",
                                 "5 write 'option-on 1'", "6 write 'set-globalint 1 2'",
                                 "7 move it to a line of its own", "8 write 'return'"));
  project.disabled_warnings = {"not-in-ags"};
  project.build();
  EXPECT_THAT(project.messages(), ElementsAre());
}

TEST_F(DialogScript, TextThatTheEditorWouldChangeIsAWarning) {
  build("@S\n Display(\"%c\", '\"'); Display(\"this\");");
  EXPECT_THAT(project.messages(), ElementsAre("Dialog 1:2 [wrong-in-ags]"));
}

TEST_F(DialogScript, ACommentTurnsAWarningOff) {
  build(
      "@S\n// ccs-ignore: unused-variable\n int spare;\nreturn ; // ccs-ignore: not-in-ags\nstop");
  EXPECT_THAT(project.messages(), ElementsAre("Dialog 1:5 [ignored-dialog-line]"));
}

TEST(DialogLines, AreAlsoPlacedInTheGameFile) {
  // Each has a wrong speaker on its second line, and wrong script on its third.
  const std::vector<std::pair<std::string, Lines>> scripts = {
      {"<![CDATA[@S\nwho: &#10;\n  nonsense();]]>", {"4:1", "5:3"}},
      {"\r\n<![CDATA[@S\r\nwho: a\r\n  nonsense();]]>\r\n", {"5:1", "6:3"}},
      {"<![CDATA[@S\rwho: a\r]]><!--\n\n--><![CDATA[  nonsense();]]>", {"4:1", "7:15"}},
      {"@S&#xD;&#xA;who: &lt;&amp;#10;&#13;\n  nonsense();", {"3:0", "4:0"}},
      {"@S&#13;who: a&#010;  nonsense();", {"3:0", "3:0"}},
  };
  for (const auto& [script, places] : scripts) {
    TestProject project;
    project.lists["Dialogs"] = xml("Dialog", xml("ID", "0") + xml("Script", script));
    project.build();
    ASSERT_THAT(project.messages(),
                ElementsAre("Dialog 0:2 [unknown-speaker]", "Dialog 0:3 [undeclared-name]"));
    Lines found;
    for (const Diagnostic& error : project.diagnostics()) {
      const Place& place = error.notes.back().place;
      EXPECT_EQ(place.file, project.folder().path("Game.agf"));
      found.push_back(std::to_string(place.line) + ":" + std::to_string(place.column));
    }
    EXPECT_EQ(found, places) << script;
  }
}

TEST_F(DialogScript, AWarningOfTheWholeGameIsPlacedInTheGameFileToo) {
  project.add_module("Module", "import void Never();", "");
  build("@S\n Never();");
  ASSERT_THAT(project.messages(), ElementsAre("Dialog 1:2 [undefined-import]"));
  EXPECT_EQ(project.diagnostics()[0].notes.back().place.line, 6);
}

TEST_F(DialogScript, EveryWrongLineIsReportedAtItsOwnLine) {
  build(R"(  early();
@S
Gaurd: Halt!
optoin-on 1
option-on 4
option-off
goto-dialog dThird
ego: Too late.
@x
@4
@S
  cEgo.Say(nonsense);
stop now
@1
stop)");
  EXPECT_THAT(project.messages(),
              ElementsAre("Dialog 1:1 [code-outside-entry-point]", "Dialog 1:3 [unknown-speaker]",
                          "Dialog 1:4 [unknown-dialog-command]", "Dialog 1:5 [bad-dialog-argument]",
                          "Dialog 1:6 [bad-dialog-argument]", "Dialog 1:7 [bad-dialog-argument]",
                          "Dialog 1:8 [ignored-dialog-line]", "Dialog 1:9 [bad-entry-point]",
                          "Dialog 1:10 [bad-entry-point]", "Dialog 1:11 [bad-entry-point]",
                          "Dialog 1:13 [bad-dialog-argument]", HasSubstr("Dialog 1:12 ")));
  EXPECT_EQ(project.diagnostics()[1].notes.at(0).message, "did you mean 'guard'?");
  EXPECT_EQ(project.diagnostics()[2].notes.at(0).message, "did you mean 'option-on'?");
  EXPECT_EQ(project.diagnostics()[1].place.column, 1);
  EXPECT_EQ(project.diagnostics()[1].place.length, 5);
  EXPECT_EQ(project.diagnostics().back().place.column, 12);
  EXPECT_THAT(project.compiled(), ElementsAre("GlobalScript.o"));
}

TEST_F(DialogScript, AnErrorInGeneratedCodeQuotesTheAuthorsLine) {
  project.api_header += "\n#define GiveScore Missing\n";
  build("@S\ngive-score 5\nstop");
  ASSERT_THAT(project.messages(), ElementsAre("Dialog 1:2 [undeclared-name]"));
  const Place& place = project.diagnostics().front().place;
  EXPECT_EQ(place.source_line, "give-score 5");
  EXPECT_EQ(place.column, 1);
  EXPECT_EQ(place.length, 12);
}

TEST(DialogLines, AnErrorCanStandOnABlankOneOrPastTheLast) {
  project::Game game;
  game.dialogs.emplace_back().script = "@S\n \t\n";
  for (const std::uint32_t line : {2U, 3U, 9U}) {
    Diagnostic error;
    error.place = {"Dialog 0", line, 5, 3, "generated code"};
    project::quote_dialog_lines(game, error);
    EXPECT_EQ(error.place.column, 1);
    EXPECT_EQ(error.place.length, 0);
  }
}

TEST_F(DialogScript, MayBeEmpty) {
  build("");
  EXPECT_THAT(project.messages(), ElementsAre());
  EXPECT_THAT(run(0), ElementsAre("-> -1"));
}

TEST_F(DialogScript, EachIsASectionOfItsOwn) {
  build("@S\nstop");
  Lines names;
  for (const Section& section : project.object("__DialogScripts.o").sections) {
    names.push_back(section.name);
  }
  EXPECT_THAT(names, ElementsAre("Dialog 0", "Dialog 1", "__DialogScripts.asc"));
}

TEST(Ags4Dialog, HasNoneOfTheOldCommands) {
  TestProject project(Dialect::Ags4);
  project.add_dialog(0, "dOnly", "@S\noption-on 1\ngive-score 5\nreturn");
  EXPECT_THAT(project.build().objects, ElementsAre("DialogScripts.o"));
  EXPECT_THAT(project.messages(), ElementsAre("Dialog 0:3 [unknown-dialog-command]"));
}

}  // namespace
}  // namespace ccs::test
