// Warnings of likely mistakes, each with a script that has the mistake and a near one that has not.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/compiler/compile.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kMistakesApi = R"(
#define function int
#define COLOR_TRANSPARENT 0
enum bool { false = 0, true = 1 };
enum BlockingStyle { eBlock = 919, eNoBlock };
enum RepeatStyle { eOnce = 0, eRepeat };
enum Alignment { eAlignTopLeft = 1 };
enum HorizontalAlignment { eAlignLeft = 1 };
enum eKeyCode { eKeyTab = 9, eKeyCtrlI = 9, eKeyA = 65 };
enum LocationType { eLocationNothing = 0 };
internalstring autoptr builtin managed struct String {
  import static String Format(const string format, ...);
};
managed struct Label {
  import attribute int TextColor;
  import attribute int BackgroundColor;
  import attribute String Text;
  import attribute Alignment TextAlignment;
  import attribute bool Visible;
};
managed struct Surface {
  import void Clear(int colour);
  import int GetPixel(int x, int y);
  import static void CreateGraphical(int slot, bool clone = false);
};
managed struct Character {
  import void Walk(BlockingStyle style);
  import void Say(const string message, ...);
  import attribute int Room;
  import attribute String Text;
};
import Character* player;
import Label* label;
import Surface* surface;
import void Display(const string message, ...);
import void AbortGame(const string message, ...);
import void QuitGame(int promptUser);
import bool IsKeyPressed(eKeyCode key);
#ifndef STRICT
import void MoveCharacter(int who, int x, int y);
#endif
)";

// A header may come first, before "@@". A text that starts with "> " is the body of a function.
Diagnostics found_in(std::string text, CompileOptions options) {
  options.standard_headers = false;
  options.disabled_warnings = {"unused-variable"};
  Compiler compiler(options);
  Diagnostics found = compiler.add_api_header({"api.ash", kMistakesApi});
  if (const std::size_t end = text.find("@@"); end != std::string::npos) {
    found = compiler.add_header({"test.ash", text.substr(0, end)});
    text.erase(0, end + 2);
  }
  if (text.starts_with("> "))
    text = "void f(int a, int b, int c, float x, String s) {\n" + text.substr(2) + "\n}";
  const Result<Script> script = compiler.compile({"test.asc", text});
  found.insert(found.end(), script.diagnostics().begin(), script.diagnostics().end());
  return found;
}

struct Mistake {
  std::string warns;
  std::string says;
  std::string passes;
};

void expect_mistakes(std::string_view id, const CompileOptions& options,
                     const std::vector<Mistake>& mistakes) {
  for (const auto& [warns, says, passes] : mistakes) {
    SCOPED_TRACE(warns);
    const Diagnostics found = found_in(warns, options);
    EXPECT_THAT(found, testing::ElementsAre(testing::Field(&Diagnostic::id, id)))
        << messages(found);
    EXPECT_THAT(messages(found), HasSubstr(says));
    EXPECT_EQ(messages(found_in(passes, options)), "");
  }
}

void expect_in_both(std::string_view id, const std::vector<Mistake>& mistakes) {
  expect_mistakes(id, kAgs3, mistakes);
  expect_mistakes(id, {}, mistakes);
}

// clang-format off
TEST(Mistakes, AVariableInAHeader) {
  expect_in_both("variable-in-header", {
    {"int coins;@@> coins++;", "'export coins;'", "import int coins;@@int coins; export coins;"},
    {"int most = 5;@@", "make it 'readonly'", "readonly int most = 5; const float kPi = 3.14;@@"},
    {"struct S { int n; }; S all[3];@@", "'all'", "struct S { int n; }; int g() { int n; return n; }@@"},
  });
}

