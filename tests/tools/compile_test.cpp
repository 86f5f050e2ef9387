// ccs compile and agscc: their options, the files that they write, and the files that they read.
#include <fmt/core.h>

#include <array>

#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using namespace std::string_literals;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::StartsWith;

using Compiling = CommandTest;

TEST_F(Compiling, WritesAnObjectOfTheDialect) {
  write_script("in/a.asc", R"(Display("hi");)");
  EXPECT_EQ(shell("ccs compile in/a.asc && ccs run in/a.o"), printed("hi\n"));
  EXPECT_THAT(read("in/a.o"), StartsWith("SCOM\x5F"));
  EXPECT_EQ(shell("ccs compile -o - in/a.asc"), printed(read("in/a.o")));
  EXPECT_EQ(shell("ccs compile --ags 3 in/a.asc -o b.o && ccs run b.o"), printed("hi\n"));
  EXPECT_THAT(read("b.o"), StartsWith("SCOM\x5A"));
  EXPECT_THAT(shell("ccs compile b.o -o c.o"), fails(2, "'b.o' is compiled already"));
}

TEST_F(Compiling, HeadersAndMacrosApplyInOrder) {
  write("1.ash", "#define SUM (BASE + FLAG)");
  write("2.ash", "#ifdef SUM\n#define TOTAL SUM\n#endif");
  write_script("a.asc", R"(Display("%d %s", TOTAL, TEXT);)");
  EXPECT_EQ(shell(R"(ccs compile -H 1.ash -H 2.ash -DBASE=6 -D FLAG -D 'TEXT="a=b,[c]"' a.asc)"
                  " && ccs run a.o"),
            printed("7 a=b,[c]\n"));
}

TEST_F(Compiling, AnApiHeaderReplacesTheStandardOnes) {
  write("api.sh", "import void Shout();");
  write_script("a.asc", "Shout();");
  write_script("b.asc", R"(Display("hi");)");
  EXPECT_EQ(shell("ccs compile --api-header api.sh a.asc"), printed(""));
  EXPECT_THAT(shell("ccs compile --api-header api.sh b.asc"), fails(1, "Display"));
}

TEST_F(Compiling, LanguageSettings) {
  write_script("order.asc", R"(int a = 10; Display("%d", a - 3 - 2);)");
  EXPECT_EQ(shell("ccs run --ags 3 order.asc").out, "5\n");
  EXPECT_EQ(shell("ccs run --ags 3 --right-to-left order.asc").out, "9\n");

  write("old.asc", "string name;");
  EXPECT_THAT(shell("ccs compile --ags 3 old.asc"), fails(1, "old.asc:1:"));
  EXPECT_EQ(shell("ccs compile --ags 3 --old-strings old.asc").status, 0);

  write("levels.asc",
        "#ifdef SCRIPT_API_v360\nnew\n#endif\n#ifdef SCRIPT_COMPAT_v340\nold\n#endif\n");
  EXPECT_EQ(shell("echo $(ccs compile -E levels.asc)"), printed("new\n"));
  EXPECT_EQ(shell("echo $(ccs compile -E --api-level v350 --compat-level v321 levels.asc)"),
            printed("old\n"));
}

TEST_F(Compiling, WarningsCanBeErrorsOrOff) {
  write_script("a.asc", "int idle;");
  EXPECT_THAT(shell("ccs compile -Werror a.asc"), fails(1, "a.asc:2:5: error[unused-variable]"));
  EXPECT_EQ(shell("ls"), printed("a.asc\n"));
  EXPECT_THAT(shell("ccs compile a.asc"), FieldsAre(0, "", HasSubstr("warning[unused-variable]")));
  EXPECT_EQ(shell("ccs compile -Werror -Wno-unused-variable a.asc"), printed(""));
}

TEST_F(Compiling, PreprocessingKeepsLineNumbers) {
  write("a.asc", "#define N 3\n// Gone.\nint a[N];\n");
  EXPECT_THAT(shell("ccs compile -E a.asc"), FieldsAre(0, StartsWith("\n\nint a[3];"), ""));
  EXPECT_EQ(shell("ccs compile -E a.asc -o a.txt && ls"), printed("a.asc\na.txt\n"));
}

TEST_F(Compiling, ADepfileNamesWhatWasRead) {
  write("my game/a.ash", "");
  write("my game/a.asc", "");
  write("#1 $5.ash", "");
  EXPECT_EQ(shell("ccs compile -H '#1 $5.ash' 'my game/a.asc' --depfile -"),
            printed("my\\ game/a.o: my\\ game/a.asc \\#1\\ $$5.ash my\\ game/a.ash\n"
                    "\\#1\\ $$5.ash:\n"
                    "my\\ game/a.ash:\n"));
}

