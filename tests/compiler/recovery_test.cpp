// After a mistake the compiler goes on, finds the next one, and blames nothing else.
#include <gtest/gtest.h>

#include "tests/compiler/compile.h"
#include "tests/harness/files.h"

namespace ccs::test {
namespace {

TEST(Recovery, ReportsErrorsOfEveryPassInSourceOrder) {
  EXPECT_EQ(places("void f() { missing(); }\n"
                   "int a = 1 +;\n"
                   "#nonsense\n"
                   "int b = 99999999999;\n"
                   "Foo c;\n"),
            "1:12+7 undeclared-name, 2:12+1 syntax-error, 3:1+9 unknown-directive, "
            "4:9+11 invalid-literal, 5:1+3 unknown-type");
}

TEST(Recovery, AMissingSemicolonIsReportedAtTheEndOfItsLine) {
  EXPECT_EQ(places("void f() {\n  int a = 1\n  a = missing;\n}"),
            "2:12+0 syntax-error, 3:7+7 undeclared-name");
  EXPECT_EQ(places("struct S { int x; }\nS s;\nvoid f() { s.x = missing; }"),
            "1:20+0 syntax-error, 3:18+7 undeclared-name");
}

TEST(Recovery, NamesInBrokenCodeAreNotMissedLater) {
  EXPECT_EQ(errors("void f() { int a = (1; a++; }"), "syntax-error");
  EXPECT_EQ(errors("int g(int a b) { return a; } void f() { g(1); }"), "syntax-error");
  EXPECT_EQ(errors("struct S { int x y; }; void f() { S s; s.x = 1; }"), "syntax-error");
  EXPECT_EQ(errors("enum E { eA eB }; E e = eB;"), "syntax-error");
}

TEST(Recovery, ABrokenHeadTakesItsWholeStatementWithIt) {
  for (const char* statement :
       {"if (a = 1) { a++; } else { a--; }", "while (a a) { break; }",
        "for (a = ; a < 1; a++) continue;", "for (int i = 0, i < 1, i++) { break; }",
        "do { a++; } while a;", "do { a++; } a;", "switch (a a) { case 1: break; }", "if (a);"}) {
    EXPECT_EQ(errors(std::string("void f(int a) { ") + statement + " missing(); }"),
              "syntax-error undeclared-name")
        << statement;
  }
}

TEST(Recovery, IndentationShowsWhichBraceIsNotClosed) {
  EXPECT_EQ(places("void f(int a) {\n"
                   "  if (a) {\n"
                   "    a++;\n"
                   "}\n"
                   "void g() { f(missing); }\n"),
            "2:10+1 unbalanced-brace, 5:14+7 undeclared-name");
}

TEST(Recovery, ASpareBraceLeavesTheStatementsBeforeItInTheirFunction) {
  EXPECT_EQ(places("void f(int a) {\n"
                   "  if (a)\n"
                   "    a++;\n"
                   "  }\n"
                   "  a = missing;\n"
                   "}\n"),
            "5:7+7 undeclared-name, 6:1+1 unbalanced-brace");
}

// Wherever a character is lost or the file ends, the compiler finishes, and says why if it fails.
TEST(Recovery, SurvivesDamageAtEveryPosition) {
  const Compiler compiler;
  for (const char* name : {"ags4/constructors", "ags4/struct_initialisers", "core/loops"}) {
    const std::string text = read_text(source_path(std::string("tests/scripts/") + name + ".asc"));
    for (std::size_t at = 0; at < text.size(); ++at) {
      for (const std::string& damaged : {text.substr(0, at), std::string(text).erase(at, 1)}) {
        const Result<Script> result = compiler.compile({"test.asc", damaged});
        ASSERT_EQ(static_cast<bool>(result), errors(result.diagnostics()).empty()) << damaged;
      }
    }
  }
}

}  // namespace
}  // namespace ccs::test
