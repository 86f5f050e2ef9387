// Renaming, and quick fixes.
#include "compiler/analysis/fixes.h"
#include "compiler/analysis/rename.h"
#include "tests/compiler/analysis/marked_game.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;

std::string renamed(const MarkedGame& game, const std::string& name = "Z") try {
  std::vector<analysis::Edit> edits;
  const analysis::Renaming renaming = analysis::plan_rename(game.files(), game.name(), name);
  for (const analysis::Span& span : renaming.spans) edits.push_back({span, name});
  return game.after(edits) + std::string(renaming.doubtful.size(), '?');
} catch (const analysis::Refusal& refusal) {
  return refusal.what();
}
std::string renamed(const std::string& text, const std::string& name = "Z") {
  return renamed(MarkedGame(text), name);
}

std::string fixed(const MarkedGame& game) {
  const auto fixes =
      analysis::quick_fixes(game.file(), {game.offset(), game.offset()}, game.files());
  return fixes.empty() ? "no fix" : game.after(fixes.front().edits);
}

TEST(Rename, TakesAccessorsConstructorsAndNamedArgumentsAlong) {
  EXPECT_EQ(renamed("struct A { attribute int N$0; }; int A::get_N() { return this.N; }\n"
                    "void set_N(this A, int n) {}"),
            "struct A { attribute int Z; }; int A::get_Z() { return this.Z; }\n"
            "void set_Z(this A, int n) {}");
  EXPECT_EQ(renamed("managed struct A; managed struct A$0 { int n; void A(); }; void A::A() {}"),
            "managed struct Z; managed struct Z { int n; void Z(); }; void Z::Z() {}");
  EXPECT_EQ(renamed("import void f(int n); void f(int n$0) { f(n: n); } void g(int n) {}"),
            "import void f(int Z); void f(int Z) { f(Z: Z); } void g(int n) {}");
  EXPECT_EQ(renamed("struct A { int n$0; }; A a = {n: 1}; struct B { int n; };"),
            "struct A { int Z; }; A a = {Z: 1}; struct B { int n; };");
}

TEST(Rename, ReachesMacrosAndInactiveLinesButNotCommentsOrText) {
  EXPECT_EQ(renamed("#define M n + a.n // n\nint n$0;\n#ifdef NO\nn = \"n\";\n#endif"),
            "#define M Z + a.n // n\nint Z;\n#ifdef NO\nZ = \"n\";\n#endif");
  EXPECT_EQ(renamed("#ifndef N\n#define N$0 1\n#endif\n#define M N\nint a[M];\n#undef N"),
            "#ifndef Z\n#define Z 1\n#endif\n#define M Z\nint a[M];\n#undef Z");
  EXPECT_EQ(renamed("struct A { int n$0; }; struct B { int n; };\n#ifdef NO\nb.n\n#endif"),
            "struct A { int Z; }; struct B { int n; };\n#ifdef NO\nb.n\n#endif?");
  EXPECT_THAT(renamed("#define M n++\nvoid f(int n$0) { M; } void g(int n) { M; }"),
              HasSubstr("for something else"));
}

TEST(Rename, FollowsScopesInInactiveLines) {
  const auto off = [](const std::string& code) { return "\n#ifdef NO\n" + code + "\n#endif\n"; };
  EXPECT_EQ(renamed("int n$0; void f(int n) {" + off("n++;") + "}"),
            "int Z; void f(int n) {" + off("n++;") + "}");
  EXPECT_EQ(renamed("void f() { { int i$0;" + off("i++;") + "} int i;" + off("i--;") + "}"),
            "void f() { { int Z;" + off("Z++;") + "} int i;" + off("i--;") + "}");
  EXPECT_EQ(renamed("void f(int n$0) {" + off("n++;") + "}"),
            "void f(int Z) {" + off("Z++;") + "}");
  EXPECT_EQ(renamed("void f() {" + off("int n;") + "int n$0; }"),
            "void f() {" + off("int Z;") + "int Z; }");
  EXPECT_EQ(renamed("int n; void f() {" + off("n++;") + "int n$0; }"),
            "int n; void f() {" + off("n++;") + "int Z; }?");
  EXPECT_EQ(renamed("int error$0;" + off("#error an error\nerror++;")),
            "int Z;" + off("#error an error\nZ++;"));
  EXPECT_EQ(renamed("struct A { attribute int N$0; };" + off("int A::get_N() {}")),
            "struct A { attribute int Z; };" + off("int A::get_Z() {}"));
  EXPECT_EQ(renamed(MarkedGame({{"a.ash", off("import void f();")}, {"a.asc", "void f$0() {}"}})),
            "void Z() {}?");
  EXPECT_EQ(renamed("void f(int a$0) {" + off("int Z = a;") + "}"),
            "'Z' is already used, in the inactive line at a.asc:3");
}

TEST(Rename, RefusesANameThatWouldClashOrHide) {
  for (const char* text :
       {"int a$0; int b;", "int a$0; void f() { int b; b = a; }", "void f(int a$0) { int b; }",
        "int b; void f() { int a$0; b++; }", "#define b 1\nstruct A { int a$0; };",
        "struct A { attribute int a$0; void get_b(); };",
        "struct A { int a$0; }; struct B extends A { int b; };",
        "struct A { int a$0; void M(); }; void A::M() { int b; a = b; }"}) {
    EXPECT_THAT(renamed(text, "b"), HasSubstr("'b' is already declared, at a.asc:1")) << text;
  }
  EXPECT_EQ(renamed("void f(int a$0) {} void g(int b) {}", "b"),
            "void f(int b) {} void g(int b) {}");
  EXPECT_EQ(renamed("int b; struct A { int a$0; };", "b"), "int b; struct A { int b; };");
  EXPECT_THAT(renamed("struct A { readonly attribute int N; void M$0(); };", "set_N"),
              HasSubstr("already declared"));
  EXPECT_EQ(renamed("int a$0;", "while"), "'while' is a word of the language");
  EXPECT_EQ(renamed("int a$0;", "a b"), "'a b' cannot be a name");
}

