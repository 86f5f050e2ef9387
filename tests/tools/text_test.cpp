// Text on its way in and out of the commands: encodings, control characters, arguments, depfiles.
#include <fmt/core.h>

#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using namespace std::string_literals;
using testing::_;
using testing::AllOf;
using testing::EndsWith;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Encodings = CommandTest;

auto names_the_option() {
  return AllOf(HasSubstr("error[wrong-encoding]"), HasSubstr("--encoding"));
}

TEST_F(Encodings, AByteInACommentChangesNoLiteral) {
  write("a.asc", "// \xA9 me\n/* \xAA */ void game_start() { Display(\"café\"); }");
  EXPECT_EQ(shell("ccs run a.asc"), printed("café\n"));
  // Windows-1253 has no 0xAA.
  EXPECT_EQ(shell("ccs run --encoding windows-1253 a.asc"), printed("cafΓ©\n"));
}

TEST_F(Encodings, EveryCommandRefusesOtherBytesUntilTheEncodingIsNamed) {
  const std::string code = "\nString Yes() { return \"\xE4\xE0\"; }\n";
  write("a.asc", code);
  write("h.ash", "\n#define YES \"\xE4\xE0\"");
  write("b.asc", "");
  write("t/a_test.asc", code + "void test_a() { Yes(); }");
  write("m/a.asc", code);
  write("m/b_test.asc", "void test_a() {}");
  write("g/Scripts/a.asc", "[runtime]" + code);
  write("i/Scripts/a.asc", "[runtime]\n#include \"h.ash\"");
  write("i/Scripts/h.ash", read("h.ash"));
  write("n/Scripts/a.asc", "[runtime\nname=\"\xE4\xE0\"]");
  for (const std::string command :
       {"ccs run a.asc", "ccs link h.ash b.asc", "ccs disasm a.asc", "ccs compile -E a.asc",
        "agscc -H h.ash b.asc", "ccs test t", "ccs test m", "ccs host g", "ccs host i",
        "ccs host n --validate", "ccs export g -o out", "ccs repl --load a.asc",
        "ccs repl <a.asc"}) {
    EXPECT_THAT(shell(command).err,
                AllOf(names_the_option(), HasSubstr("    2 | "), HasSubstr("\"\uFFFD\uFFFD\"")))
        << command;
    EXPECT_THAT(shell(command + " --encoding windows-1251"),
                FieldsAre(0, _, Not(HasSubstr("error"))))
        << command;
  }
  EXPECT_EQ(shell("(cat a.asc; echo 'Yes()') | ccs repl --encoding 1251"), printed("\"да\"\n"));
}

TEST_F(Encodings, AProjectsHeadersAreInItsEncoding) {
  const auto write_project = [&](std::string_view declaration) {
    write("Game.agf", fmt::format("{}<AGSEditorDocument EditorVersion=\"3.5.0.1\"><Game><Settings/>"
                                  "<Scripts><Script><FileName>A.asc</FileName></Script></Scripts>"
                                  "</Game></AGSEditorDocument>",
                                  declaration));
  };
  write("api.sh", "import void Display(const string text);\n#define YES \"\xE4\xE0\"");
  write("A.asc", "void f() { Display(YES); }");
  const std::string build = "ccs build . -o out --api-header api.sh";
  write_project(R"(<?xml version="1.0" encoding="utf-8"?>)");
  EXPECT_THAT(shell(build), FieldsAre(1, _, names_the_option()));
  write_project(R"(<?xml version="1.0" encoding="windows-1251"?>)");
  EXPECT_EQ(shell(build).status, 0);
  EXPECT_THAT(read("out/A.o"), HasSubstr("\xE4\xE0"));
}

TEST_F(Encodings, Utf16WithoutAMarkIsNotAnEmptyScript) {
  write("a.asc", "\0/\0/\0\n"s);
  EXPECT_THAT(shell("ccs compile a.asc"), FieldsAre(2, "", names_the_option()));
  EXPECT_EQ(shell("ccs compile --encoding utf-16be a.asc"), printed(""));
}