class Replacing : public CommandTest {
 protected:
  void SetUp() override {
    write("a.o", "previous");
    write("a.asc", "int big[5000]; export big;");
  }

  void expect_nothing_changed() const {
    EXPECT_EQ(shell("ls -A && cat a.o a.asc | head -c 11"), printed("a.asc\na.o\npreviousint"));
  }
};

TEST_F(Replacing, AFailedCompileLeavesThePreviousObject) {
  write("a.asc", "int broken = ;");
  EXPECT_THAT(shell("ccs compile a.asc --depfile a.d"), fails(1, "a.asc:1:14: error["));
  expect_nothing_changed();
}

TEST_F(Replacing, AFailedWriteLeavesThePreviousObject) {
  EXPECT_THAT(shell("ulimit -f 2 && ccs compile a.asc"),
              fails(2, "a.o: error[unwritable-file]: cannot write the file: File too large"));
  EXPECT_THAT(shell("ccs compile a.asc -o lost/a.o"), fails(2, "lost/a.o: error[unwritable-file]"));
  EXPECT_THAT(shell("ccs compile a.asc -o ."), fails(2, "Is a directory"));
  EXPECT_THAT(shell("ccs compile a.asc --depfile lost/a.d"), fails(2, "lost/a.d: error"));
  expect_nothing_changed();
}

TEST_F(Replacing, NoInputIsOverwritten) {
  EXPECT_THAT(shell("ccs compile a.asc -o ./a.asc"), fails(2, "a.asc: error[output-is-input]"));
  EXPECT_THAT(shell("ccs compile a.asc --depfile a.asc"), fails(2, "[output-is-input]"));
  EXPECT_THAT(shell("ccs compile a.asc --depfile a.o"), fails(2, "cannot be the same file"));
  expect_nothing_changed();
}

TEST_F(Replacing, NoOutputIsNamedLikeASource) {
  for (const std::string command : {"ccs compile a.asc -o ", "agscc a.asc -o "}) {
    EXPECT_THAT(shell(command + "Timer.SCM"), fails(2, "'ccs pack' writes those"));
    for (const char* name : {"b.asc", "b.ash", "agsdefns.sh", "Game.agf", "room1.crm"}) {
      EXPECT_THAT(shell(command + name), fails(2, "named like a source file"));
    }
  }
  EXPECT_THAT(shell("ccs compile a.asc --depfile b.asc"), fails(2, "named like a source file"));
  EXPECT_THAT(shell("ccs compile -E a.asc -o b.scm"), fails(2, "ccs pack"));
  expect_nothing_changed();
  EXPECT_EQ(shell("ccs compile -E a.asc -o b.asc"), printed(""));
}

TEST_F(Replacing, LinksPermissionsAndPipesSurvive) {
  EXPECT_EQ(shell("chmod 640 a.o && ln -s a.o link.o && ccs compile a.asc -o link.o && "
                  "test -L link.o && ls -l a.o | head -c 10 && head -c 4 a.o"),
            printed("-rw-r-----SCOM"));
  EXPECT_EQ(shell("mkfifo pipe && (ccs compile a.asc -o pipe & cmp pipe a.o) && test -p pipe"),
            printed(""));
}

TEST_F(Replacing, ALinkToADeletedFileSurvives) {
  EXPECT_THAT(shell("ln -s /proc/self/fd/1 out && (exec >gone; rm gone; ccs compile a.asc -o out)"),
              fails(2, "[unwritable-file]"));
  EXPECT_EQ(shell("test -L out"), printed(""));
}

// One script, saved in many ways. It prints an accent, and then fails on line 4.
class SavedFiles : public CommandTest {
 protected:
  static std::string script(std::string_view line_end = "\n", std::string_view accent = "é",
                            std::string_view space = " ") {
    return fmt::format(
        R"(void{2}game_start(){0}{{ // Caf{1}{0}  Display("caf{1}");{0}  AbortGame("end");{0}}})",
        line_end, accent, space);
  }

  // Of text whose bytes are code points.
  static std::string utf16(std::string_view latin1, bool big_endian) {
    std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char c : latin1) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    return bytes;
  }

  static auto ran(const std::string& file, const std::string& output = "café\n") {
    return FieldsAre(3, output, StartsWith(file + ":4: error["));
  }
};

