// The runner must notice each kind of difference, or the script tests prove nothing.
#include "tests/script_runner/script_case.h"

#include <gmock/gmock.h>

#include "tests/harness/files.h"

namespace ccs::test {
namespace {

class ScriptRunner : public testing::Test {
 protected:
  ScriptCase script(std::string_view text) const { return ScriptCase(folder.write("a.asc", text)); }

  bool passes(std::string_view directives, const Outcome& outcome) const {
    return script(directives).differences(outcome).empty();
  }

  TemporaryFolder folder;
};

TEST_F(ScriptRunner, ComparesOutput) {
  EXPECT_TRUE(passes("f(); // expect:  a\r\n// expect:", {.output = " a\n\n"}));
  EXPECT_FALSE(passes("// expect: a", {.output = "a\nb\n"}));
  EXPECT_FALSE(passes("", {.output = "a\n"}));
  folder.write("a.out", "a\n");
  EXPECT_TRUE(passes("", {.output = "a\n"}));
  EXPECT_FALSE(passes("", {}));
}

TEST_F(ScriptRunner, ComparesErrors) {
  const Outcome two = {.errors = {"compile 12 first", "compile 13 second"}};
  EXPECT_TRUE(passes("// error: compile 12 first\n// error: compile 13 second", two));
  EXPECT_TRUE(passes("// error: compile 12", two));
  EXPECT_FALSE(passes("// error: compile 12 first", two));
  EXPECT_FALSE(passes("// error: compile 1", two));
  EXPECT_FALSE(passes("// error: runtime 12", two));
  EXPECT_FALSE(passes("", two));
  EXPECT_FALSE(passes("// error: link", {}));
}

TEST_F(ScriptRunner, ComparesWarningsAndObjectsIfAsked) {
  const Outcome outcome = {.warnings = {"3 careful"}, .live_objects = 2};
  EXPECT_TRUE(passes("", outcome));
  EXPECT_TRUE(passes("// warning: 3 careful\n// live: 2", outcome));
  EXPECT_FALSE(passes("// warning: 4 careful", outcome));
  EXPECT_FALSE(passes("// warning: none", outcome));
  EXPECT_FALSE(passes("// live: 1", outcome));
}

TEST_F(ScriptRunner, KnowsWhichGlobalsCanKeepAnObject) {
  const auto can_keep = [&](std::string_view text) {
    return has_global_pointers(script(text).compile(Dialect::Ags4).scripts);
  };
  EXPECT_FALSE(can_keep("struct S { int a[2]; }; S s; float f; void g() { String local; }"));
  EXPECT_TRUE(can_keep("struct S { String a[2]; }; struct T extends S { int b; }; T t;"));
  EXPECT_TRUE(can_keep("int numbers[];"));
}

TEST_F(ScriptRunner, RefusesFaultyDirectives) {
  EXPECT_THROW(script("// ags: 5").dialects(), std::runtime_error);
  EXPECT_THROW(script("// options: fast").compile(Dialect::Ags4), std::runtime_error);
}

TEST_F(ScriptRunner, RefreshingMovesNoLine) {
  const Outcome outcome = {.output = "new\n", .errors = {"runtime 2 oops"}};
  EXPECT_TRUE(script("f();  // expect: old\ng();  // expect: gone\nh();").refresh(outcome));
  const std::string refreshed = read_text(folder.path("a.asc"));
  EXPECT_EQ(refreshed, "f();  // expect: new\ng();\nh();\n// error: runtime 2 oops\n");
  EXPECT_FALSE(script(refreshed).refresh(outcome));
}

}  // namespace
}  // namespace ccs::test
