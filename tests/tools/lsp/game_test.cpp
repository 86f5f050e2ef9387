// AGS projects: their generated names, and the scripts and handlers in their XML.
#include <chrono>
#include <filesystem>

#include "tests/ags/project/binary_files.h"
#include "tests/ags/project/test_project.h"
#include "tests/tools/lsp/editor.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Each list of Game.agf is on a line of its own, from the third on and in the order of their names.
class Game : public testing::Test {
 protected:
  explicit Game(Dialect dialect = Dialect::Ags3) : project(dialect) {
    project.folder().write("agsdefns.sh", kApiHeader);
    project.lists["Characters"] =
        "<Character><ID>0</ID><Name>cEgo</Name><Interactions>\n"
        "<Event Index=\"0\">cEgo_Look</Event></Interactions></Character>";
    project.add_module("Tools", "import int Twice(int n);", "int Twice(int n) { return n * 2; }");
    project.add_module("GlobalScript", "", "function cEgo_Look() {}\nfunction game_start() {}\n");
  }

  std::string saved() const {
    project.write_agf();
    return project.folder().path();
  }

  // The text at each of a rename's edits in that file, whose columns must be bytes.
  Texts edited_in(const std::string& name, Editor& editor) const {
    const lsp::Text text(read_text(project.folder().path(name)));
    Texts found;
    Json edit = editor.ask("rename", {{"newName", "Other"}});
    if (edit.contains("message")) return {edit["message"].get<std::string>()};
    for (const Json& each : edit["changes"][editor.uri(name)]) {
      const std::size_t begin = each["range"]["start"]["character"];
      const std::size_t end = each["range"]["end"]["character"];
      found.emplace_back(text.line(each["range"]["start"]["line"]).substr(begin, end - begin));
    }
    return found;
  }

  TestProject project;
};

class Ags4Game : public Game {
 protected:
  Ags4Game() : Game(Dialect::Ags4) {}
};

TEST_F(Game, HasDiagnosticsOfTheWholeGameWithNoFileOpen) {
  project.add_room(1, "import void Lost();\nfunction on_call(int n) { Lost(); }");
  project.add_dialog(0, "dTalk", "@S\r\nEgo: Hello\r\n  Twise(1);\r\nstop");
  Editor editor(saved());
  EXPECT_EQ(editor.diagnostics(),
            (Texts{"Game.agf 6:2-6:7 undeclared-name", "room1.asc 1:0-1:35 undefined-import"}));
  editor.open("GlobalScript.asc", "");
  EXPECT_THAT(editor.diagnostics(), testing::Contains(HasSubstr("3:0-3:74 missing-handler")));
}

TEST_F(Game, DropsACheckOfTheWholeThatAnEditHasOvertaken) {
  using namespace std::chrono_literals;
  Editor editor(saved());
  editor.open("GlobalScript.asc", "$0");
  while (editor.server.patience() != 10ms) editor.server.work();
  editor.type("function cEgo_Look() {}");
  EXPECT_EQ(editor.diagnostics(), Texts{});
  for (const Json& message : editor.received)
    EXPECT_THAT(message.dump(), testing::Not(HasSubstr("missing-handler")));
}

TEST_F(Game, OffersGeneratedNamesAndLinkedHandlers) {
  project.add_room(1, "", {"oKey"});
  Editor editor(saved());
  editor.open("room1.asc", "void f() { oK$0");
  EXPECT_EQ(editor.completions().at(0), "oKey");
  editor.open("GlobalScript.asc", "function $0");
  EXPECT_EQ(editor.ask("completion")["items"][0]["detail"],
            "function cEgo_Look(Character *theCharacter, CursorMode mode)");
  editor.open("Tools.asc", "void f() { cE$0go.Say(\"\"); }");
  EXPECT_THAT(editor.places(editor.ask("definition")), ElementsAre(HasSubstr("Game.agf 2:")));
  EXPECT_THAT(editor.places(editor.ask("prepareRename")), ElementsAre(HasSubstr("AGS Editor")));
}

TEST_F(Game, RenamesInDialogsHoweverTheyAreWritten) {
  project.add_dialog(0, "dOne", "@S\r\nEgo: Twice\r\n  if (1 < 2) Twice(1);\r\nstop");
  project.add_dialog(1, "dTwo", "@S\n  Display(\"]]]]><![CDATA[>\"); Twice(2);\nstop");
  project.lists["Dialogs"] +=
      "<Dialog><ID>2</ID><Script>@S&#xD;&#xA;  if (1 &lt; 2 &amp;&amp; '&#233;') Twice(3);&#10;"
      "stop</Script></Dialog>";
  Editor editor(saved());
  editor.open_at("Tools.ash", "Twice");
  EXPECT_EQ(edited_in("Game.agf", editor), Texts(3, "Twice"));
  editor.open_at("Game.agf", "Twice(3)");
  EXPECT_EQ(editor.places(editor.ask("definition")), Texts{"Tools.asc 0:4-0:9"});
  editor.type("this.Set");
  EXPECT_EQ(editor.completions(), Texts{"SetOptionState"});
}