TEST_F(SavedFiles, AllGiveTheSameOutputAndLine) {
  const auto forms = std::to_array<std::pair<const char*, std::string>>({
      {"LF", script() + "\n"},
      {"no last newline", script()},
      {"CRLF", script("\r\n") + "\r\n"},
      {"CR", script("\r") + "\r"},
      {"byte order mark", "\xEF\xBB\xBF" + script()},
      {"UTF-16LE", utf16(script("\r\n", "\xE9"), false)},
      {"UTF-16BE", utf16(script("\n", "\xE9"), true)},
      {"Windows-1252 in a comment", "/* \xE9 */" + script()},
      {"Ctrl-Z", script() + "\r\n\x1A"},
      {"NULs as padding", script() + "\0\0"s},
      {"no-break space", script("\n", "é", "\u00A0")},
  });
  for (const auto& [form, bytes] : forms) {
    write("a.asc", bytes);
    EXPECT_THAT(shell("ccs run --ags 3 a.asc"), ran("a.asc")) << form;
    EXPECT_THAT(shell("ccs run --ags 4 a.asc"), ran("a.asc")) << form;
  }
}

TEST_F(SavedFiles, ACodePageIsNamed) {
  write("a.asc", script("\n", "\xE9", "\xA0"));
  EXPECT_THAT(shell("ccs run --encoding windows-1252 a.asc"), ran("a.asc"));
  EXPECT_THAT(shell("ccs run --encoding windows-1251 a.asc"), ran("a.asc", "cafй\n"));
  EXPECT_THAT(shell("ccs run --encoding klingon a.asc"), fails(2, "klingon"));
}

TEST_F(SavedFiles, PathsMayHaveSpacesAccentsAndCapitals) {
  write("Mon jeu/Scène {1} 100%.ASC", script());
  write("Mon jeu/Scène {1} 100%.ASH", "");
  EXPECT_THAT(shell("ccs compile */*.ASC --depfile -").out, HasSubstr(".ASH:\n"));
  EXPECT_THAT(shell("ccs run */*.ASC"), ran("Mon jeu/Scène {1} 100%.ASC"));
  EXPECT_THAT(shell("ccs run */*.o"), ran("Scène {1} 100%.asc"));
}

TEST_F(SavedFiles, AModuleBringsItsHeader) {
  const auto counted = [](const std::string& text) {
    return static_cast<char>(text.size()) + "\0\0\0"s + text + '\0';
  };
  write("Dice.scm", "AGSScriptModule\0\1\0\0\0author\0about\0Dice\0001.0\0"s +
                        counted("int Roll() { return SIDES; }") +
                        counted("#define SIDES 6\r\nimport int Roll();") + std::string(12, '\0') +
                        "\x65\x6A\xF7\xB4");
  write_script("game.asc", R"(Display("%d of %d", Roll(), SIDES);)");
  EXPECT_EQ(shell("ccs run Dice.scm game.asc"), printed("6 of 6\n"));
  EXPECT_THAT(shell("ccs compile Dice.scm && ccs disasm Dice.o").out, HasSubstr("Roll$0"));
}

class Agscc : public CommandTest {
 protected:
  void SetUp() override { write("api.ash", "import void Display(const string text, ...);"); }

  // Which of the macros that the flags govern are defined.
  std::string macros(std::string_view flags) const {
    std::string script;
    for (const char* name : {"DEBUG", "STRICT", "LRPRECEDENCE", "STRICT_STRINGS", "STRICT_AUDIO",
                             "NEW_DIALOGOPTS_API", "SCRIPT_API_v360", "SCRIPT_COMPAT_v340"}) {
      script += fmt::format("#ifdef {0}\n_{0}\n#endif\n", name);
    }
    write("macros.asc", script);
    return shell(fmt::format("echo $(agscc --ags 3 -E -o - {} macros.asc | cut -c 2-)", flags)).out;
  }
};

TEST_F(Agscc, TakesListsOfHeaders) {
  write("1.ash", "#define ONE 1");
  write("2.ash", "#define TWO 2");
  write_script("a.asc", R"(Display("%d %d %d", ONE, TWO, THREE);)");
  for (const char* headers : {"-H api.ash:1.ash:2.ash", "--Headers 'api.ash;1.ash' -H2.ash"}) {
    EXPECT_EQ(shell(fmt::format("agscc {} -DTHREE=3 a.asc && ccs run a.o && rm a.o", headers)),
              printed("1 2 3\n"));
  }
  EXPECT_THAT(shell("agscc -H api.ash: a.asc"), fails(2, "'api.ash:' has an empty name"));
  EXPECT_THAT(shell("agscc -H C:/api.ash a.asc"), fails(2, "C:/api.ash: error[unreadable-file]"));
}

