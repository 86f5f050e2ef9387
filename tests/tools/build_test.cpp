// ccs build as a user sees it. tests/ags/project/ covers what a build makes of a project.
#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::StartsWith;

class Building : public CommandTest {
 protected:
  Building() {
    write("api.sh", "import void Display(const string text, ...);");
    write("my game/Game.agf", R"(<AGSEditorDocument EditorVersion="3.6.1"><Game><Scripts>
      <Script><FileName>Greeter.ash</FileName></Script>
      <Script><FileName>Greeter.asc</FileName></Script>
      <Script><FileName>GlobalScript.asc</FileName></Script>
    </Scripts></Game></AGSEditorDocument>)");
    write("my game/Greeter.ash", "import void greet();");
    write("my game/Greeter.asc", R"(void greet() { Display("hello"); })");
    write("my game/GlobalScript.asc", "void game_start() { greet(); }");
  }

  Ended build(const std::string& options = "") const {
    return shell("ccs build 'my game/Game.agf' --api-header api.sh -o out " + options);
  }
};

TEST_F(Building, WritesObjectsThatRun) {
  EXPECT_EQ(build("-j 2"), printed("2 compiled, 0 failed\n"));
  EXPECT_EQ(read("out/ScriptModules.lst"), "Greeter.o\n");
  EXPECT_EQ(shell("ccs run out/Greeter.o out/GlobalScript.o"), printed("hello\n"));
}

TEST_F(Building, TakesAFolderAndWritesIntoTheProject) {
  EXPECT_EQ(shell("ccs build 'my game' --api-header api.sh").status, 0);
  EXPECT_THAT(read("my game/Compiled/Scripts/Greeter.o"), StartsWith("SCOM\x5A"));
}

TEST_F(Building, CompilesAgainOnlyWhatChanged) {
  build();
  EXPECT_EQ(build(), printed("2 up to date\n0 compiled, 0 failed\n"));
  shell("rm out/Greeter.o");
  EXPECT_EQ(build(), printed("1 up to date\n1 compiled, 0 failed\n"));
  EXPECT_EQ(build("-D EXTRA"), printed("2 compiled, 0 failed\n"));
}

TEST_F(Building, AScriptThatFailsKeepsItsObject) {
  build();
  const std::string before = read("out/Greeter.o");
  write("my game/Greeter.asc", "\nvoid greet() {");
  write("my game/GlobalScript.asc", "");
  EXPECT_THAT(build(),
              FieldsAre(1, "1 compiled, 1 failed\n", StartsWith("my game/Greeter.asc:2:")));
  EXPECT_EQ(read("out/Greeter.o"), before);
}

TEST_F(Building, AMissingScriptKeepsItsObject) {
  build();
  const std::string before = read("out/Greeter.o");
  shell("rm 'my game/Greeter.asc'");
  EXPECT_THAT(build(), FieldsAre(1, testing::_, HasSubstr("error[missing-script]")));
  EXPECT_EQ(read("out/Greeter.o"), before);
}

TEST_F(Building, TheDialogsAreKeptUnderEachName) {
  const std::string without = read("my game/Game.agf");
  write("api.sh", read("api.sh") +
                      "\n#define function int\n#define RUN_DIALOG_RETURN -1\n"
                      "managed struct Dialog { int id; };");
  write("my game/Game.agf",
        std::string(without).insert(without.find("<Scripts>"),
                                    "<Dialogs><Dialog><ID>0</ID></Dialog></Dialogs>"));
  EXPECT_EQ(build(), printed("3 compiled, 0 failed\n"));
  EXPECT_EQ(build(), printed("3 up to date\n0 compiled, 0 failed\n"));
  shell("rm out/DialogScript.o");
  EXPECT_EQ(build(), printed("2 up to date\n1 compiled, 0 failed\n"));
  EXPECT_THAT(read("out/__DialogScripts.o"),
              AllOf(StartsWith("SCOM"), read("out/DialogScript.o"), read("out/DialogScripts.o")));
  write("my game/Game.agf", without);
  build();
  EXPECT_EQ(shell("ls out"), printed("GlobalScript.o\nGreeter.o\nScriptModules.lst\n"));
}

TEST_F(Building, OptionsReplaceTheProjectsLevels) {
  write(
      "plugin.ash",
      "#ifndef SCRIPT_COMPAT_v340\n#error old\n#endif\n#ifdef SCRIPT_API_v361\n#error new\n#endif");
  EXPECT_EQ(build("--plugin-header plugin.ash").status, 1);
  EXPECT_EQ(build("--plugin-header plugin.ash --api-level v360 --compat-level v340").status, 0);
}

TEST_F(Building, AnOptionReplacesTheVersion) {
  write("my game/Greeter.ash", "#ifnver 3.6\nimport void greet();\n#endif");
  EXPECT_EQ(build().status, 1);
  EXPECT_EQ(build("--override-version 3.5.1").status, 0);
  EXPECT_EQ(build("--override-version abc").status, 2);
}

TEST_F(Building, AnOptionReplacesTheDialect) {
  write("api.sh", read("api.sh") +
                      "managed struct Character {}; managed struct Dialog {};"
                      "managed struct GUI {}; managed struct InventoryItem {};");
  EXPECT_EQ(build("--ags 4"), printed("2 compiled, 0 failed\n"));
  EXPECT_THAT(read("out/Greeter.o"), StartsWith("SCOM\x5F"));
}

TEST_F(Building, WarningOptionsCoverItsOwnWarnings) {
  write("my game/Greeter.asc", "");
  EXPECT_THAT(build(),
              FieldsAre(0, "2 compiled, 0 failed\n", HasSubstr("warning[undefined-import]")));
  EXPECT_THAT(build("-Werror"), FieldsAre(1, testing::_, HasSubstr("error[undefined-import]")));
  EXPECT_EQ(build("-Werror -Wno-undefined-import"), printed("2 compiled, 0 failed\n"));
}

TEST_F(Building, SaysWhereToGetTheApiHeader) {
  EXPECT_THAT(shell("ccs build 'my game'"),
              FieldsAre(2, "", AllOf(HasSubstr("[no-api-header]"), HasSubstr("/master/Editor/"))));
}

TEST_F(Building, RefusesWhatItCannotReadOrWrite) {
  EXPECT_THAT(shell("ccs build . --api-header api.sh"),
              fails(2, "Game.agf: error[unreadable-file]"));
  EXPECT_THAT(shell("ccs build api.sh --api-header api.sh"), fails(2, "[damaged-project]"));
  EXPECT_THAT(build("--encoding klingon"), fails(2, "[unknown-encoding]"));
  write("out", "a file");
  EXPECT_THAT(build(), fails(2, "[unwritable-file]"));
}

}  // namespace
}  // namespace ccs::test
