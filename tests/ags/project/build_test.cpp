// Whole builds: order, failures, encodings, what is compiled again, and the check of imports.
#include <gmock/gmock.h>

#include <cstdio>

#include "ags/project/limits.h"
#include "tests/ags/project/binary_files.h"
#include "tests/ags/project/test_project.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void add_small_game(TestProject& project) {
  project.add_module("First", "import int one();", "int one() { return 1; }");
  project.add_module("Second", "import int two();", "int two() { return one() + 1; }");
  project.add_module("GlobalScript", "", "function game_start() { two(); }");
  project.add_room(7, "function enter() { two(); }");
}

TEST(Build, NamesObjectsAsTheEngineLoadsThem) {
  for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
    TestProject project(dialect);
    add_small_game(project);
    const BuildSummary summary = project.build();
    EXPECT_THAT(project.messages(), ElementsAre());
    EXPECT_TRUE(summary.succeeded);
    EXPECT_EQ(summary.compiled, 4);
    EXPECT_THAT(summary.objects, ElementsAre("First.o", "Second.o", "GlobalScript.o", "room7.o"));
    EXPECT_THAT(summary.modules, ElementsAre("First.o", "Second.o"));
    EXPECT_EQ(project.object("room7.o").version,
              dialect == Dialect::Ags3 ? kAgs3ObjectVersion : kAgs4ObjectVersion);
  }
}

TEST(Build, AModuleDoesNotSeeLaterHeaders) {
  TestProject project;
  add_small_game(project);
  project.folder().write("First.asc", "int one() { return two(); }");
  const BuildSummary summary = project.build();
  EXPECT_FALSE(summary.succeeded);
  EXPECT_EQ(summary.failed, 1);
  EXPECT_THAT(project.messages(), ElementsAre(HasSubstr("First.asc:1 ")));
  EXPECT_THAT(project.compiled(), ElementsAre("Second.o", "GlobalScript.o", "room7.o"));
}

TEST(Build, AnErrorInAHeaderIsShownOnceAndFailsAllWhoSeeIt) {
  TestProject project;
  add_small_game(project);
  project.folder().write("Second.ash", "import int two();\nimport Nonsense three();");
  EXPECT_EQ(project.build().failed, 3);
  EXPECT_THAT(project.messages(), ElementsAre(HasSubstr("Second.ash:2 ")));

  project.folder().write("Second.ash", kLfsPointer);
  EXPECT_EQ(project.build().failed, 3);
  EXPECT_THAT(project.messages(), ElementsAre("Second.ash:0 [git-lfs-pointer]"));
}

TEST(Build, RefusesAProjectThatListsOneFileOverAndOver) {
  const auto listing = [](std::size_t times) {
    std::string list;
    for (; times > 0; --times) list += xml("Script", xml("FileName", "a.ash"));
    return list;
  };
  TestProject project;
  project.lists["Scripts"] = listing(ccs::project::kMaxListedFiles);
  EXPECT_TRUE(project.load());
  project.lists["Scripts"] = listing(ccs::project::kMaxListedFiles + 1);
  EXPECT_THAT(summarise(project.load().diagnostics()),
              ElementsAre("Game.agf:0 [project-too-large]"));

  project.folder().write("a.ash", std::string(1 << 20, ' '));
  project.lists["Scripts"] = listing(ccs::project::kMaxScriptMebibytes + 1);
  EXPECT_FALSE(project.build().succeeded);
  EXPECT_THAT(project.messages(), ElementsAre("a.ash:0 [project-too-large]"));
}

TEST(Build, FindsFilesInAnyCaseAndWithEitherSlash) {
  TestProject project;
  project.folder().write("Lib/Übung eins.ASC", "int a() { return 1; }");
  project.folder().write("globalscript.asc", "");
  project.lists["Scripts"] = xml("Script", xml("FileName", "lib\\übung Eins.asc")) +
                             xml("Script", xml("FileName", "GLOBALSCRIPT.asc"));
  EXPECT_THAT(project.build().objects, ElementsAre("übung Eins.o", "GlobalScript.o"));
  EXPECT_THAT(project.messages(), ElementsAre());
  EXPECT_THAT(project.object("übung Eins.o").exports, ElementsAre("a$0"));
}

