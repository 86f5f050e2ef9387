// Ranges, notes and hints.
#include <gmock/gmock.h>

#include "tests/compiler/compile.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Messages, ShowTheRangeTheDeclarationAndTheFix) {
  EXPECT_EQ(messages("void Wait(float seconds) {}\nvoid f(int n) { Wait(n + 1); }"),
            "test.asc:2:22: error[type-mismatch]: expected 'float', not 'int'\n"
            "    2 | void f(int n) { Wait(n + 1); }\n"
            "      |                      ^~~~~\n"
            "test.asc:1:11: note: the type is declared here\n"
            "    1 | void Wait(float seconds) {}\n"
            "      |           ^~~~~~~~~~~~~\n"
            "note: convert it with IntToFloat()\n");
}

TEST(Messages, ColumnsCountCharactersAndIgnoreCommentsAndMacros) {
  EXPECT_EQ(places("#define N 1 + 2 + 3\nint f() { return /* é */ N + missing; }"),
            "2:30+7 undeclared-name");
  EXPECT_EQ(places("#define BAD 1 + missing\nint f() { return BAD; }"), "2:18+3 undeclared-name");
}

TEST(Messages, SuggestTheNearestName) {
  EXPECT_THAT(messages("int f(int score) { return scroe; }"), HasSubstr("did you mean 'score'?"));
  EXPECT_THAT(messages("void f() { display(\"\"); }"), HasSubstr("did you mean 'Display'?"));
  EXPECT_THAT(messages("Strnig s;"), HasSubstr("did you mean 'String'?"));
  EXPECT_THAT(messages("int f(String s) { return s.Lenght; }"),
              HasSubstr("did you mean 'Length'?"));
  EXPECT_THAT(messages("int f() { return Random(mx: 1); }"), HasSubstr("did you mean 'max'?"));
  EXPECT_THAT(messages("#ifdfe A"), HasSubstr("did you mean '#ifdef'?"));
  EXPECT_THAT(messages("int f() { return xylophone; }"), Not(HasSubstr("did you mean")));
}

TEST(Messages, SayWhichApiLevelHasAHiddenName) {
  Compiler compiler({.api_level = "v360", .standard_headers = false});
  compiler.add_api_header({"api.sh",
                           "#ifdef SCRIPT_API_v362\n"
                           "import void Newer(int amount);\n"
                           "#endif\n"
                           "struct Game {\n"
                           "#ifdef SCRIPT_COMPAT_v341\n"
                           "  import static void Older();\n"
                           "#endif\n"
                           "};\n"
                           "#ifndef STRICT\n"
                           "import void Loose();\n"
                           "#endif\n"});
  const auto said = [&](const std::string& statement) {
    return messages(compiler.compile({"test.asc", "void f() { " + statement + " }"}).diagnostics());
  };
  EXPECT_THAT(said("Newer(1);"), HasSubstr("api.sh:2:13: note: API level v362 and later have it"));
  EXPECT_THAT(said("Game.Older();"), HasSubstr("compatibility level v341 and older have it"));
  EXPECT_THAT(said("Loose();"), HasSubstr("only if STRICT is not defined"));
  // A parameter is no global, nor is a member, nor a global a member.
  for (const char* statement : {"amount++;", "Older();", "Game.Newer();"}) {
    EXPECT_THAT(said(statement), Not(HasSubstr("api.sh"))) << statement;
  }
}

TEST(Messages, OfferTheParenthesesForATrap) {
  const std::string division = messages("int f(int a) { return a / 2 * 3; }", kAgs3);
  EXPECT_THAT(division, HasSubstr("AGS 3 reads this as a / (2 * 3)"));
  EXPECT_THAT(division, HasSubstr("write (a / 2) * 3"));
  EXPECT_THAT(messages("int f(int a) { return a ? 1 : a > 2 ? 3 : 4; }"),
              HasSubstr("write a ? 1 : (a > 2 ? 3 : 4)"));
}

TEST(Messages, OfferTheParenthesesForAWholeChain) {
  const auto said = [](const std::string& value, const CompileOptions& options) {
    return messages("int f(int a, int b, int c) { return " + value + "; }", options);
  };
  EXPECT_THAT(said("a/b*c*a", kAgs3), HasSubstr("write ((a/b)*c)*a\n"));
  EXPECT_THAT(said("a%b/c*a", kAgs3), HasSubstr("write ((a%b)/c)*a\n"));
  EXPECT_THAT(said("a?1:b?2:c?3:4", {}), HasSubstr("write a?1:(b?2:(c?3:4))\n"));
}

TEST(Messages, SuggestAKeyword) {
  for (const auto& [statement, keyword] : {std::pair{"If (a == 1) {}", "if"},
                                           {"if (a) {} Else {}", "else"},
                                           {"if (a) {} elseif (a) {}", "else if"},
                                           {"whlie (1)\n{}", "while"},
                                           {"retrun 1;", "return"},
                                           {"retrun a;", "return"},
                                           {"Return;", "return"},
                                           {"String s = NULL;", "null"}}) {
    EXPECT_THAT(messages(std::string("int f(int a) { ") + statement + " }"),
                HasSubstr(std::string("did you mean '") + keyword + "'?"));
  }
  EXPECT_THAT(messages("Struct S { int x; };"), HasSubstr("did you mean 'struct'?"));
  EXPECT_THAT(messages("void f(int id) { id = 1 2; }"), Not(HasSubstr("did you mean")));
}

TEST(Messages, BlameTheMacro) {
  const std::string semicolon = messages("#define N 5;\nint a[N];");
  EXPECT_THAT(semicolon, HasSubstr("expected ',' or ']', not ';'"));
  EXPECT_THAT(semicolon, HasSubstr("1:9: note: this comes from the macro 'N'"));
  EXPECT_THAT(semicolon, HasSubstr("does not end with ';'"));
  EXPECT_THAT(messages("#define N = 5\nint a[N];"), HasSubstr("takes no '='"));
  EXPECT_THAT(messages("#define X(a) a+1\nint b = X(2);"), HasSubstr("take no parameters"));
}

TEST(Messages, SayWhereStatementsBelong) {
  for (const char* text : {"Display(\"x\");", "int a; a = 3;", "if (1) {}"}) {
    EXPECT_THAT(messages(text), HasSubstr("statements belong in a function"));
  }
  EXPECT_THAT(messages("game_start() {}"), Not(HasSubstr("statements belong")));
}

TEST(Messages, SayThatAgs3HasNoConstants) {
  EXPECT_THAT(messages("const int K = 3; int v[K];", kAgs3), HasSubstr("constants need AGS 4"));
}

TEST(Messages, NameTheOriginOfGeneratedText) {
  const Result<Script> result = Compiler().compile(
      {.path = "dialogs", .text = "void f() {\n\nmissing();\n}", .origins = {{2, "Dialog 4", 10}}});
  EXPECT_THAT(messages(result.diagnostics()), testing::StartsWith("Dialog 4:11:1: error"));
}

TEST(Messages, FollowTheSectionMarkersOfAgsPreprocessor) {
  EXPECT_THAT(
      messages(
          "\"__NEWSCRIPTSTART_a.ash\"\nimport int a;\n\"__NEWSCRIPTSTART_b.asc;mod\"\n\nFoo b;"),
      testing::StartsWith("b.asc:2:1: error[unknown-type]"));
}

}  // namespace
}  // namespace ccs::test