TEST(Mistakes, AValueOfTheWrongEnum) {
  expect_in_both("wrong-enum", {
    {"> player.Walk(eRepeat);", "give one of eBlock, eNoBlock", "> player.Walk(eBlock); player.Walk(true); player.Walk(a);"},
    {"> RepeatStyle r; player.Walk(r);", "of 'RepeatStyle'", "> BlockingStyle r; player.Walk(r);"},
    {"> label.TextAlignment = eBlock;", "'Alignment'", "> label.TextAlignment = eAlignLeft;"},
    {"> label.Visible = eNoBlock;", "'bool'", "> label.Visible = eRepeat;"},
    {"> IsKeyPressed(eBlock);", "'eKeyCode'", "enum More { eKeyWin = 500 };@@> IsKeyPressed(eKeyWin);"},
    {"enum Style { eWait }; import void Go(Style s);@@> Go(eBlock);", "eWait",
     "enum Style { eWait = eBlock }; import void Go(Style s);@@> Go(eBlock); player.Walk(eWait);"},
  });
}

TEST(Mistakes, AFormatThatDoesNotFit) {
  expect_mistakes("wrong-format", kAgs3, {
    {R"(> Display("%d and %d", a);)", "'%d' is shown as it is", R"(> Display("%d and %02x", a, b);)"},
    {R"(> player.Say("I have %d.");)", "1 placeholder", R"(> player.Say("50% off, 100%sure, #$%@! 5%");)"},
    {R"(> Display("Score", a);)", "never shown", R"(> Display(s, a); Display("%d% done", a);)"},
    {R"(> Display("%ld", a);)", "a placeholder is written", R"(> Display("%d%%, %!%d", a, b);)"},
    {R"(> Display("50% of %d", a);)", "'% o' counts as one", R"(> Display("50%% of %d", a);)"},
    {R"(> s = String.Format("%s", a);)", "write '%d'", R"(> char t[9]; Display("%s%s%s%s", s, "", t, null);)"},
    {R"(> AbortGame("%d", x);)", "write '%f'", R"(> AbortGame("%5.2f %c", x, a);)"},
    {R"(> Display("%d", s);)", "write '%s'", R"(import void Log(const string text, ...);@@> Log("%d", s);)"},
    {R"(> Display("%s", player);)", "not 'Character*'", R"(> Display("%p %p", player, "");)"},
  });
}

TEST(Mistakes, ARepeatedCase) {
  expect_in_both("repeated-case", {
    {"> switch (a) { case -1: case -1: b++; }", "the earlier case", "> switch (a) { case 1: case -1: case b: case b: b++; }"},
    {"> switch (a) { case 'A': break; case eKeyA: b++; }", "never chosen", "> switch (a) { case eKeyTab: case eKeyCtrlI: b++; }"},
    {R"(> switch (s) { case "a": break; case "a": b++; })", "never chosen", R"(> switch (s) { case "a": case "A": case "": case null: b++; })"},
  });
}

TEST(Mistakes, SomeCallsNeverReturn) {
  expect_in_both("missing-return", {
    {R"(int f(int a) { if (a) return 1; Display("no"); })", "'f'", R"(int f(int a) { if (a) return 1; AbortGame("no"); })"},
    {"int f(int a) { if (a) return 1; QuitGame(1); }", "'f'", "int f(int a) { if (a) return 1; else QuitGame(0); }"},
    {R"(int f(int a) { if (a) AbortGame("no"); })", "'f'", R"(int f(int a) { AbortGame("no"); return 1; })"},
    {R"(int f(int a) { switch (a) { case 1: return 1; case 2: AbortGame("no"); } })", "'f'",
     R"(int f(int a) { switch (a) { case 2: AbortGame("no"); case 1: return 1; default: AbortGame("no"); } })"},
  });
}

TEST(Mistakes, WhatChangesInAgs4) {
  CompileOptions options{.enabled_warnings = {"changes-in-ags4"}};
  expect_mistakes("changes-in-ags4", options, {
    {"> a = a / b * c;", "write a / (b * c)", "> a = a * b / c + (a / b) * c - a - b;"},
    {"> a = a % b / c * 2;", "write a % (b / (c * 2))", "> a = -a * b + a * -b * c;"},
    {"> a = a * -2 / c;", "write a * (-2 / c)", "> a = a * (-2) / c;"},
    {"> a = a < b == c;", "write a < (b == c)", "> a = a == b < c && a || b;"},
    {"> a = a >> b << c;", "write a >> (b << c)", "> a = a << b >> c | a ^ b;"},
    {"#define HALF a / 2\n@@> b = HALF * 3;", "a macro", "> #ifdef SCRIPT_EXT_AGS4\na = a / b * c;\n#endif"},
    {"> a = a /\n b * c;", "takes this as one", "> #ifver 4.0\na = a / b * c;\n#endif"},
    {"> a = -0x10;", "-(0x10)", "> a = -(0x10) - 0x10;"},
    {R"(> s = "\x41";)", "and AGS 3 as 'x41'", R"(> s = "\n\\x41\?";)"},
    {"> label.TextColor = 65535;", "write 0xFFFFFFFF", "> label.TextColor = 0xFFFFFFFF; player.Room = 15;"},
    {"> label.BackgroundColor = 33808;", "write 0xFF848284", "> label.BackgroundColor = 0;"},
    {"> surface.Clear(12);", "write 0xFFFF5050", "> surface.Clear(a);"},
    {"> surface.Clear(0);", "write 0xFF000000", "> surface.Clear(COLOR_TRANSPARENT);"},
    {"> a = surface.GetPixel(1, 2) == -1;", "COLOR_TRANSPARENT", "> a = surface.GetPixel(1, 2) == b;"},
    {R"(> player.Say("a[b");)", "write '\\n'", R"(> player.Say("a\nb"); player.Text = "a[b"; s = "[";)"},
    {R"(> label.Text = String.Format("%d[", a);)", "new line", R"(> s = String.Format("%d[", a);)"},
    {R"(> Display("a\\[b");)", "remove the backslash", R"(> AbortGame("a[0]");)"},
    {R"(import void MySay(String t);@@> MySay("a[b");)", "new line", R"(import void MySay(String t);@@> MySay("[b]a");)"},
    {"> Surface.CreateGraphical(1, true);", "'clone'", "> Surface.CreateGraphical(1); Surface.CreateGraphical(1, false);"},
    {"void unhandled_event(int what, int type) { player.Room = what; }", "LocationType",
     "void unhandled_event(LocationType what, int type) { player.Room = what; }"},
  });
  options.left_to_right = false;
  expect_mistakes("changes-in-ags4", options, {
    {"> a = a - b + c + 1;", "write a - (b + c + 1)", "> a = a + b - c;"},
    {"> a = -a + b;", "write -(a + b)", "> a = -1 + b;"},
    {"> a = a / b / c;", "write a / (b / c)", "> a = a * b * c;"},
  });
  EXPECT_EQ(messages(found_in("> label.TextColor = a / b * c; surface.Clear(1);", {})), "");
  options.has_palette = true;
  EXPECT_EQ(messages(found_in("> surface.Clear(1);", options)), "");
  options.has_palette = false;
  options.dialect = Dialect::Ags3;
  EXPECT_EQ(messages(found_in("> surface.Clear(1);", options)), "");
}

TEST(Mistakes, AnObsoleteNameGivesItsReplacement) {
  expect_mistakes("undeclared-name", {}, {
    {"> MoveCharacter(1, 2, 3);", "use 'Character.Walk' instead", ""},
    {"> DisplaySpeech(1, s);", "it is obsolete; use 'Character.Say' instead", ""},
    {"> SetGlobalInt(1, 2);", "use a global variable", ""},
  });
  expect_mistakes("unknown-member", {}, {{"> a = player.room;", "use 'Character.Room' instead", ""}});
  // This API has no such replacement, and the standard headers no such past.
  EXPECT_THAT(messages(found_in("> NewRoom(1);", {})), Not(HasSubstr("obsolete")));
  EXPECT_THAT(messages("void f() { GiveScore(1); }"), Not(HasSubstr("obsolete")));
}

TEST(Mistakes, ANameThatIsDeclaredFurtherDown) {
  expect_in_both("undeclared-name", {
    {"int MOSS; int f() { return MOST; }\n#define MOST 1", "further down", "#define MOST 1\nint f() { return MOST; }"},
    {"int a = eRed; enum Colour { eRed };", "further down", "enum Colour { eRed }; int a = eRed;"},
  });
  expect_in_both("unknown-type", {{"Labels all; struct Labels { int n; };", "further down", ""}});
}
// clang-format on

}  // namespace
}  // namespace ccs::test
