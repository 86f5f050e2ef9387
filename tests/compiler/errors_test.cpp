// Each kind of mistake gives its own id, and exactly one error.
#include <gtest/gtest.h>

#include <initializer_list>

#include "tests/compiler/compile.h"

namespace ccs::test {
namespace {

void expect_error(const char* id, std::initializer_list<const char*> scripts) {
  for (const char* script : scripts) EXPECT_EQ(errors(script), id) << script;
}

// clang-format off
TEST(Errors, InText) {
  expect_error("unterminated-comment", {"int a; /* open"});
  expect_error("unterminated-literal", {
      "void f() {\n Display(\"open);\n}", "int a = 'x;", "#ifdef NO\ndon't\n#endif"});
  expect_error("curly-quote", {"void f() { Display(“it’s”); }", "int a = ‘x’;"});
  expect_error("unbalanced-brace", {"void f() {", "void f() {} }", "struct S { int x; }; }"});
  expect_error("stray-character", {"int a = 1 @ 2;", "int größe;", "int a\x01;", "int a = 1 – 2;"});
  expect_error("invalid-literal", {
      "int a = 2147483648;", "int a = -2147483649;", "int a = 0x100000000;", "float a = 1e39;",
      "int a = '';", "int a = 'ab';"});
  expect_error("invalid-escape", {R"(int a = '\q';)", R"(void f() { Display("\x"); })"});
}

TEST(Errors, InDirectives) {
  expect_error("unknown-directive", {"#include <a>", "# define A", "#if A\n#endif", "#defin A"});
  expect_error("invalid-directive", {"#define", "#define 1A", "#ifdef\n#endif", "#ifver x\n#endif"});
  expect_error("unbalanced-conditional", {"#ifdef A", "#else", "#endif"});
  expect_error("macro-redefined", {"#define A 1\n#define A 1"});
  expect_error("undefined-macro", {"#undef A"});
  expect_error("error-directive", {"#error {} %s"});
}

TEST(Errors, InNames) {
  expect_error("undeclared-name", {"int f() { return a + a; }", "export a;", "void f() { g(1); }"});
  expect_error("unknown-type", {
      "Foo a; Foo b;", "void f(Foo* a) { a.x = 1; }", "void f() { Foo a; a.x = 1; }",
      "void f() { Foo* a = null; a.x = 1; }", "void f() { Point* p = new Foo; }"});
  expect_error("unknown-member", {
      "int f(Point* p) { return p.z; }", "int f(int a) { return a.x; }",
      "int a[2]; int f() { return a.Length; }", "void Point::Move() {}"});
  expect_error("used-before-declaration", {"int f() { return a; } int a;", "export a; int a;"});
  expect_error("redefinition", {
      "int a; float a;", "int a; import int a;", "void f() {} void f() {}", "int f; void f() {}",
      "void f(int a) { int a; }", "void f() { for (int i;;) { int i; } }", "void f() { int Point; }",
      "void f() { int eSorted; }", "enum E { eA, eA };", "struct S { int x; int x; };",
      "struct A { int x; }; struct B extends A { import void x(); };", "struct Point { int x; };",
      "void x(this Point*) {}", "const int K = 1; const int K = 2;"});
  expect_error("conflicting-declaration", {
      "import int a; float a;", "import readonly int a; int a;", "import int f(); void f() {}",
      "import void f(int a); void f() {}", "import void f(int a); void f(float a) {}",
      "import void f(int a, ...); void f(int a) {}", "import void f(int a = 1); void f(int a = 2) {}",
      "struct S { import static void f(); }; void S::f() {}",
      "struct S { import attribute int A; }; float S::get_A() { return 1.0; }",
      "builtin managed struct S; managed struct S { int x; };"});
  expect_error("undefined-function", {"void g(); void f() { g(); g(); }"});
  expect_error("inaccessible-member", {"struct S { protected int x; }; S s; int f() { return s.x; }"});
  expect_error("needs-object", {
      "int f() { return Point.x; }", "int f() { return this.x; }",
      "int f(static Point) { return this.x; }", "int f(static Point) { return x; }"});
}

TEST(Errors, InDeclarations) {
  expect_error("invalid-declaration", {
      "int[] a;", "int noloopcheck a;", "import void f() {}", "import void noloopcheck f();",
       "struct S { void f() {} };", "const int K;", "void __Builtin_f() {}",
      "attribute int A;", "struct S { attribute int A[2]; };"});
  expect_error("invalid-qualifier", {
      "static int a;", "readonly void f() {}", "struct S { static int x; };", "const char c;",
      "void f() { import int a; }", "autoptr struct S { int x; };", "import _tryimport int a;",
      "struct S { protected writeprotected int x; };", "managedbase struct S { int x; };",
      "static void f(this Point*) {}", "readonly enum E { eA };"});
  expect_error("invalid-type", {
      "void a;", "int* a;", "struct S { int x; }; S f() {}", "struct S { S s; };", "int a[][2];",
      "void f(this int) {}", "struct S { Maths m; };", "struct S { attribute S A; };"});
  expect_error("old-string", {"string s;"});
  expect_error("incomplete-type", {"managed struct S; S* s;"});
  expect_error("invalid-parent", {
      "struct S extends Point { int z; };", "managed struct S extends Set { int z; };",
      "managed struct A; managed struct B extends A { int x; }; managed struct A { int y; };"});
  expect_error("invalid-parameter", {
      "void f(int) {}", "void f(void a) {}", "void f(int a[2]) {}", "import void f(..., int a);",
      "struct S { int x; }; void f(S s) {}", "import void f(int a = 1, int b);",
      "import void f(__format const string s);", "void f(static Point*) {}"});
  expect_error("invalid-default", {
      "import void f(int a = 1.5);", "import void f(Point* p = 1);", R"(import void f(String s = "");)"});
  expect_error("invalid-constructor", {
      "managed struct S { int x; import int S(); };", "struct S { int x; import void S(); };",
      "managed struct S { int x; import static void S(); };", "void Point(this Point*) {}",
      "managed struct S { int x; import void S(); }; void f(S* s) { s.S(); }"});
  expect_error("invalid-array-size", {"int a[0];", "int a[2, -1];"});
  expect_error("invalid-initializer", {
      "import int a = 1;", "Point* p = new Point;", "int a[2] = {1, 2, 3};", "int a[2] = {2: 1};",
      "int a[2] = {0: 1, 0: 2};", "int a[2] = {0: 1, 2};", "int a[2] = 1;", R"(char a[3] = "abc";)",
      "struct S { int x; }; S s = {1};", "struct S { int x; }; S s = {x: 1, x: 2};",
      "struct S { int x = 1; };", "void f() { int a[2] = {1, 2}; }", "int a = {1};"});
  expect_error("cannot-export", {"import int a; export a;", "export Point;", "void f(int a) { export a; }"});
}

TEST(Errors, InExpressions) {
  expect_error("not-constant", {"int a; int b = a;", "int a; int b[a];", "const int K = Random(1);"});
  expect_error("invalid-constant", {
      "int a = 2147483647 + 1;", "int a = 65536 * 65536;", "int a = -2147483648 / -1;", "int a = 1 % 0;",
      "int a = 1 << -1;", "float a = 1.0 / 0.0;", "float a = 1e38 * 10.0;",
      "enum E { eA = 2147483647, eB };"});
  expect_error("type-mismatch", {
      "float a = 1;", "void f() { int a = 1.0; }", "void f() { Point* p = 0; }", "String f() { return 1; }",
      "void f() { Set* s = new Point; }", "void g() {} int f() { return g(); }",
      "void f(int a) { Display(a); }", "void f(int a) { a = a ? 1 : 1.0; }"});
  expect_error("invalid-operands", {
      "int f(int a) { return a + 1.0; }", "void f(float a) { a %= 2.0; }", "int f(Point* p) { return !p; }",
      "int f(String s) { return s < s; }", "int f(Point* p) { return p == 0; }", "void f(String s) { s++; }",
      R"(void f(int a) { switch (a) { case "one": break; } })"});
  expect_error("not-a-value", {"int f() { return Random; }", "int f(String s) { return s.Chars; }"});
  expect_error("not-assignable", {
      "void f() { 1 = 2; }", "void f() { eSorted++; }", "void f(readonly int a) { a += 1; }",
      "readonly int a[2]; void f() { a[0] = 1; }", "int a[2], b[2]; void f() { a = b; }",
      "void f(this Point*) { this = null; }", "void f() { Maths.Pi = 3.0; }",
      "struct S { writeprotected int x; }; S s; void f() { s.x = 1; }"});
  expect_error("not-callable", {"void f(int a) { a(); }", "void f() { Random(1)(); }"});
  expect_error("not-an-array", {"int f(String s) { return s[0]; }"});
  expect_error("invalid-index", {"int a[2]; int f() { return a[2]; }", "int f(int a[]) { return a[-1]; }"});
  expect_error("argument-count", {"int f() { return Random(); }", "int f() { return Random(1, 2); }"});
  expect_error("invalid-argument-name", {
      "int f() { return Random(most: 1); }", "int f() { return Random(max: 1, max: 2); }",
      "int f() { return FloatToInt(1.0, direction: eRoundUp); }",
      "import void g(int a); void g(int b) {} void f() { g(b: 1); }"});
  expect_error("format-mismatch", {
      R"(void f() { Display("%d"); })", R"(void f() { Display("", 1); })", R"(void f() { Display("%s", 1); })",
      R"(void f() { Display("%f", 1); })", R"(void f() { Display("%p", 1); })", R"(void f() { Display("%y"); })"});
  expect_error("invalid-new", {
      "void f() { Set* s = new Set; }", "void f() { int a = new int; }",
      "managed struct S { int x; import void S(); }; void f() { S* s = new S; }",
      "struct S {}; void f() { S a[] = new S[1]; }"});
  expect_error("invalid-cast", {"float f(int a) { return a as float; }", "void f(int a[]) { a as char[]; }"});
}

TEST(Errors, InStatements) {
  expect_error("invalid-condition", {"void f(float a) { while (a) {} }", "int a[2]; int f() { return a ? 1 : 2; }"});
  expect_error("invalid-return", {
      "void f() { return 1; }", "float f() { return; }", "const string f() { char a[2]; return a; }"});
  expect_error("misplaced-statement", {
      "void f() { break; }", "void f(int a) { switch (a) { default: continue; } }", "void f() { case 1: }",
      "void f(int a) { if (a) int b; }", "void f(int a) { switch (a) { case 1: int b; } }",
      "void f(int a) { switch (a) { a++; } }", "void f(int a) { switch (a) { default: default: } }",
      "void f(int a) { switch (a) { case 1: fallthrough; } }"});
}
// clang-format on

}  // namespace
}  // namespace ccs::test