TEST_F(Game, RenamesHandlersAndTheFunctionOfSpeech) {
  project.add_module("Talk", "import void Speak(this Character*, String text);",
                     "void Speak(this Character*, String text) {}\nvoid cEgo_Look() {}");
  project.lists["Settings"] += xml("DialogScriptSayFunction", "Speak");
  project.add_dialog(0, "dOne", "@S\nEgo: Hello\nstop");
  Editor editor(saved());
  editor.open_at("GlobalScript.asc", "cEgo_Look");
  EXPECT_EQ(edited_in("Game.agf", editor), Texts{"cEgo_Look"});
  editor.open_at("Talk.asc", "cEgo_Look");
  EXPECT_EQ(edited_in("Game.agf", editor), Texts{});
  editor.open_at("Talk.asc", "Speak");
  EXPECT_EQ(edited_in("Game.agf", editor), Texts{"Speak"});
  editor.open_at("GlobalScript.asc", "game_start");
  EXPECT_EQ(edited_in("Game.agf", editor), Texts{"AGS calls 'game_start' by this name"});
  editor.open_at("Tools.asc", "Twice");
  EXPECT_EQ(editor.ask("rename", {{"newName", "on_event"}})["message"],
            "AGS calls 'on_event' by this name");
}

TEST_F(Game, RefusesToRenameWhatABinaryRoomNames) {
  project.add_room(1, "function room_Load() {}\nvoid helper() {}");
  project.folder().write("room1.crm",
                         room_file(33, {}, {}, {.handlers = {{"Room", {"room_Load"}}}}));
  Editor editor(saved());
  editor.open_at("room1.asc", "room_Load");
  EXPECT_THAT(edited_in("room1.asc", editor), ElementsAre(HasSubstr("in room1.crm, which only")));
  editor.open_at("room1.asc", "helper");
  EXPECT_EQ(edited_in("room1.asc", editor), Texts{"helper"});
  std::filesystem::remove(native(project.folder().path("room1.crm")));
  EXPECT_THAT(edited_in("room1.asc", editor), ElementsAre(HasSubstr("cannot be read")));
}

TEST_F(Ags4Game, RenamesAHandlerInARoomsData) {
  project.add_room(1, "function room_Load() {}");
  project.folder().write("Rooms/1/data.xml", "<Room>\n<OnLoad>room_Load</OnLoad></Room>");
  Editor editor(saved());
  editor.open_at("Rooms/1/room1.asc", "room_Load");
  EXPECT_EQ(edited_in("Rooms/1/data.xml", editor), Texts{"room_Load"});
  editor.open("Rooms/1/room1.asc", "function Other() {}");
  editor.open("Rooms/1/data.xml", "<Room>\n<OnLoad>Other</OnLoad></Room>");
  EXPECT_EQ(editor.diagnostics(), Texts{});
}

TEST_F(Game, CountsTheCharactersOfFilesInACodePage) {
  project.encoding = "windows-1252";
  project.add_room(1, "/* \xE9\x81 */ int f() { return Twice(1); }");
  project.add_dialog(0, "dOne", "@S\n  /* \xE9 */ Twice(1);\nstop");
  Editor editor(saved());
  editor.open_at("Tools.ash", "Twice");
  EXPECT_EQ(editor.places(editor.ask("references")),
            (Texts{"Game.agf 5:10-5:15", "room1.asc 0:26-0:31"}));
}

TEST_F(Game, WarnsBeforeAnEditorCanSpoilACodePage) {
  project.encoding = "windows-1252";
  project.add_room(1, "/* \xE9 */ int f() { return Twice(1); }");
  Editor plain(saved());
  plain.open_at("Tools.ash", "Twice");
  plain.ask("rename", {{"newName", "Other"}});
  EXPECT_THAT(plain.received.back().dump(), HasSubstr("room1.asc is not in UTF-8"));

  Editor able(saved(), R"({"workspace": {"workspaceEdit":
      {"documentChanges": true, "changeAnnotationSupport": {}}}})");
  able.open_at("Tools.ash", "Twice");
  Json edit = able.ask("rename", {{"newName", "Other"}});
  const std::string id = edit["documentChanges"][2]["edits"][0]["annotationId"];
  EXPECT_EQ(edit["changeAnnotations"][id]["needsConfirmation"], true);
  EXPECT_FALSE(edit["documentChanges"][0]["edits"][0].contains("annotationId"));
  able.open("room1.asc", "/* \xEF\xBF\xBD */");
  EXPECT_THAT(able.received.back().dump(), HasSubstr("saving it would lose"));
}

