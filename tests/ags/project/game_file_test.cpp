// Reading Game.agf: settings, damage, and the code that is generated from its lists.
#include <gmock/gmock.h>

#include "ags/project/generated_code.h"
#include "support/os/files.h"
#include "tests/ags/project/binary_files.h"
#include "tests/ags/project/test_project.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

Lines macros(const TestProject& project) {
  const CompileOptions options = project.load()->options();
  Lines names;
  for (const Macro& macro : options.macros) names.push_back(macro.name);
  return names;
}

project::Game read(const TestProject& project) {
  return *project::read_game("Game.agf", read_text(project.write_agf()), "");
}

Lines errors_of(std::string_view bytes) {
  const TemporaryFolder folder;
  return summarise(Project::load(folder.write("Game.agf", bytes)).diagnostics());
}

TEST(Settings, BecomeMacrosAndOptions) {
  TestProject project;
  EXPECT_THAT(macros(project),
              UnorderedElementsAre("DEBUG", "STRICT", "NEW_DIALOGOPTS_API", "NEW_KEYINPUT_API"));

  project.lists["Settings"] =
      xml("DebugMode", "False") + xml("EnforceObjectBasedScript", "False") +
      xml("EnforceNewAudio", "True") + xml("UseOldCustomDialogOptionsAPI", "True") +
      xml("UseOldKeyboardHandling", "True") + xml("LeftToRightPrecedence", "False") +
      xml("EnforceNewStrings", "False") + xml("ScriptAPIVersion", "v360") +
      xml("ScriptCompatLevel", "v341");
  const CompileOptions options = project.load()->options();
  EXPECT_THAT(macros(project), ElementsAre("STRICT_AUDIO"));
  EXPECT_EQ(options.dialect, Dialect::Ags3);
  EXPECT_FALSE(options.left_to_right);
  EXPECT_TRUE(options.old_strings);
  EXPECT_EQ(options.api_level, "v360");
  EXPECT_EQ(options.compat_level, "v341");
}

TEST(Settings, OfOldEditorsGetWhatTodaysEditorGivesThem) {
  TestProject project;
  for (const auto& [version, level] : std::map<std::string, std::string>{{"3.1.2", "v321"},
                                                                         {"3.3.3", "v330"},
                                                                         {"3.3.4", "v334"},
                                                                         {"3.3.5", "v335"},
                                                                         {"3.4.0", ""}}) {
    project.root_attributes = "VersionIndex='7' EditorVersion='" + version + "'";
    EXPECT_EQ(project.load()->options().compat_level, level) << version;
    EXPECT_THAT(macros(project), UnorderedElementsAre("DEBUG", "STRICT"));
  }
  project.lists["Settings"] = xml("ScriptAPIVersion", "v340");
  EXPECT_EQ(project.load()->options().api_level, "");
}

TEST(Settings, ThatAgs4DroppedAreIgnored) {
  TestProject project;
  project.root_attributes = "EditorVersion='3.99.105.0'";
  project.lists["Settings"] =
      xml("LeftToRightPrecedence", "False") + xml("EnforceNewStrings", "False");
  const CompileOptions options = project.load()->options();
  EXPECT_EQ(options.dialect, Dialect::Ags4);
  EXPECT_TRUE(options.left_to_right);
  EXPECT_FALSE(options.old_strings);
}

TEST(Settings, ALevelFromANewerEditorIsAWarning) {
  TestProject project;
  project.lists["Settings"] = xml("ScriptAPIVersion", "v370");
  EXPECT_TRUE(project.build().succeeded);
  EXPECT_THAT(project.messages(), ElementsAre("Game.agf:3 [newer-api-level]"));
}

TEST(GameFile, IsFoundInAFolderInAnyCase) {
  const TemporaryFolder folder;
  const std::string path = folder.write("game.AGF", read_text(TestProject().write_agf()));
  EXPECT_TRUE(is_same_file(Project::load(folder.path())->path(), path));
}

TEST(GameFile, DamageIsReportedAtItsLine) {
  EXPECT_THAT(errors_of(""), ElementsAre("Game.agf:1 [damaged-project]"));
  EXPECT_THAT(errors_of("<AGSEditorDocument>\n<Game>\n</Gme>"),
              ElementsAre("Game.agf:3 [damaged-project]"));
  EXPECT_THAT(errors_of("\n<html/>"), ElementsAre("Game.agf:2 [damaged-project]"));
  EXPECT_THAT(errors_of("<AGSEditorDocument/>"), ElementsAre("Game.agf:1 [damaged-project]"));
  EXPECT_THAT(errors_of("<AGSEditorDocument>\n<<<<<<< HEAD\n"),
              ElementsAre("Game.agf:2 [damaged-project]"));
  EXPECT_THAT(errors_of(kLfsPointer), ElementsAre("Game.agf:0 [git-lfs-pointer]"));
  EXPECT_THAT(errors_of("<?xml version='1.0' encoding='klingon'?>"),
              ElementsAre("Game.agf:0 [unknown-encoding]"));
}