TEST(Build, AMissingScriptCountsAsEmpty) {
  TestProject project;
  project.add_module("Gone", "", "");
  std::remove(project.folder().path("Gone.asc").c_str());
  EXPECT_EQ(project.build().compiled, 1);
  EXPECT_THAT(project.messages(), ElementsAre("Gone.asc:0 [missing-script]"));

  project.warnings_are_errors = true;
  EXPECT_EQ(project.build().failed, 1);
  project.disabled_warnings = {"missing-script"};
  EXPECT_TRUE(project.build().succeeded);
  EXPECT_THAT(project.messages(), ElementsAre());
}

TEST(Build, NoObjectReplacesAnother) {
  TestProject project;
  project.add_module("lib/Room1", "", "");
  project.add_room(1, "");
  EXPECT_EQ(project.build().failed, 1);
  EXPECT_THAT(project.messages(), ElementsAre("room1.asc:0 [object-name-clash]"));
}

TEST(Build, ACommentLeftOpenEndsWithItsFile) {
  TestProject project;
  project.add_module("Open", "/* never closed", "int a() { return 1; } /* nor this");
  EXPECT_TRUE(project.build().succeeded);
  EXPECT_EQ(project.messages().size(), 2);
  EXPECT_THAT(project.object("Open.o").exports, ElementsAre("a$0"));
}

TEST(Build, AStrayByteInAUnicodeProjectMattersOnlyWhereItIsCompiled) {
  TestProject project;
  project.add_module("Old", "", "// \xA9 me\nvoid f() { Display(\"Grüße\"); }");
  project.add_dialog(0, "dFine", "@S // \xA9\nnarrator: Grüße");
  EXPECT_TRUE(project.build().succeeded);
  for (const char* name : {"Old.o", "__DialogScripts.o"}) {
    EXPECT_THAT(project.object(name).strings, HasSubstr("Grüße")) << name;
  }
  project.add_dialog(1, "dBad", "@S\nnarrator: caf\xE9");
  EXPECT_FALSE(project.build().succeeded);
  EXPECT_THAT(project.messages(), ElementsAre(HasSubstr("wrong-encoding")));
}

TEST(Build, KeepsAProjectsCodePageInItsObjects) {
  TestProject project;
  project.encoding = "windows-1251";
  project.lists["Settings"] = xml("GameTextEncoding", "ANSI");
  project.add_module("Plain", "", "#ifndef UNICODE\nvoid f() { Display(\"\xE4\xE0\"); }\n#endif");
  project.add_module("Marked", "", "\xEF\xBB\xBFvoid g() { Display(\"да\"); }");
  project.add_dialog(0, "dYes", "@S\nnarrator: \xE4\xE0");
  project.build();
  for (const char* name : {"Plain.o", "Marked.o", "__DialogScripts.o"}) {
    EXPECT_THAT(project.object(name).strings, HasSubstr("\xE4\xE0")) << name;
  }
}

TEST(Build, PluginsNeedTheirHeaders) {
  TestProject project;
  project.lists["Plugins"] = xml("Plugin", xml("FileName", "agssnow.dll"));
  project.add_room(1, "void f() { StartSnow(); }");
  project.build();
  EXPECT_EQ(project.messages().back(), "Game.agf:0 [missing-plugin-header]");

  project.plugin_headers = {{"snow.ash", "import void StartSnow();"}};
  project.build();
  EXPECT_THAT(project.messages(), ElementsAre());
}

TEST(Build, NoticesTheHeaderOfAnotherAgs) {
  TestProject project(Dialect::Ags4);
  project.api_header += "#ifdef SCRIPT_API_v360\n#endif";
  project.build();
  EXPECT_THAT(project.messages(), ElementsAre("api.sh:0 [wrong-api-header]"));
  project.api_header += "\n#ifdef SCRIPT_API_v400\n#endif";
  project.build();
  EXPECT_THAT(project.messages(), ElementsAre());
}

class Rebuild : public testing::Test {
 protected:
  Rebuild() {
    add_small_game(project);
    project.build();
  }

  Lines rebuilt() {
    project.build();
    return project.compiled();
  }

  TestProject project;
};

TEST_F(Rebuild, LeavesWhatIsUnchanged) {
  project.folder().write("First.asc", "int one() { return 1; }");
  project.lists["Settings"] = xml("GameName", "A new name");
  EXPECT_EQ(project.build().up_to_date, 4);
  EXPECT_THAT(project.compiled(), ElementsAre());
}

