// Files as people save them, and the preprocessor's output.
#include <gtest/gtest.h>

#include "tests/compiler/compile.h"

namespace ccs::test {
namespace {

using namespace std::string_literals;

std::string preprocessed(std::string text, const CompileOptions& options = {}) {
  return *Compiler(options).preprocess({"test.asc", std::move(text)});
}

std::string with_line_ends(std::string_view end) {
  std::string text;
  for (const char* line :
       {"#define N 2 // two", "/* a", "comment */", "", "int f() {", "  return N;"}) {
    (text += line) += end;
  }
  return text + "}";
}

TEST(Text, EveryWayOfSavingGivesTheSameObject) {
  const std::string plain = with_line_ends("\n");
  std::string no_break_spaces;
  for (const char c : plain) no_break_spaces += c == ' ' ? "\u00A0" : std::string(1, c);

  const Script expected = *compile(plain);
  for (const std::string& text :
       {with_line_ends("\r\n"), with_line_ends("\r"), plain + "\n", "\uFEFF" + plain,
        plain + "\r\n\x1A\x1A\n", "/* \xE9\x1A */" + plain, plain + "\0 junk \"/*"s,
        no_break_spaces}) {
    EXPECT_TRUE(*compile(text) == expected) << text;
  }
}

TEST(Text, LinesAreTrueWithAnyLineEnds) {
  EXPECT_EQ(places("\r\n\r\n\r\r\n\nFoo a;"), "6:1+3 unknown-type");
}

TEST(Text, BytesThatAreNotUtf8AreOneErrorOutsideComments) {
  EXPECT_EQ(places("// \xE9\nvoid f() { Display(\"\xE9\"); }\n#define E '\xE9'"),
            "2:21+1 wrong-encoding");
  EXPECT_EQ(errors("#region caf\xE9"), "wrong-encoding");
  EXPECT_EQ(errors("int\xA0n;"), "wrong-encoding");
}

TEST(Text, NeitherCtrlZNorNulHidesCodeInSilence) {
  EXPECT_EQ(errors("void f() {}\x1A void g() {}"), "stray-character");
  EXPECT_EQ(compile("void f() {}\0 void g() {}"s).diagnostics().at(0).id, "text-after-nul");
  EXPECT_TRUE(compile("void f() {}\0\0\r\n"s).diagnostics().empty());
}

TEST(Text, ANoBreakSpaceInALiteralStays) {
  EXPECT_EQ(compile("void f() { Display(\"\u00A0\"); }")->strings, "\u00A0\0"s);
}

TEST(Text, AnOpenCommentCanBeAWarningAndEndsWithItsFile) {
  Compiler compiler({.allow_open_comment = true});
  const Diagnostics said = compiler.add_header({"a.ash", "import int a; /* open"});
  ASSERT_EQ(said.size(), 1U);
  EXPECT_EQ(said[0].id, "open-comment");
  EXPECT_EQ(compiler.compile({"a.asc", "int f() { return a; }"})->exports.size(), 1U);
}

TEST(Text, LiteralsGoThroughTheGamesCodePage) {
  const CompileOptions options{
      .encode_text = [](std::string_view utf8) -> std::optional<std::string> {
        return utf8 == "é" ? std::optional("\xE9"s) : std::nullopt;
      }};
  const Script script = *compile(R"(int a = 'é'; void f() { Display("é\né"); })", options);
  EXPECT_EQ(script.globaldata, (std::vector<std::uint8_t>{0xE9, 0, 0, 0}));
  EXPECT_EQ(script.strings, "\xE9\n\xE9\0"s);
  EXPECT_EQ(errors(R"(void f() { Display("€"); })", options), "unencodable-text");
}

TEST(Preprocessor, KeepsLineForLine) {
  EXPECT_EQ(preprocessed("#define A B // c\n#define B 2\n#ifdef NO\nx\n#else\nA;\n#endif"),
            "\n\n\n\n\n2;\n\n");
}

TEST(Preprocessor, LeavesLiteralsMembersAndAMacrosOwnNameAlone) {
  EXPECT_EQ(preprocessed("#define A (A + 1)\nA \"A\" 'A' x.A AA 1A"),
            "\n(A + 1) \"A\" 'A' x.A AA 1A\n");
}

TEST(Preprocessor, WorksOnText) {
  EXPECT_EQ(errors("in/**/t a = 1 </**/< 2;"), "");
  EXPECT_EQ(errors("#define G 9\nfloat a = G.5;"), "");
  EXPECT_EQ(errors("#define N -1\nint a = 2-N;"), "");
}

TEST(Preprocessor, DefinesWhatTheOptionsImply) {
  const auto defined = [](const std::string& macro, const CompileOptions& options) {
    return preprocessed(macro, options) == "1\n";
  };
  const CompileOptions levels{.api_level = "v360", .compat_level = "v350"};
  EXPECT_TRUE(defined("SCRIPT_API_v360", levels));
  EXPECT_FALSE(defined("SCRIPT_API_v361", levels));
  EXPECT_TRUE(defined("SCRIPT_COMPAT_v350", levels));
  EXPECT_FALSE(defined("SCRIPT_COMPAT_v341", levels));
  EXPECT_TRUE(defined("SCRIPT_COMPAT_v350", {.api_level = "v350"}));
  EXPECT_TRUE(defined("LRPRECEDENCE", {.dialect = Dialect::Ags3}));
  EXPECT_FALSE(defined("LRPRECEDENCE", {.dialect = Dialect::Ags3, .left_to_right = false}));
  EXPECT_FALSE(defined("STRICT_STRINGS", {.dialect = Dialect::Ags3, .old_strings = true}));
  EXPECT_FALSE(defined("SCRIPT_EXT_AGS4", {.dialect = Dialect::Ags3}));
  EXPECT_TRUE(defined("DEBUG", {.macros = {{"DEBUG"}}}));
}

TEST(Preprocessor, ComparesVersionsNumberByNumber) {
  const auto holds = [](const std::string& version) {
    return preprocessed("#ifver " + version + "\nyes\n#endif", {.version = "3.10.1"}) ==
           "\nyes\n\n";
  };
  EXPECT_TRUE(holds("3"));
  EXPECT_TRUE(holds("3.9"));
  EXPECT_TRUE(holds("3.10.1"));
  EXPECT_FALSE(holds("3.10.1.1"));
}

}  // namespace
}  // namespace ccs::test