TEST(GameFile, AValueThatMakesNoSenseIsNamed) {
  TestProject project;
  project.lists["Rooms"] = xml("UnloadedRoom", xml("Number", "../1"));
  EXPECT_EQ(project.load().diagnostics().at(0).message,
            "this <UnloadedRoom> needs a number as its <Number>, not '../1'");
  project.lists["Scripts"] = xml("Script", xml("FileName", "two\nlines.asc"));
  EXPECT_EQ(project.load().diagnostics().at(0).message,
            "this <Script> needs a <FileName> that a file could have");
  project.lists["Settings"] = xml("DebugMode", "maybe");
  EXPECT_EQ(project.load().diagnostics().at(0).message,
            "<DebugMode> must be True or False, not 'maybe'");
}

TEST(GameFile, FoldersMayNestToAnyDepth) {
  TestProject project;
  std::string& views = project.lists["Views"];
  for (int i = 0; i < 100000; ++i) views += "<SubFolders>";
  views += xml_item("View", 4, "Deep");
  for (int i = 0; i < 100000; ++i) views += "</SubFolders>";
  EXPECT_EQ(read(project).views.at(0).name, "Deep");
}

TEST(GameFile, SubfoldersComeFirstAndHeadersBeforeTheirScripts) {
  const auto listed = [](const char* half, const char* file) {
    return xml(half, xml("Script", xml("FileName", file)));
  };
  TestProject project;
  project.lists["Scripts"] =
      xml("ScriptFolder", xml("ScriptAndHeader", listed("ScriptAndHeader_Script", "b.asc") +
                                                     listed("ScriptAndHeader_Header", "b.ash")) +
                              xml("SubFolders", listed("ScriptFolder", "a.asc")));
  Lines files;
  for (const project::ListedScript& script : read(project).scripts) files.push_back(script.file);
  EXPECT_THAT(files, ElementsAre("a.asc", "b.ash", "b.asc"));
}

void add_one_of_each(TestProject& project) {
  auto& lists = project.lists;
  lists["Cursors"] = xml_item("MouseCursor", 0, "Walk to") + xml_item("MouseCursor", 1, "");
  lists["Fonts"] = xml_item("Font", 2, "Big (bold)");
  lists["Characters"] = xml("Character", xml("ID", "0") + xml("ScriptName", "cEgo")) +
                        xml("Character", xml("ID", "1") + xml("ScriptName", "c500"));
  lists["AudioClips"] = xml("AudioClip", xml("ScriptName", "aBell"));
  lists["InventoryItems"] = xml_item("InventoryItem", 1, "iKey");
  lists["Views"] = xml("View", xml("ID", "3") + xml("ScriptName", "vWalk"));
  lists["GUIs"] =
      xml("GUIMain", xml_item("NormalGUI", 0, "gMenu") +
                         xml("Controls", xml_item("GUIInventory", 0, "invMain") +
                                             xml_item("GUIListBox", 1, "lstSaves"))) +
      xml("GUIMain", xml_item("TextWindowGUI", 1, "") +
                         xml("Controls", xml_item("GUITextWindowEdge", 0, "btnHidden")));
}

TEST(GeneratedHeader, DeclaresStructsForAgs3) {
  TestProject project;
  add_one_of_each(project);
  EXPECT_EQ(game_header(read(project), Dialect::Ags3, "#define AGS_MAX_HOTSPOTS 50").text,
            R"(enum CursorMode {
  eModeWalkto = 0
};
enum FontType {
  eUndefinedFont = -2,
  eNullFont = -1,
  eFontBigbold = 2
};
import Character character[2];
#define EGO 0
import Character cEgo;
import Character c500;
enum AudioType {
  eDummyAudioType__ = 99
};
import AudioClip aBell;
import InventoryItem inventory[2];
import InventoryItem iKey;
import GUI gui[2];
import GUI gMenu;
#define MENU FindGUIID("MENU")
import InvWindow invMain;
import ListBox lstSaves;
#define VWALK 3
)");
}

TEST(GeneratedHeader, DeclaresPointersForAgs4) {
  TestProject project;
  add_one_of_each(project);
  const std::string text = game_header(read(project), Dialect::Ags4).text;
  EXPECT_THAT(text, HasSubstr("import readonly Character *cEgo;\n"));
  EXPECT_THAT(text, HasSubstr("import AudioClip *aBell;\n"));
  EXPECT_THAT(text, HasSubstr("import readonly Dialog *dialog[1];\n"));
}

TEST(GlobalVariables, AreImportedDefinedAndExported) {
  const auto variable = [](const char* type, const char* name, const char* value,
                           const char* kind) {
    return xml("GlobalVariable", xml("Type", type) + xml("Name", name) +
                                     xml("DefaultValue", value) + xml("ArrayType", kind) +
                                     xml("ArraySize", "4"));
  };
  TestProject project;
  project.lists["GlobalVariables"] =
      variable("bool", "seen", "True", "None") + variable("String", "motto", R"(a "b" \)", "None") +
      variable("int", "scores", "1", "Array") + variable("String", "names", "", "DynamicArray") +
      variable("Character*", "guide", "", "None");
  EXPECT_EQ(variables_script(read(project)).text, R"(bool seen = true; export seen;
String motto; export motto;
int scores[4]; export scores;
String names[]; export names;
Character* guide; export guide;
function game_start() {
  motto = "a \"b\" \\";
}
)");
  project.add_room(1, "int f() { return seen + scores[3] + motto.Length + guide.id; }");
  EXPECT_THAT(project.build().modules, ElementsAre("_GlobalVariables.o"));
  EXPECT_THAT(project.messages(), ElementsAre());
}

}  // namespace
}  // namespace ccs::test