TEST_F(Agscc, ReadsOnlyTheHeadersThatItIsGiven) {
  write("a.ash", "#error not asked for");
  write_script("a.asc", R"(Display("hi");)");
  EXPECT_THAT(shell("agscc a.asc"), fails(1, "Display"));
  EXPECT_EQ(shell("cp api.ash agsdefns.sh && agscc -H agsdefns.sh a.asc"), printed(""));
}

TEST_F(Agscc, FlagsSetMacros) {
  EXPECT_EQ(macros(""),
            "STRICT LRPRECEDENCE STRICT_STRINGS STRICT_AUDIO NEW_DIALOGOPTS_API SCRIPT_API_v360\n");
  EXPECT_EQ(macros("-g -A v350 -C v321 -fforceobjectbasedscript=0 -flefttoright=0 "
                   "-fforcenewstrings=0 -fforcenewaudio=0 -foldcustomdialogopt"),
            "DEBUG SCRIPT_COMPAT_v340\n");
  EXPECT_EQ(macros("-A Highest -C Highest -fautoimport -fdebugrun=1 -fnoimportoverride=0"),
            macros(""));
}

TEST_F(Agscc, FlagsShapeTheObject) {
  write_script("a.asc", "int idle;");
  EXPECT_THAT(shell("agscc a.asc && ccs disasm a.o | grep -cm 2 'LINENUM\\|game_start\\$0'"),
              FieldsAre(0, "2\n", HasSubstr("warning[")));
  EXPECT_EQ(shell("agscc -fshowwarnings=0 -fexportall=0 -flinenumbers=0 --output b.o a.asc && "
                  "ccs disasm b.o | grep -c 'LINENUM\\|game_start\\$0'"),
            (Ended{1, "0\n"}));
  EXPECT_THAT(shell("agscc -fexportal a.asc"), fails(2, "there is no option '-fexportal'"));
}

TEST_F(Agscc, TheVersionGovernsIfverAndTheDialect) {
  write("a.asc", "#ifver 3.6\n#error too new\n#endif\n");
  EXPECT_THAT(shell("agscc a.asc"), fails(1, "too new"));
  EXPECT_EQ(shell("agscc --override-version 3.5.1 a.asc && head -c 5 a.o"), printed("SCOM\x5A"));
  EXPECT_EQ(shell("agscc --override-version 3.5.1 --ags 4 a.asc && head -c 5 a.o"),
            printed("SCOM\x5F"));
}

TEST_F(Agscc, TheEnginesHeaderTellsTheDialect) {
  write("a.asc", "");
  write("3/agsdefns.sh", "#ifdef SCRIPT_API_v360\n#endif");
  write("4/agsdefns.sh", "#ifdef SCRIPT_API_v360\n#endif\n#ifdef SCRIPT_API_v400\n#endif");
  EXPECT_EQ(shell("agscc -H 3/agsdefns.sh a.asc && head -c 5 a.o"), printed("SCOM\x5A"));
  EXPECT_EQ(shell("agscc -H 4/agsdefns.sh --override-version 3.6 a.asc && head -c 5 a.o"),
            printed("SCOM\x5F"));
  write("preview/agsdefns.sh", "#ifdef SCRIPT_API_v360\n#endif\n#ifdef SCRIPT_API_v399\n#endif");
  EXPECT_EQ(shell("agscc -H preview/agsdefns.sh a.asc && head -c 5 a.o"), printed("SCOM\x5F"));
}

TEST_F(Agscc, TellsItsApiVersions) {
  EXPECT_THAT(shell("agscc --tell-api-versions"),
              FieldsAre(0, testing::MatchesRegex("v321, v330, .*, Highest\n"), ""));
}

TEST_F(Compiling, AnObjectLinksAsItsSourceThoughItsImportsHaveNoCounts) {
  write("own.asc", "int f(int a, int b) { return a; }");
  write("user.asc", "import int f(int a); void game_start() { f(1); }");
  EXPECT_THAT(shell("ccs compile --ags 3 user.asc && ccs link --ags 3 own.asc user.o"),
              fails(2, "mismatched-import"));
}

}  // namespace
}  // namespace ccs::test
