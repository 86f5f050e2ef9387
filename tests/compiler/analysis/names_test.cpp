// What is said of a name, where it is, and the shape of a file.
#include "compiler/analysis/outline.h"
#include "tests/compiler/analysis/marked_game.h"

namespace ccs::test {
namespace {

using analysis::Fold;

std::string described(const std::string& text) {
  const MarkedGame game(text);
  const std::string comment = analysis::documentation_of(*game.name().name);
  return analysis::declaration_of(*game.name().name) + (comment.empty() ? "" : " // ") + comment;
}

Words mentions(const MarkedGame& game) {
  Words all;
  for (const analysis::Mention& each : analysis::find_mentions(game.files(), *game.name().name))
    all.push_back(place_text(each.span()));
  std::ranges::sort(all);
  return all;
}

TEST(Description, SpellsEachKindOfDeclaration) {
  EXPECT_EQ(described("readonly int a$0b[2][3];"), "readonly int ab[2][3]");
  EXPECT_EQ(described("enum E { eA = 4, e$0B };"), "E eB = 5");
  EXPECT_EQ(described("const float k$0 = 2.0;"), "const float k = 2.0");
  EXPECT_EQ(described("#define N (1 + 2)\nint a[N$0];"), "#define N (1 + 2)");
  EXPECT_EQ(described("struct A {}; struct B$0 extends A {};"), "struct B extends A");
  EXPECT_EQ(described("struct A { static attribute String N$0[]; };"),
            "static attribute String A.N[]");
  EXPECT_EQ(described("delegate int D$0(float f);"), "delegate int D(float f)");
  EXPECT_EQ(described("enum E { eA }; import function f(E e = eA, int n = 2);\n"
                      "function f$0(E e, int n) {}"),
            "function f(E e = eA, int n = 2)");
  EXPECT_EQ(described("void f(String list[]) { li$0st = null; }"), "String list[]");
}

TEST(Description, TakesTheCommentOfTheDeclaration) {
  EXPECT_EQ(described("// Old.\n/// One.\r\n/// Two.\r\nimport void f();\nvoid f$0() {}"),
            "void f() // One.\nTwo.");
  EXPECT_EQ(described("/**\n * Block.\n */\nvoid f$0() {}"), "void f() // Block.");
  EXPECT_EQ(described("// ==== Part ====\n// Plain.\n// g();\nvoid f$0() {}"),
            "void f() // Plain.");
  EXPECT_EQ(described("struct A {\n  int x$0;  /// Across. $AUTOCOMPLETEIGNORE$\n};"),
            "int A.x // Across.");
  EXPECT_EQ(described("/// Sides.\nenum E { e$0A };"), "E eA = 1");
  EXPECT_EQ(described("// Variables\nint a$0;"), "int a");
  EXPECT_EQ(described("/// Far.\n\nvoid f$0() {}"), "void f()");
}

TEST(References, JoinAnImportWithItsDefinitionButNotWithANamesake) {
  const MarkedGame game({{"early.asc", "void f() {} void g() { f(); }"},
                         {"m.ash", "import void f();"},
                         {"m.asc", "void f() {}"},
                         {"room1.asc", "void g() { f$0(); int f; f++; }"}});
  EXPECT_EQ(mentions(game), (Words{"m.asc:1:6", "m.ash:1:13", "room1.asc:1:12"}));
  EXPECT_EQ(place_text(analysis::find_definitions(game.files(), *game.name().name).at(0)),
            "m.asc:1:6");
}

TEST(References, FollowAnImportThatNoHeaderHas) {
  EXPECT_EQ(mentions(MarkedGame({{"a.asc", "int n$0; export n;"},
                                 {"b.asc", "int n;"},
                                 {"room1.asc", "import int n; void f() { n++; }"}})),
            (Words{"a.asc:1:15", "a.asc:1:5", "room1.asc:1:12", "room1.asc:1:26"}));
}

TEST(References, AreFoundInBrokenCode) {
  EXPECT_EQ(
      mentions(MarkedGame("int n$0;\nvoid f() { if (n > ) { n++; } }\nvoid g(int a b) { n; }")),
      (Words{"a.asc:1:5", "a.asc:2:16", "a.asc:2:24", "a.asc:3:19"}));
}

TEST(References, GiveCallersAndCallees) {
  const MarkedGame game("void a() {}\nvoid b$0() { a(); a(); }\nvoid c() { b(); }");
  const auto callees = analysis::find_callees(game.files(), *game.name().name);
  ASSERT_EQ(callees.size(), 1U);
  EXPECT_EQ(place_text(callees[0].function.span()), "a.asc:1:6");
  EXPECT_EQ(callees[0].places.size(), 2U);
  const auto callers = analysis::find_callers(game.files(), *game.name().name);
  ASSERT_EQ(callers.size(), 1U);
  EXPECT_EQ(callers[0].function.name->name, "c");
}

TEST(Recovery, AddsNoErrorToThoseOfTheCompiler) {
  for (const char* text : {"void f() { for (int i = 0; i <; ) {} for (int i = 0;;) {} }",
                           "int n; void f() { String\n n.x = 1; n++; }",
                           "void f() { if (a.b( { c.; } }", "void f( { x.y; } int z"}) {
    const Compiler compiler({.dialect = Dialect::Ags3});
    EXPECT_EQ(MarkedGame(text, Dialect::Ags3).file().diagnostics().size(),
              compiler.compile({"a.asc", text}).diagnostics().size())
        << text;
  }
}

TEST(Outline, NestsMembersAndLeavesOutLocals) {
  const MarkedGame game(
      "#define N 1\nstruct A { int x, y; import void M(int p); };\n"
      "enum E { eA, eB };\nvoid A::M(int p) { int local; }");
  std::string text;
  for (const analysis::OutlineItem& item : analysis::outline(game.file(), "a.asc")) {
    (text += game.file().text(item.whole).substr(0, 8)) += ':';
    for (const auto& member : item.members) (text += member.name->name) += ',';
  }
  EXPECT_EQ(text, "N:struct A:x,y,M,enum E {:eA,eB,void A:::");
}

TEST(Outline, FoldsBlocksCommentsAndDirectives) {
  using enum Fold::Kind;
  EXPECT_EQ(
      analysis::folds("// a\r\n// b\r\nvoid f()\n{\n  \"}\";\n}\n#region\n#ifdef A\na\n#else\n"
                      "b\n#endif\n#endregion\n/*\n*/"),
      (std::vector<Fold>{{Comment, 0, 1},
                         {Block, 2, 4},
                         {Region, 6, 11},
                         {Region, 7, 8},
                         {Region, 9, 10},
                         {Comment, 13, 14}}));
}

TEST(Outline, HighlightsNamesAndInactiveLines) {
  const MarkedGame game("#ifdef NO\nint a;\r\n#ifdef X\n#endif\n#else\nint b;\n#endif\n");
  Words all;
  for (const auto& [span, name] : analysis::highlights(game.file(), "a.asc")) {
    all.push_back(std::to_string(span.begin.line) +
                  (name != nullptr ? std::string(name->name) : "-") +
                  std::to_string(span.end.column));
  }
  EXPECT_EQ(all, (Words{"0NO9", "1-6", "2-8", "3-6", "5b5"}));
}

}  // namespace
}  // namespace ccs::test