TEST_F(Game, TrustsAnEditorThatKnowsItsCodePage) {
  project.encoding = "windows-1252";
  project.add_room(1, "/* \xE9 */ int f() { return Twice(1); }");
  Editor editor("");
  editor.request("initialize", {{"rootPath", saved()},
                                {"initializationOptions", {{"opensInGameEncoding", true}}}});
  const Json found = editor.request("workspace/symbol", {{"query", "Twice"}}).at(0)["location"];
  const Json edit =
      editor.request("textDocument/rename", {{"textDocument", {{"uri", found["uri"]}}},
                                             {"position", found["range"]["start"]},
                                             {"newName", "Other"}});
  EXPECT_EQ(edit["changes"].size(), 3U);
  EXPECT_FALSE(editor.received.back().contains("method"));
}

TEST_F(Game, IsForgottenWithItsFolder) {
  project.add_room(1, "int a = b; export a;");
  Editor editor(saved());
  EXPECT_EQ(editor.diagnostics().size(), 1U);
  const Json folder = {{"uri", editor.uri("")}};
  editor.notify("workspace/didChangeWorkspaceFolders",
                {{"event", {{"removed", Json::array({folder})}}}});
  EXPECT_EQ(editor.diagnostics(), Texts{});
}

TEST_F(Game, OffersFixesThatReachOtherFiles) {
  project.add_module("Score", "", "int score;\n");
  project.add_room(1, "void f() { score++; }");
  Editor editor(saved());
  editor.open_at("room1.asc", "score");
  editor.server.settle();
  const Json found = editor.published[editor.uri("room1.asc")];
  EXPECT_THAT(found[0]["message"].get<std::string>(), HasSubstr("no header imports it"));
  const Json actions = editor.ask(
      "codeAction", {{"range", found[0]["range"]}, {"context", {{"diagnostics", found}}}});
  EXPECT_EQ(actions[0]["title"], "Add 'import int score;' to Score.ash, and export it");
  EXPECT_EQ(editor.places(actions[0]["edit"]), (Texts{"Score.asc 0:10-0:10", "Score.ash 0:0-0:0"}));
}

TEST_F(Game, OffersNoFixThatWouldReplaceALineOfSpeech) {
  project.lists["Settings"] += xml("DialogScriptNarrateFunction", "Twise");
  project.add_dialog(0, "dOne", "@S\n  Twise(1);\nnarrator: Hello\n  Twice(2);\nstop");
  Editor editor(saved());
  editor.open_at("Game.agf", "Twise(1)");
  const Json start = editor.cursor;
  editor.open_at("Game.agf", "Twice(2)");
  const Json actions =
      editor.ask("codeAction", {{"range", {{"start", start}, {"end", editor.cursor}}}});
  ASSERT_EQ(actions.size(), 1U);
  EXPECT_EQ(actions[0]["edit"]["changes"][editor.uri("Game.agf")][0]["range"]["start"], start);
}

TEST_F(Game, ChecksTestsWithTheirOwnNames) {
  project.add_room(1, "", {"oKey"});
  project.folder().write("tests/Help.ash", "import void Help();");
  project.folder().write("tests/a_test.asc",
                         "void test_a() { Play.Look(oKey); Help(); Assert.Equal(2, Twice(1)); }");
  Editor editor(saved());
  EXPECT_EQ(editor.diagnostics(), Texts{});
  editor.open_at("Tools.ash", "Twice");
  EXPECT_EQ(edited_in("tests/a_test.asc", editor), Texts{"Twice"});
}

TEST_F(Game, SaysWhatKeepsItFromBeingCheckedUntilThatIsFixed) {
  std::filesystem::remove(native(project.folder().path("agsdefns.sh")));
  Editor editor(saved());
  editor.open("Tools.asc", "int own; void f() { ow$0");
  EXPECT_THAT(editor.diagnostics(),
              ElementsAre(HasSubstr("no-api-header"), HasSubstr("no-api-header")));
  EXPECT_EQ(editor.completions().at(0), "own");
  project.folder().write("agsdefns.sh", kApiHeader);
  editor.open_at("Tools.asc", "Twice");
  EXPECT_EQ(editor.diagnostics(), Texts{});
  editor.open("Game.agf", "<AGSEditorDocument>");
  EXPECT_THAT(editor.diagnostics(), testing::Contains(HasSubstr("damaged-project")));
  editor.open_at("Tools.asc", "Twice");
  EXPECT_TRUE(editor.ask("hover").contains("contents"));
  EXPECT_THAT(editor.places(editor.ask("prepareRename")), ElementsAre(HasSubstr("well-formed")));
}

}  // namespace
}  // namespace ccs::test
