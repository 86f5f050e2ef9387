// What one dialect accepts and the other refuses. AGS 3.6.3 and 4.0 agree with each entry.
#include <gtest/gtest.h>

#include <initializer_list>

#include "tests/compiler/compile.h"

namespace ccs::test {
namespace {

void expect_only_in(Dialect dialect, std::initializer_list<const char*> scripts) {
  const Dialect other = dialect == Dialect::Ags3 ? Dialect::Ags4 : Dialect::Ags3;
  for (const char* script : scripts) {
    EXPECT_EQ(errors(script, {.dialect = dialect, .old_strings = true}), "") << script;
    EXPECT_NE(errors(script, {.dialect = other, .old_strings = true}), "") << script;
  }
}

// clang-format off
TEST(OnlyAgs4, WordsAndLiterals) {
  expect_only_in(Dialect::Ags4, {
      "#module mine",
      "int a = 1'000'000;",
      "float a = .5;",
      "float a = 1e3;",
      "float a = 0x1p4;",
      R"(void f() { Display("a" "b"); })",
  });
}

TEST(OnlyAgs4, Declarations) {
  expect_only_in(Dialect::Ags4, {
      "managed builtin struct S { int x; };",
      "readonly import int a;",
      "Point p;",
      "const int K = 2; const int K = 2; int a[K];",
      "int a[2 + 3];",
      "enum E { eA = 1 << 2 };",
      "int a[2] = {1, 2};",
      "Point* p = null;",
      R"(char a[4] = "abc";)",
      "int a[2, 3];",
      "int a[][];",
      "struct S { int x; }; void f() { S a[] = new S[1]; }",
      "struct S { int x[]; }; S a[2];",
      "int a; void f() { int a; }",
      "void f() { int a; { int a; } }",
      "import int a; import int a;",
      "import void f(); import void f();",
      "void f() {} import void f();",
      "struct S { int x; } s;",
      "enum E { eA } e;",
      "import struct S { int x; };",
      "import enum E { eA };",
      "static void f() {}",
      "void f() { import void g(); g(); }",
      "void f(int a) { switch (a) { case 1: const int K = 2; a = K; } }",
  });
}

TEST(OnlyAgs4, Structs) {
  expect_only_in(Dialect::Ags4, {
      "managed struct S { Point* p; };",
      "managed struct S { int a[]; };",
      "struct A { int x; }; struct B { A a; };",
      "struct S { string s; };",
      "import attribute int Size(this Point*);",
      "struct S { int x; import int f(); }; int S::f() { return x; }",
      "struct S { void f(); };",
      "struct S { attribute int A; };",
      "struct S { import attribute int A; }; int S::get_A() { return 1; }",
      "struct S { readonly int x; }; void f() { S s; s.x = 1; }",
      "struct S { protected import void m(); }; void f() { S s; s.m(); }",
      "void S::m() {} struct S { void m(); };",
  });
}

TEST(OnlyAgs4, Functions) {
  expect_only_in(Dialect::Ags4, {
      "void f() { g(); } void g() {}",
      "import void g(); void f() { g(); } void g() {}",
      "import int a; void f() { a = 1; } int a;",
      "void f();",
      "void f() { void g(); g(); } void g() {}",
      "void f(void) {}",
      "void f(int a = 1) {}",
      "void f(readonly int a) {}",
      "import void f(Point* p = null);",
      "import void g(int a = 1, int b = 2); void f() { g(, 5); }",
      "import void g(int a, int b); void f() { g(b: 2, a: 1); }",
      "bool f() { return; }",
  });
}

TEST(OnlyAgs4, Expressions) {
  expect_only_in(Dialect::Ags4, {
      "int f(int a) { return a ? 1 : 2; }",
      "int f(int a) { return ~a; }",
      "int f(int a) { return +a; }",
      "int f(int a) { return - -a; }",
      "int f(int a) { return !!a; }",
      "void f(int a) { a %= 2; }",
      "int f(int a) { return a++; }",
      "void f(int a) { ++a; }",
      "void f(int a) { a + 1; }",
      "import void g(); void f() { for (;; g()) {} }",
      "import Point* g(); int f() { return g().x; }",
      "int f(Point* p) { return p && p; }",
      "int f(Point* p, Set* s) { return p == s; }",
      "import void g(const string s); void f() { g(null); }",
      "import void g(string s); void f(String s) { g(s); }",
      R"(void f() { string s; s = "a"; })",
      "char n; void f() { int a[] = new int[n]; }",
      "Point* f(Point* p) { return p as Point; }",
  });
}

TEST(OnlyAgs3, Declarations) {
  expect_only_in(Dialect::Ags3, {
      "int as, fallthrough, managedbase;",
      "int a = 'ab';",
      R"(void f() { Display("\q\["); })",
      "void f(const int a) {}",
      "const short a = 1;",
      "int[] a;",
      "protected void f() {}",
      "void f(int) {}",
      "void f() { managed struct S { int x; }; S* s = new S; }",
      "import int a; bool a;",
      "struct S;",
      "managed struct S; struct T { S* s; };",
      "struct S { protected import attribute int A; };",
      "struct S { readonly protected int x; };",
      "struct S { import attribute int A; }; float get_A(this S*) { return 1.0; }",
      "import void f(int a = 1, int b);",
      "import void f(int, int, int, int, int, int, int, int, int, int, int, int, int, int, int);",
      "import int f(this Point*); import int f(Point* p); int f(this Point*) { return 1; } void f(Point* p) {}",
  });
}

TEST(OnlyAgs3, Expressions) {
  expect_only_in(Dialect::Ags3, {
      "void f(float a) { a++; }",
      "struct S { int x; }; S a, b; int c[2]; bool f() { return a == b || a != null || c == null; }",
      "void f(float a) { if (a) {} }",
      R"(void f() { if ("text") {} })",
      "import void g(); void f() { if (g()) {} }",
      "void f(Point* p) { for (; p;) {} }",
      "void f() { Point* p = new Point(1, 2); }",
      "managed struct S {}; void f() { S* s = new S; }",
      "void f() { int a[] = new char[4]; }",
      "int a[2], b[2]; int f() { return a == b; }",
      "int f() { return 2147483647 + 1; }",
      "int f() { return 1 / 0; }",
      "int a[2]; int f() { return a[2]; }",
  });
}
// clang-format on

TEST(Dialect, SaysWhatAFeatureNeeds) {
  EXPECT_EQ(errors("int a[2, 3];", {.dialect = Dialect::Ags3}), "wrong-dialect");
  EXPECT_NE(messages("int a[2, 3];", {.dialect = Dialect::Ags3})
                .find("an array with several dimensions needs AGS 4"),
            std::string::npos);
}

}  // namespace
}  // namespace ccs::test
