// ccs check, --watch, the settings file and the ways to turn a warning off.
#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::_;
using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;

class Checking : public CommandTest {
 protected:
  Checking() {
    write("game/agsdefns.sh", "// SCRIPT_API_v361\nimport void Display(const string text, ...);");
    write("game/Game.agf", R"(<AGSEditorDocument EditorVersion="3.6.1"><Game><Scripts>
      <Script><FileName>mods/Theirs.ash</FileName></Script>
      <Script><FileName>mods/Theirs.asc</FileName></Script>
      <Script><FileName>GlobalScript.ash</FileName></Script>
      <Script><FileName>GlobalScript.asc</FileName></Script>
    </Scripts></Game></AGSEditorDocument>)");
    write("game/mods/Theirs.ash", "import void greet();");
    write("game/mods/Theirs.asc", R"(void greet() { int idle; Display("hello"); })");
    write("game/GlobalScript.ash", "");
    write("game/GlobalScript.asc", "void game_start() { greet(); }");
  }

  // The summary of a check, with this as the global script.
  std::string check_with(std::string_view script) const {
    write("game/ccs.ini", "warnings = error\n[theirs]\nwarnings = none");
    write("game/GlobalScript.asc", script);
    return shell("ccs check game").out;
  }
};

TEST_F(Checking, FindsTheProjectAndWritesNothing) {
  const std::string before = shell("find game").out;
  for (const char* command :
       {"ccs check game", "cd game/mods && ccs check", "ccs check game/Game.agf"}) {
    EXPECT_THAT(shell(command), FieldsAre(0, "0 errors, 1 warning\n", HasSubstr("'idle'")));
  }
  EXPECT_EQ(shell("find game").out, before);
  EXPECT_THAT(shell("ccs check"), fails(2, "no Game.agf in or above"));
}

TEST_F(Checking, OneFileShowsOnlyWhatConcernsIt) {
  EXPECT_EQ(shell("ccs check game/GlobalScript.asc -Werror"), printed("0 errors, 0 warnings\n"));
  write("game/GlobalScript.ash", "oops");
  EXPECT_THAT(shell("ccs check game/mods/Theirs.asc"), FieldsAre(0, "0 errors, 1 warning\n", _));
  EXPECT_THAT(shell("ccs check game/GlobalScript.asc"),
              FieldsAre(1, _, AllOf(HasSubstr("GlobalScript.ash:1"), Not(HasSubstr("'idle'")))));
  EXPECT_EQ(shell("ccs check game/GlobalScript.ash").status, 1);
}

TEST_F(Checking, RefusesAFileThatIsNoPartOfTheGame) {
  write("game/Extra.asc", "");
  EXPECT_THAT(shell("ccs check game/Extra.asc"), fails(2, "does not list"));
  EXPECT_THAT(shell("ccs check game/Absent.asc"), fails(2, "unreadable-file"));
  write("loose.asc", "");
  EXPECT_THAT(shell("ccs check loose.asc"), fails(2, "no Game.agf beside or above"));
}

TEST_F(Checking, OptionsReplaceTheSettings) {
  write("game/ccs.ini", "warnings = error");
  EXPECT_EQ(shell("ccs check game").status, 1);
  EXPECT_EQ(shell("ccs check game -Wno-error").status, 0);
  write("game/ccs.ini", "warnings = no-unused-variable, no-undefined-import");
  EXPECT_EQ(shell("ccs check game").out, "0 errors, 0 warnings\n");
  EXPECT_EQ(shell("ccs check game -Wunused-variable").out, "0 errors, 1 warning\n");
  EXPECT_THAT(shell("ccs check game --no-settings"), fails(2, "no-api-header"));
  write("game/ccs.ini", "oops");
  EXPECT_THAT(shell("ccs build game"), fails(2, "ccs.ini:1: error[bad-settings]"));
}

TEST_F(Checking, ASectionForNoScriptIsReported) {
  write("game/ccs.ini",
        "warnings = -Wno-unused-variable\n[Theirs]\nwarnings = None\n[Thiers]\nwarnings = none");
  EXPECT_THAT(shell("ccs check game").err,
              testing::AllOf(testing::HasSubstr("section [Thiers]"),
                             testing::Not(testing::HasSubstr("[Theirs]"))));
}