TEST(Rename, RefusesANameThatAnotherScriptImports) {
  EXPECT_EQ(
      renamed(MarkedGame(
          {{"a.asc", "void own$0() {}"}, {"b.ash", "import void Z();"}, {"b.asc", "void Z() {}"}})),
      "'Z' is already declared, at b.ash:1");
  EXPECT_EQ(renamed(MarkedGame({{"a.asc", "void f$0() {}"},
                                {"b.asc", "void Z() {}"},
                                {"c.asc", "import void f(); void g() { f(); }"}})),
            "'Z' is already declared, at b.asc:1");
}

TEST(Rename, RefusesWhatIsNotTheGamesOwnOrIsHiddenByAnError) {
  EXPECT_THAT(renamed("void f() { Disp$0lay(\"\"); }"), HasSubstr("not declared by the game"));
  EXPECT_THAT(renamed("import void g(); void f() { g$0(); }"), HasSubstr("no script defines 'g'"));
  EXPECT_THAT(renamed("struct A { readonly attribute int N; }; int A::get$0_N() {}"),
              HasSubstr("belongs to the attribute 'N'"));
  EXPECT_THAT(renamed("struct A { int n$0; };\nvoid f() { lost.n = 1; }"),
              HasSubstr("an error hides what 'n' means at a.asc:2"));
}

TEST(QuickFixes, CorrectSpelling) {
  EXPECT_EQ(fixed(MarkedGame("void f() { Dis$0paly(\"\"); }")), "void f() { Display(\"\"); }");
  EXPECT_EQ(fixed(MarkedGame("void f() { whlie$0 (1) {} }")), "void f() { while (1) {} }");
  EXPECT_EQ(fixed(MarkedGame("#defnie$0 A")), "#define A");
  EXPECT_EQ(fixed(MarkedGame("int a$0\nint b;")), "int a;\nint b;");
}

TEST(QuickFixes, AddImportsAndExports) {
  const auto use = [](const char* header, const char* script, const char* user) {
    return fixed(MarkedGame({{"m.ash", header}, {"m.asc", script}, {"room1.asc", user}}));
  };
  EXPECT_EQ(
      use("// M", "function noloopcheck Go(int a,\r\n  String b[]) {}", "void f() { Go$0(); }"),
      "// M\r\nimport function Go(int a, String b[]);\r\n");
  EXPECT_EQ(use("", "int score[2];  // Both.\n", "void f() { score$0[0]++; }"),
            "import int score[2];\n|int score[2];  // Both.\nexport score;\n");
  EXPECT_EQ(use("", "int Size(this String) {}", "void f(String s) { s.Size$0(); }"),
            "import int Size(this String);\n");
  EXPECT_EQ(use("import int n;", "int n;", "void f() { n$0++; }"), "int n;\nexport n;");
  EXPECT_EQ(use("import int n;", "int n; export n;", "void f() { n$0++; }"), "no fix");
}

TEST(QuickFixes, RewriteDeprecatedNamesWhereTheMeaningStays) {
  const auto modern = [](const std::string& code) {
    const std::string text = fixed(MarkedGame(
        {{"api.sh",
          "managed struct Object { import attribute int X; import attribute int Baseline;\n"
          "  import attribute int Visible; import void StopMoving(); };\n"
          "struct Game { import static attribute int Speed, TextReadingSpeed; };\n"
          "struct GameState { int text_speed; }; import GameState game;\n"
          "managed struct String { import static int Format(const string format, ...); };\n"
          "import void SetGameSpeed(int speed);"},
         {"a.asc", "void f(){" + code + "}"}}));
    return text == "no fix" ? text : text.substr(9, text.size() - 10);
  };
  EXPECT_EQ(modern("SetObjectBaseline$0(g(1, 2), 5);"), "object[g(1, 2)].Baseline = 5;");
  EXPECT_EQ(modern("int x = GetObjectX$0(1);"), "int x = object[1].X;");
  EXPECT_EQ(modern("StopObjectMoving$0(1);"), "object[1].StopMoving();");
  EXPECT_EQ(modern("SetGameSpeed$0(40);"), "Game.Speed = 40;");
  EXPECT_EQ(modern("game.text_speed$0++;"), "Game.TextReadingSpeed++;");
  EXPECT_EQ(modern("ObjectOff$0(1);"), "no fix");
  EXPECT_EQ(modern("StrFormat$0(buffer, \"%d\", 1);"), "no fix");
}

TEST(QuickFixes, MakeCodeThatAgsRefusesPortable) {
  const auto portable = [](const char* text, Dialect dialect) {
    return fixed(
        MarkedGame({{"a.asc", text}}, {.dialect = dialect, .enabled_warnings = {"not-in-ags"}}));
  };
  EXPECT_EQ(portable("int a = 1$0'000;", Dialect::Ags4), "int a = 1000;");
  EXPECT_EQ(portable("int$0\xC2\xA0n;", Dialect::Ags4), "int n;");
  EXPECT_EQ(portable("void f(int a) { a-=$0-1; }", Dialect::Ags3), "void f(int a) { a-= -1; }");
  EXPECT_EQ(portable("String$0 *s;", Dialect::Ags3), "String s;");
  EXPECT_EQ(portable("#define N -1\nvoid f(int a) { a = a-N$0; }", Dialect::Ags3),
            "#define N -1\nvoid f(int a) { a = a- N; }");
}

}  // namespace
}  // namespace ccs::test
