// Very large and very deep scripts, on a small stack and in a small address space.
#include <fmt/core.h>

#include "tests/commands/command_test.h"

namespace ccs::test {
namespace {

class InLittleRoom : public CommandTest {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer needs far more of both";
#endif
  }

  // `a` starts as 0, which the compiler cannot know, and is displayed at the end.
  Ended run_body(const std::string& body, const std::string& declarations = "",
                 std::string_view options = "") const {
    write("a.asc", fmt::format("int zero; {}\nvoid game_start() {{ int a = zero;\n{}\n"
                               "Display(\"%d\", a); }}",
                               declarations, body));
    return shell(fmt::format("ulimit -s 1024 && ulimit -v 4000000 && ccs run {} a.asc", options));
  }

  // The pattern for each i from 1, with {0} as i and {1} as i - 1.
  static std::string times(int count, std::string_view pattern) {
    std::string text;
    for (int i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(pattern), i, i - 1);
    return text;
  }
};

TEST_F(InLittleRoom, LargeScriptsRun) {
  EXPECT_EQ(run_body("a = f50000();", "int f0() { return 0; }" +
                                          times(50'000, "int f{0}() {{ return f{1}() + 1; }}\n")),
            printed("50000\n"));
  EXPECT_EQ(run_body(times(200'000, "a++;\n")), printed("200000\n"));
  EXPECT_EQ(run_body("a = 1" + times(100'000, " + zero") + ";"), printed("1\n"));
  EXPECT_EQ(run_body("if (a) a++;" + times(500, "else if (a + 500 == {0}) a = {0};\n")),
            printed("500\n"));
}

TEST_F(InLittleRoom, DeepScriptsRunOrAreRefused) {
  const auto nested = [&](int depth, const char* open, const char* core, const char* close) {
    return times(depth, open) + core + times(depth, close);
  };
  EXPECT_EQ(run_body(nested(495, "if (!a) {{", "a++;", "}}")), printed("1\n"));
  EXPECT_EQ(run_body(nested(200, "while (!a) {{", "a++;", "}}")), printed("1\n"));
  EXPECT_EQ(run_body("a = " + nested(495, "f(", "a", ")") + ";", "int f(int n) { return n + 1; }"),
            printed("495\n"));
  EXPECT_EQ(run_body("a = " + nested(100'000, "(", "1", ")") + ";"), printed("1\n"));
  EXPECT_THAT(run_body(nested(100'000, "{{", "", "}}")), fails(1, "[nesting-too-deep]"));
}

TEST_F(InLittleRoom, TheDeepestTypesThatCompileAlsoLink) {
  for (const char* pattern : {"struct S{0} {{ S{1} inner; }};", "struct S{0} extends S{1} {{}};"}) {
    EXPECT_EQ(run_body("Box* box = new Box; a = box.size;",
                       "struct S0 { String name; };" + times(495, pattern) +
                           "managed struct Box { int size; S495 deepest; };"),
              printed("0\n"));
  }
}

TEST_F(InLittleRoom, TheDefaultLimitsAreAmple) {
  EXPECT_EQ(run_body("int cells[10240]; cells[a] = depth(10000); a = cells[0];",
                     "int depth(int n) { return n ? depth(n - 1) + 1 : 0; }"),
            printed("10000\n"));
  EXPECT_EQ(run_body("for (; a < 20000000; a++) { Ring* ring = new Ring; ring.next = ring; }",
                     "managed struct Ring { Ring* next; };"),
            printed("20000000\n"));
}

TEST_F(InLittleRoom, TheGreatestMemoryLimitFits) {
  EXPECT_EQ(
      run_body("char bytes[] = new char[1000000000]; a = bytes.Length;", "", "--memory-limit 1024"),
      printed("1000000000\n"));
}

}  // namespace
}  // namespace ccs::test