TEST_F(Checking, LooseCommandsTakeTheGamesHeaderAndItsDialect) {
  write("game/ccs.ini", "warnings = no-unused-variable, no-undefined-import");
  EXPECT_EQ(shell("ccs compile game/mods/Theirs.asc -o a.o && head -c 5 a.o"), printed("SCOM\x5A"));
  EXPECT_EQ(shell("ccs compile game/mods/Theirs.asc --no-settings -o a.o && head -c 5 a.o").out,
            "SCOM\x5F");
  write_script("game/try.asc", R"(Display("%d", Random(0));)");
  EXPECT_THAT(shell("ccs run game/try.asc"), fails(1, "'Random' is not declared"));
  EXPECT_EQ(shell("ccs run --ags 4 game/try.asc"), printed("0\n"));
  write("game/ccs.ini", "plugin-header = joy.ash");
  write("game/joy.ash", "import int Random(int most);");
  EXPECT_EQ(shell("ccs run game/try.asc"), printed("0\n"));
  write("loose.asc", "");
  EXPECT_EQ(shell("ccs compile loose.asc --api-header game/agsdefns.sh -o - | head -c 5").out,
            "SCOM\x5A");
}

TEST_F(Checking, ACommentTurnsAWarningOffForItsLine) {
  constexpr const char* kClean = "0 errors, 0 warnings\n";
  constexpr const char* kOne = "1 error, 0 warnings\n";
  EXPECT_EQ(check_with("int a;"), kOne);
  EXPECT_EQ(check_with("int a; // ccs-ignore: unused-variable"), kClean);
  EXPECT_EQ(check_with("  // ccs-ignore: no-effect, unused-variable for later\r\nint a;"), kClean);
  EXPECT_EQ(check_with("int a; // ccs-ignore: unused-variable\nint b;"), kOne);
  EXPECT_EQ(check_with("// ccs-ignore: unused-variable\n\nint a;"), kOne);
  EXPECT_EQ(check_with("int a; // ccs-ignore: no-effect"), kOne);
  EXPECT_EQ(check_with("int a;\nint b;\n// ccs-ignore-file: unused-variable"), kClean);
  EXPECT_EQ(check_with("void f() { b = 1; } // ccs-ignore: undeclared-name"), kOne);

  const std::string lost = "import void lost();\r\nvoid game_start() {\r\n  lost();";
  EXPECT_EQ(check_with(lost + "\r\n}"), kOne);
  EXPECT_EQ(check_with(lost + " // ccs-ignore: undefined-import\r\n}"), kClean);
}

TEST_F(Checking, AnIncludedFilesCommentCoversOnlyThatFile) {
  write("Scripts/_part.asc", "// ccs-ignore-file: unused-variable\nint theirs;");
  write("Scripts/a.asc", "[runtime]\n#include \"_part.asc\"\nint mine;");
  EXPECT_THAT(shell("ccs host . --validate").err,
              AllOf(HasSubstr("'mine'"), Not(HasSubstr("'theirs'"))));
}

// Each line of output lets the next edit be made.
TEST_F(Checking, WatchingBuildsAgainAndOutlastsErrors) {
  EXPECT_THAT(shell(R"(mkfifo said
    timeout 100 ccs build game --watch -Wno-unused-variable >said 2>&1 &
    next() { while read -r line && [ "$line" != "waiting for changes" ]; do echo "$line"; done; }
    {
      next; echo 'void game_start() { greet(); greet(); }' >game/GlobalScript.asc
      next; mv game/Game.agf kept
      next | grep -o unreadable-file; mv kept game/Game.agf
      next; echo 'warnings = no-no-effect' >game/ccs.ini
      next; kill $!
    } <said
    ccs run game/Compiled/Scripts/Theirs.o game/Compiled/Scripts/GlobalScript.o)"),
              printed("2 compiled, 0 failed\n1 up to date\n1 compiled, 0 failed\nunreadable-file\n"
                      "2 up to date\n0 compiled, 0 failed\n2 compiled, 0 failed\nhello\nhello\n"));
}

}  // namespace
}  // namespace ccs::test
