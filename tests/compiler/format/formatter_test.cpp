#include "compiler/format/formatter.h"

#include <gmock/gmock.h>

#include "compiler/format/same_code.h"

namespace ccs::format {
namespace {

using namespace std::string_literals;

// The formatted text, which must be stable, or the id and line of the error.
std::string formatted(const std::string& text, const Style& style = {}) {
  const Result<std::string> result = format_text({"a.asc", text}, style);
  if (!result) {
    const Diagnostic& error = result.diagnostics().at(0);
    return error.id + ':' + std::to_string(error.place.line);
  }
  EXPECT_EQ(*format_text({"a.asc", *result}, style), *result);
  return *result;
}

// The same for one line of a function.
std::string statement(const std::string& line) {
  const std::string text = formatted("void f()\n{\n" + line + "\n}\n");
  return text.starts_with("void") ? text.substr(13, text.size() - 16) : text;
}

void expect_kept(const std::string& text) { EXPECT_EQ(formatted(text), text); }

// The text must also come back if all its indentation is lost.
void expect_indented(const std::string& text) {
  std::string flat;
  for (const char c : text) {
    if (c != ' ' || !flat.ends_with('\n')) flat += c;
  }
  EXPECT_EQ(formatted(flat), text);
  expect_kept(text);
}

TEST(Metadata, StaysAsItIs) {
  const std::string tags =
      "[runtime id=my-mod  name='a ] b' author=O'Neil url=http://a/b@c]\n"
      "[runtime.depends\n      required=clock>=1.0]\n";
  EXPECT_EQ(formatted(tags + "int a [2];\n" + tags + "void f(){\n}\n[script] int b ;"),
            tags + "int a[2];\n" + tags + "void f()\n{\n}\n[script] int b;\n");
  EXPECT_EQ(formatted(tags + "[runtime id=a"), "syntax-error:4");
}

TEST(Spacing, SeparatesOperatorsAndArguments) {
  EXPECT_EQ(statement("x=a*b+ -1-( c<<2 )%d [ i,j ] ;"), "x = a * b + -1 - (c << 2) % d[i, j];");
  EXPECT_EQ(statement("if(! a&&~b)return(x);else i ++;"), "if (!a && ~b) return (x); else i++;");
  EXPECT_EQ(statement("for(int i=0;i<9;++ i){f (i,y :2);}"),
            "for (int i = 0; i < 9; ++i) { f(i, y: 2); }");
  EXPECT_EQ(statement("for(;;){}"), "for (;;) {}");
  EXPECT_EQ(statement("x=a?f(b:1):c?:d;"), "x = a ? f(b: 1) : c ?: d;");
  EXPECT_EQ(statement("x=i++-1e-3+0x1e+1'000;"), "x = i++ - 1e-3 + 0x1e + 1'000;");
  EXPECT_EQ(statement("s=\"a  ,\\\"b\"+'\\'';"), "s = \"a  ,\\\"b\" + '\\'';");
}

TEST(Spacing, LeavesStarsAndDefaultsToTheAuthor) {
  expect_kept("import GUI *Find(this GUI*, Label* a, Label *b=0, int c = 1, Point*=0);\n");
  expect_kept("GUI *a, *b;\nGUI*[] All();\nGUI*\nFirst();\n");
  EXPECT_EQ(statement("GUI *g=x as GUI*;f(a*b);"), "GUI *g = x as GUI*; f(a * b);");
  EXPECT_EQ(statement("for(GUI *g=a;b*c;)d*=2;"), "for (GUI *g = a; b * c;) d *= 2;");
  EXPECT_EQ(formatted("int a=B*C;import f(int a =1);"), "int a = B * C; import f(int a = 1);\n");
}

TEST(Spacing, KeepsWhatDecidesTheMeaning) {
  EXPECT_EQ(statement("x=- -a- --b+ - N;"), "x = - -a - --b + - N;");
  EXPECT_EQ(statement("in/**/t a=b. MACRO+c/**/+/**/+d;"), "in/**/t a = b. MACRO + c/**/+/**/+d;");
  expect_kept("#define F (x)\n#define G(x)   a+b\n#error a  ,b\n");
}

TEST(Indentation, FollowsBlocksAndBodies) {
  expect_indented(R"(managed struct A extends B {
  // Why.
  import void F();
};

enum E {
  eOne = 1,
  eTwo
};

int table[2][2] = {
  {1, 2},
  { 3, 4 }
};

void A::F()
{
  if (a)
    if (b)
      c();
    else
      d();
  else if (e)
  {
    // Nothing.
  }
  else
    do
      f();
    while (g);
  switch (h)
  {
    // First.
    case 1:
    case 2: i(); break;
    case 3:
    {
      j();
    }
    default:
      while (k &&
        l)
        m();
  }
  STATEMENT_MACRO
  return;
}
)");
}

TEST(Indentation, KeepsTheAuthorsLabelsAndCommentedCode) {
  expect_kept(
      "void f()\n{\n  switch (a)\n  {\n  case 1:\n    b();\n//    c();\n    // d\n  }\n}\n");
  expect_kept(
      "void f()\n{\n  switch (a)\n  {\n    case 1:\n      b();\n      // c\n    case 2:\n"
      "      d();\n      // e\n  }\n}\n");
}

TEST(Indentation, ContinuedLinesMoveWithWhatTheyAreBelow) {
  EXPECT_EQ(formatted("void f() {\n    if(a&&\n       b)\n g(1,\n           2\n );\n}"),
            "void f()\n{\n  if (a &&\n      b)\n    g(1,\n              2\n    );\n}\n");
}

TEST(Indentation, AContinuedLineDoesNotDrift) {
  expect_kept("void f()\n{\n  if (a &&\n      b) c = d +\n        e;\n}\n");
  expect_kept("// ccs-fmt: off\n    int a = // ccs-fmt: on\n      1;\n");
}

TEST(Indentation, ABlockCommentMovesAsAWhole) {
  EXPECT_EQ(formatted("struct A {\n     /* a\n\n      * b\n      */\n};\n"),
            "struct A {\n  /* a\n\n   * b\n   */\n};\n");
  EXPECT_EQ(formatted("struct A {\n    /* a\n b */\n};\n"), "struct A {\n  /* a\n b */\n};\n");
}

TEST(Directives, EachBranchCanOpenABrace) {
  for (const std::string middle : {"#else\n", "#endif\n#ifndef A\n"}) {
    expect_indented("#ifdef A\nvoid f(int a)\n{\n" + middle + "void f()\n{\n#endif\n  g();\n}\n");
  }
  expect_indented(
      "void f()\n{\n#ifdef A\n  if (a)\n  {\n#endif\n    g();\n#ifdef A\n  }\n#endif\n}\n");
  expect_indented(
      "void f()\n{\n#ifdef A\n  if (a)\n  {\n#else\n  b();\n#endif\n    g();\n#ifdef A\n  "
      "}\n#endif\n}\n");
}

TEST(Directives, StayAtTheMarginOrGoWithTheCode) {
  EXPECT_EQ(formatted("void f()\n{\n #ifdef A\ng();\n#endif\n#region x\n}\n"),
            "void f()\n{\n  #ifdef A\n  g();\n  #endif\n#region x\n}\n");
}

TEST(Braces, GoWhereTheStyleSays) {
  const std::string same =
      "void f() {\n  if (a) { // Why.\n    b();\n  } else {\n    c();\n  }\n}\n";
  const std::string next =
      "void f()\n{\n  if (a)\n  { // Why.\n    b();\n  }\n  else\n  {\n    c();\n  }\n}\n";
  EXPECT_EQ(formatted(same), next);
  EXPECT_EQ(formatted(next, {.braces = Braces::SameLine}), same);
  EXPECT_EQ(formatted(same, {.braces = Braces::Keep}), same);
  EXPECT_EQ(formatted(next, {.braces = Braces::Keep}), next);
  EXPECT_EQ(formatted("void f() { do { a();\nb(); } while (c); }"),
            "void f()\n{\n  do\n  {\n    a();\n    b();\n  } while (c);\n}\n");
}

TEST(Braces, NeverPassACommentOrLeaveOneThatNamesItsLine) {
  const std::string commented = "void f() // Why.\n{\n}\n";
  EXPECT_EQ(formatted(commented, {.braces = Braces::SameLine}), commented);
  expect_kept("void f() { // $AUTOCOMPLETEIGNORE$\n}\n");
  expect_kept("void f() { // ccs-ignore: missing-return\n}\n");
  expect_kept("void f()\n{\n  if (a)\n  {\n    // ccs-ignore: x\n  } else if (b) {\n  }\n}\n");
}

TEST(Alignment, TablesStayAligned) {
  expect_kept(
      "int    a  = 1;   // One,\n                 // and more.\nString bc = \"é\"; // Two.\n");
  expect_kept("int t[6] = {\n  1,   2, -30,\n  4, 500,   6\n};\n");
  expect_kept("int a = -b;\nint c =  d;\n");
  expect_kept("int a = m[5]  * b -\n        m[10] * c;\n");
  expect_kept("void a(int x, int y) { b(); }\nvoid c(int x)        { d(); }\n");
  expect_kept("#define A   1   // a\n#define BCD 234 // b\n");
  EXPECT_EQ(formatted("int a=f(1,2); // a\nint b;        // b\n"),
            "int a = f(1, 2); // a\nint b;           // b\n");
  EXPECT_EQ(formatted("int   a=1;\nint   b=f(1,  2);\n"), "int a = 1;\nint b = f(1, 2);\n");
}

TEST(Lines, KeepTheirEnds) {
  EXPECT_EQ(formatted("\r\nvoid f(){ \r\n\r\n\r\n\r\n\r\n}"), "void f()\r\n{\r\n\r\n\r\n}\r\n");
  EXPECT_EQ(formatted("int a ;\rint b ;\r\nint c ;\n\n"), "int a;\rint b;\r\nint c;\n");
  EXPECT_EQ(formatted("\xEF\xBB\xBFint\u00A0a ;\n\x1A"), "\xEF\xBB\xBFint a;\n\x1A");
  EXPECT_EQ(formatted("int a ;\0 { "s), "int a;\0 { "s);
  EXPECT_EQ(format_text({"a.asc", "void f() {\n\0 }"s}).diagnostics().at(0).notes.at(0).message,
            "a NUL in line 2 ends the file");
  EXPECT_EQ(formatted(" \n"), "");
}

TEST(Style, SetsTheIndentation) {
  EXPECT_EQ(formatted("struct A {\nint a;\n};", {.indent = 4}), "struct A {\n    int a;\n};\n");
  EXPECT_EQ(formatted("struct A {\nint a;\n};", with_settings({}, {.path = {}, .indent = "tab"})),
            "struct A {\n\tint a;\n};\n");
}

TEST(Style, CanBeTurnedOff) {
  EXPECT_EQ(formatted("int a=1;\n// ccs-fmt: off\n  int b=2; \n// ccs-fmt: on\nint c=3;\n"),
            "int a = 1;\n// ccs-fmt: off\n  int b=2; \n// ccs-fmt: on\nint c = 3;\n");
}

TEST(Range, OtherLinesStayAsTheyAre) {
  const SourceFile file{"a.asc", "void f(){ \na=1; \nif(a){ \nb=2; \n} \n}"};
  EXPECT_EQ(*format_text(file, {}, {3, 4}), "void f(){ \na=1; \n  if (a)\n  {\n    b = 2;\n} \n}");
  EXPECT_EQ(*format_text(file, {}, {7, 9}), file.text);
}

TEST(Refusal, NamesWhatDoesNotPairUp) {
  EXPECT_EQ(formatted("\nvoid f() {\n"), "unbalanced-brace:2");
  EXPECT_EQ(formatted("void f() {}\n}"), "unbalanced-brace:2");
  EXPECT_EQ(formatted("void f() {\ng(1;\n}"), "syntax-error:2");
  EXPECT_EQ(formatted("void f() {\ng[1);\n}"), "syntax-error:2");
  EXPECT_EQ(formatted("\nString a = \"b;\n\";"), "unterminated-literal:2");
  EXPECT_EQ(formatted("\n/* a"), "unterminated-comment:2");
  EXPECT_EQ(formatted("\n#ifdef A\n"), "unbalanced-conditional:2");
  EXPECT_EQ(formatted("\n#endif\n"), "unbalanced-conditional:2");
  EXPECT_EQ(formatted("\nint @;"), "stray-character:2");
  EXPECT_EQ(formatted("\nf(\"\x95\\\", \"a  b\\\"\");"), "wrong-encoding:2");
}

TEST(Refusal, NestingHasALimit) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '(') + std::string(depth, ')') + '\n';
  };
  expect_kept(nested(500));
  EXPECT_EQ(formatted(nested(501)), "nesting-too-deep:1");
  std::string chain = "void f()\n{\n  if (a) b();\n";
  for (int i = 0; i < 600; ++i) chain += "  else if (a) b();\n";
  expect_kept(chain + "}\n");
}

TEST(SelfCheck, SeesEachKindOfChange) {
  const auto verdict = [](const char* before, const char* after) {
    const SourceFile old{"a.asc", before};
    const SourceFile changed{"a.asc", after};
    const Result<void> result = as_result([&] { require_same_code(old, lex(old), lex(changed)); });
    return result ? "" : result.diagnostics().at(0).id;
  };
  EXPECT_EQ(verdict("a=- -b;", "a = - -b;\n"), "");
  for (const auto& [before, after] : {std::pair{"- -b", "--b"},
                                      {"#define F (x)", "#define F(x)"},
                                      {"#define A\nb", "#define A b"},
                                      {"// a\nb", "// a b"},
                                      {"a. B", "a.B"},
                                      {"in/**/t", "in/**/ t"},
                                      {"a b", "a"}}) {
    EXPECT_EQ(verdict(before, after), "cannot-format") << before;
  }
}

}  // namespace
}  // namespace ccs::format