TEST_F(Encodings, NothingHidesTestsInSilence) {
  const auto tests_around = [&](const std::string& text) {
    write("a_test.asc", "void test_a() {}\n" + text + "\nvoid test_b() { Assert.True(false); }");
    return shell("ccs test");
  };
  EXPECT_THAT(tests_around("\x1A"), FieldsAre(1, _, HasSubstr(":2:1: error[stray-character]")));
  EXPECT_THAT(tests_around("\0"s), FieldsAre(1, _, HasSubstr(":2:1: error[text-after-nul]")));
  EXPECT_THAT(tests_around("// \x1A"), FieldsAre(1, EndsWith("1 passed, 1 failed\n"), ""));
}

using ControlCharacters = CommandTest;

TEST_F(ControlCharacters, AreEscapedInAllThatTheCommandsSay) {
  static constexpr const char* kControls = "\x1B[2J\x07\x7F\u009B";
  const auto write_with_controls = [&](std::string_view name, std::string_view text) {
    write(fmt::format(fmt::runtime(name), kControls), fmt::format(fmt::runtime(text), kControls));
  };
  write_with_controls("r/{0}.asc", R"(String s; void game_start() {{
    s = "{0}"; System.Log(eLogInfo, s); }} // {0})");
  write_with_controls("e/{0}.asc", R"(void game_start() {{ String s = "{0}"; AbortGame(s); }})");
  write_with_controls("c/{0}.asc", "oops {0}");
  write_with_controls("t/{0}_test.asc", R"(void test_a() {{ Display("{0}"); AbortGame("{0}"); }})");
  write_with_controls("g/Scripts/a.asc",
                      R"([runtime name="{0}"] void Start(ScriptContext* c) {{ Log("{0}"); }})");
  write_with_controls("typed", "\"{0}\"\n");
  for (const char* command :
       {"ccs run r/*.asc --save s --profile-exact", "ccs inspect s", "ccs inspect --json s",
        "ccs compile r/*.asc && ccs inspect r/*.o", "ccs disasm r/*.o", "ccs link --map r/*.o",
        "ccs run -g e/*", "ccs run --diagnostics json e/*", "ccs run c/*", "ccs test t",
        "ccs test t --format tap", "ccs host g --list", "ccs host g", "ccs repl <typed",
        "ccs packages --package-path c/*"}) {
    const Ended ended = shell(command);
    EXPECT_THAT(ended.out + ended.err,
                AllOf(HasSubstr("[2J"), Not(HasSubstr("\x1B")), Not(HasSubstr("\x07")),
                      Not(HasSubstr("\x7F")), Not(HasSubstr("\u009B"))))
        << command;
  }
}

TEST_F(ControlCharacters, MoveNoCaretAndForgeNoLine) {
  write("a\nb.asc", "int a = /*\x1B\u009B*/ b;");
  EXPECT_EQ(shell("ccs compile -Wno-unused-variable a*.asc").err,
            "a\\x0Ab.asc:1:16: error[undeclared-name]: 'b' is not declared\n"
            "    1 | int a = /*\\x1B\\u009B*/ b;\n"
            "      |                        ^\n");
}