TEST_F(Rebuild, FollowsAScriptAHeaderOrARoom) {
  project.folder().write("First.asc", "int one() { return 2; }");
  EXPECT_THAT(rebuilt(), ElementsAre("First.o"));
  project.folder().write("Second.ash", "import int two(int extra = 0);\n#define UNUSED");
  project.folder().write("Second.asc", "int two(int extra) { return extra; }");
  EXPECT_THAT(rebuilt(), ElementsAre("Second.o", "GlobalScript.o", "room7.o"));
  project.folder().write("room7.crm", room_file(33, {"oNew"}, {}));
  EXPECT_THAT(rebuilt(), ElementsAre("room7.o"));
}

TEST_F(Rebuild, FollowsWhatEveryScriptDependsOn) {
  project.lists["Settings"] = xml("DebugMode", "False");
  EXPECT_EQ(rebuilt().size(), 4);
  project.lists["Views"] = xml_item("View", 1, "vNew");
  EXPECT_EQ(rebuilt().size(), 4);
  project.api_header += "// Newer.";
  EXPECT_EQ(rebuilt().size(), 4);
  project.plugin_headers = {{"plugin.ash", ""}};
  EXPECT_EQ(rebuilt().size(), 4);
  project.encoding = "windows-1250";
  EXPECT_EQ(rebuilt().size(), 4);
  project.encoding = "windows-1251";
  EXPECT_EQ(rebuilt().size(), 4);
  project.warnings_are_errors = true;
  EXPECT_EQ(rebuilt().size(), 4);
}

TEST_F(Rebuild, ChecksTheImportsOfObjectsThatItKeeps) {
  project.folder().write("First.asc", "");
  EXPECT_THAT(rebuilt(), ElementsAre("First.o"));
  EXPECT_THAT(project.messages(), ElementsAre("Second.asc:1 [undefined-import]"));
}

// The first note on each warning of a game with these scripts.
Lines import_hints(std::string_view module, std::string_view global, std::string_view room = "") {
  TestProject project;
  project.add_module("Module", "", module);
  project.add_module("GlobalScript", "", global);
  project.add_room(1, room);
  project.build();
  Lines hints;
  for (const Diagnostic& warning : project.diagnostics()) {
    EXPECT_EQ(warning.id, "undefined-import");
    hints.push_back(warning.notes.empty() ? warning.message : warning.notes.front().message);
  }
  return hints;
}

TEST(ImportCheck, SaysWhyANameIsNotFound) {
  constexpr const char* kCaller = "import int score(int a); int f() { return score(1); }";
  EXPECT_THAT(import_hints(kCaller, "int score(int a) { return a; }"), ElementsAre());
  EXPECT_THAT(import_hints(kCaller, "int score() { return 0; }"),
              ElementsAre(HasSubstr("number of parameters")));
  EXPECT_THAT(import_hints(kCaller, "int Score(int a) { return a; }"),
              ElementsAre("did you mean 'Score'?"));
  EXPECT_THAT(import_hints(kCaller, "", "int score(int a) { return a; }"),
              ElementsAre(HasSubstr("what a room defines")));
  EXPECT_THAT(import_hints("import int lives; int f() { return lives; }", ""),
              ElementsAre(HasSubstr("'export lives;'")));
}

TEST(ImportCheck, WarnsOnceOfEachNameThatIsUsed) {
  constexpr const char* kCaller = "import void used(); import void unused(); void f() { used(); }";
  EXPECT_THAT(import_hints("", kCaller, kCaller),
              ElementsAre("'used' is imported, but nothing defines it, so the game will not load"));
}

TEST(ImportCheck, KnowsWhatTheEngineDefinesEvenIfItIsHidden) {
  EXPECT_THAT(import_hints("import void Retired(); void f(Object* o) { Retired(); o.X = o.X + 1; }",
                           "int g(int a[]) { player.Say(\"\"); return a.Length; }"),
              ElementsAre());
  EXPECT_THAT(import_hints("import void Say(this Object*); void f(Object* o) { o.Say(); }", ""),
              ElementsAre(HasSubstr("'Object::Say' is imported")));
}

}  // namespace
}  // namespace ccs::test
