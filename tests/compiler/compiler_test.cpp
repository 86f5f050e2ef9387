// Options, headers and copies of a Compiler.
#include <gmock/gmock.h>

#include <vector>

#include "tests/compiler/compile.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string errors_under(const Compiler& compiler, std::string text) {
  return errors(compiler.compile({"test.asc", std::move(text)}).diagnostics());
}

TEST(Compiler, RefusesBadOptions) {
  EXPECT_EQ(errors("", {.api_level = "v999"}), "invalid-option");
  EXPECT_EQ(errors("", {.dialect = Dialect::Ags3, .compat_level = "v400"}), "invalid-option");
  EXPECT_EQ(errors("", {.version = "3.x"}), "invalid-option");
  EXPECT_EQ(errors("", {.macros = {{"A B"}}}), "invalid-option");
  EXPECT_EQ(errors("", {.macros = {{"A", "1\n2"}}}), "invalid-option");
  EXPECT_EQ(errors("", {.disabled_warnings = {"syntax-error"}}), "invalid-option");
}

TEST(Compiler, WarningsCanBeErrorsOrOff) {
  const char* text = "void f() { int unused; }";
  EXPECT_EQ(places(text), "1:16+6 unused-variable");
  EXPECT_FALSE(compile(text, {.warnings_are_errors = true}));
  EXPECT_EQ(places(text, {.warnings_are_errors = true, .disabled_warnings = {"unused-variable"}}),
            "");
}

TEST(Compiler, AfterABadHeaderScriptsAreCheckedButNotCompiled) {
  Compiler compiler;
  EXPECT_EQ(errors(compiler.add_header({"a.ash", "import int f(int a b);"})), "syntax-error");
  EXPECT_EQ(errors_under(compiler, "void g() { f(1); }"), "header-failed");
  EXPECT_EQ(errors_under(compiler, "void g() { missing(); }"), "undeclared-name");
}

TEST(Compiler, WaitIsDeclaredUnlessTheNameIsTaken) {
  for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
    const CompileOptions options{.dialect = dialect};
    EXPECT_THAT(compile("void f() { Wait(1); }", options)->imports, ElementsAre("Wait^1"));
    EXPECT_EQ(errors("void f() { Wait(); }", options), "argument-count");
    for (const char* text :
         {"import void Wait(int frames); void f() { Wait(1); }",
          "import function Wait(int, int); int f() { return Wait(1, 2); }",
          "float Wait() { return 1.0; } float f() { return Wait(); }",
          "int Wait; void f() { Wait = 1; }", "enum Verb { Wait }; int f() { return Wait; }",
          "struct Wait { int n; }; Wait w;", "int f(int Wait) { return Wait; }"}) {
      EXPECT_EQ(errors(text, options), "") << text;
    }
  }
  EXPECT_THAT(compile("struct S { int Wait; int f(); }; int S::f() { return Wait; }")->imports,
              IsEmpty());
}

TEST(Compiler, AWrongApiHeaderIsOneError) {
  Compiler compiler({.standard_headers = false});
  const Diagnostics found = compiler.add_api_header({"Game.agf", repeat("<Game>$</Game>;\n", 50)});
  EXPECT_EQ(found.size(), 1U);
  EXPECT_THAT(messages(found), testing::HasSubstr("is it the right file"));
  EXPECT_THAT(compiler.add_header({"a.ash", "import String name;"}), IsEmpty());
  EXPECT_EQ(errors_under(compiler, "function f() { Display(name); }"), "header-failed");
}

TEST(Compiler, AScriptLeavesNothingBehind) {
  Compiler compiler;
  compiler.add_header({"a.ash", "#define N 1\nmanaged struct Later;\nimport int f();"});
  const char* script =
      "#undef N\n#define M 1\nmanaged struct Later { int x; }; struct S { int y; };"
      "int f() { return 1; } void Move(this Point*) {}";
  EXPECT_EQ(errors_under(compiler, script), "");
  EXPECT_EQ(errors_under(compiler, script), "");
  EXPECT_EQ(errors_under(compiler, "void g(Point* p) { int S = N; p.Move(); }"), "unknown-member");
  EXPECT_THAT(compiler.compile({"b.asc", "int g() { return f(); }"})->imports, ElementsAre("f^0"));
}

TEST(Compiler, CopiesGoTheirOwnWays) {
  Compiler first;
  first.add_header({"shared.ash", "import int shared;"});
  Compiler second = first;
  first.add_header({"a.ash", "import int name;"});
  second.add_header({"b.ash", "import float name;"});
  EXPECT_EQ(errors_under(first, "int f() { return shared + name; }"), "");
  first = Compiler();
  EXPECT_EQ(errors_under(second, "int f() { return shared + FloatToInt(name); }"), "");
}

TEST(Compiler, AHeadersCodeUsesWhatTheScriptDefines) {
  Compiler compiler;
  compiler.add_header({"a.ash", "import int a; import int g(); int f() { return a + g(); }"});
  EXPECT_THAT(compiler.compile({"a.asc", "int a; int g() { return 1; }"})->imports, IsEmpty());
  EXPECT_THAT(compiler.compile({"b.asc", ""})->imports, ElementsAre("a", "g^0"));
}

}  // namespace
}  // namespace ccs::test