TEST_F(ControlCharacters, OfAScriptsOwnOutputAreEscapedOnlyForATerminal) {
  write_script("a.asc", R"(Display("\e[1m\xE9");)");
  EXPECT_EQ(shell("ccs run a.asc"), printed("\x1B[1m\xE9\n"));
  EXPECT_THAT(on_terminal("TERM=dumb ccs run a.asc >"), StartsWith("\\x1B[1m\uFFFD"));
}

using StandardOutput = CommandTest;

TEST_F(StandardOutput, HoldsOneFormatAlone) {
  write("m.asc", "void Greet() { Display(\"hello\"); } void main() { Greet(); }");
  write("a_test.asc", "import void Greet(); void test_a() { Greet(); }");
  for (const std::string path : {"-", "/dev/stdout"}) {
    for (const char* format : {"junit", "tap"}) {
      EXPECT_THAT(shell(fmt::format("ccs test --coverage {} --format {}", path, format)),
                  fails(2, "give --coverage or --profile-out a file"));
    }
    EXPECT_THAT(shell("ccs test --coverage " + path + " | cat"),
                FieldsAre(0, AllOf(StartsWith("TN:\n"), EndsWith("end_of_record\n")),
                          HasSubstr("1 passed")));
    EXPECT_THAT(shell("ccs run m.asc --profile-exact --profile-out " + path + " | cat"),
                FieldsAre(0, Not(HasSubstr("hello")), "hello\n"));
  }
  EXPECT_THAT(shell("ccs run m.asc --save /dev/stdout | ccs inspect /dev/stdin"),
              FieldsAre(0, HasSubstr("module m.asc"), "hello\n"));
  EXPECT_THAT(shell("ccs compile m.asc -o /dev/stdout --depfile -"), fails(2, "two outputs"));
}

using Arguments = CommandTest;

TEST_F(Arguments, AreTakenLiterally) {
  for (const std::string name : {"[old]", "[a,b]", "[]", "++", "%%", "{}", "run"}) {
    write(name + "/a_test.asc", "void test_a() {}");
    EXPECT_THAT(shell(fmt::format("ccs test '{0}' --filter '{0}'", name)),
                FieldsAre(0, StartsWith("ok   " + name + "/a_test.asc"), ""));
  }
  write_script("-a.asc", R"(Display("a");)");
  write_script("b.asc", R"(Display("b");)");
  EXPECT_EQ(shell("ccs run b.asc -- -a.asc"), printed("b\na\n"));
  EXPECT_EQ(shell("ccs compile b.asc -o -- && ccs run ./--"), printed("b\n"));
  EXPECT_THAT(shell("ccs run --save= b.asc ./-a.asc"), fails(2, "the value of --save is empty"));
}

using Depfiles = CommandTest;

TEST_F(Depfiles, MakeFindsEachFileByItsOwnName) {
  write("recipe", "%.o:\n\t$(info [$@] from [$^])\n");
  write("axb/m.asc", "");
  write("axb/m.ash", "");
  for (const std::string folder : {"a;b", "a|b", "a=b", "a*b", "a?b", "a[x]b", "a (b)"}) {
    write(folder + "/m.asc", "");
    write(folder + "/m.ash", "");
    EXPECT_THAT(shell(fmt::format("ccs compile '{0}/m.asc' --depfile m.d && "
                                  "MAKEFLAGS= make -rsB -f m.d -f recipe",
                                  folder)),
                FieldsAre(0, fmt::format("[{0}/m.o] from [{0}/m.asc {0}/m.ash]\n", folder), ""));
  }
  // Make takes no target with a percent sign for its default goal.
  EXPECT_EQ(shell("ccs compile axb/m.asc -o 9%.o --depfile m.d && "
                  "MAKEFLAGS= make -rsB -f m.d -f recipe 9%.o"),
            printed("[9%.o] from [axb/m.asc axb/m.ash]\n"));
}

TEST_F(Depfiles, WildcardsThatMatchNothingElseStayAsNinjaNeedsThem) {
  write("w/game [v2]/m.asc", "");
  EXPECT_EQ(shell("cd w && ccs compile 'game [v2]/m.asc' -o m.o --depfile -"),
            printed("m.o: game\\ [v2]/m.asc\n"));
}

TEST_F(Depfiles, APathThatNoRuleCanNameIsRefused) {
  for (const std::string name : {"~m.asc", "m(1)", "m\t.asc", "m\\"}) {
    write(name, "");
    EXPECT_THAT(shell("ccs compile -o m.o --depfile m.d '" + name + "'"),
                fails(2, "a depfile cannot name"));
  }
}

}  // namespace
}  // namespace ccs::test
