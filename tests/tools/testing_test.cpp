// ccs test.
#include <pugixml.hpp>

#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;

class Testing : public CommandTest {
 protected:
  void write_counter(const std::string& folder = "") const {
    write(folder + "Counter.ash", "import int Next();\nimport int Sign(int x);");
    write(folder + "Counter.asc",
          "int count;\nvoid game_start() {\n  count = 10;\n}\nint Next() {\n  count++;\n"
          "  return count;\n}\nint Sign(int x) {\n  if (x < 0)\n    return -1;\n  return 1;\n}\n");
  }

  // The message of a test that has these statements, or "ok".
  std::string verdict(const std::string& statements, const std::string& flags = "") const {
    write("a_test.asc",
          "int zero; int Divide() { return 1 / zero; } void Nothing() {}\n"
          "void Wrong() { Assert.True(false); }\n"
          "void test_it() { " +
              statements + " }");
    const Ended ended = shell("ccs test " + flags);
    const std::size_t begin = ended.out.find("a_test.asc:3: ");
    if (begin == std::string::npos) return ended.status == 0 ? "ok" : ended.out + ended.err;
    return ended.out.substr(begin + 14, ended.out.find('\n', begin) - begin - 14);
  }
};

TEST_F(Testing, EachTestHasAFreshEngineWithTheModulesBesideIt) {
  write_counter("lib/");
  write("lib/counter_test.asc", R"(
    void test_z() { Assert.Equal(11, Next()); Display("said"); }
    void helper() { Assert.True(false); }
    void test_a() { Assert.Equal(11, Next()); }
    void test_wrong() { Assert.Equal(12, Next(), "first"); Display("never"); })");
  write(".hidden/b_test.asc", "not a script");
  EXPECT_THAT(shell("ccs test"),
              FieldsAre(1,
                        "ok   lib/counter_test.asc: test_z\n"
                        "     | said\n"
                        "ok   lib/counter_test.asc: test_a\n"
                        "FAIL lib/counter_test.asc: test_wrong\n"
                        "     lib/counter_test.asc:5: error[assertion-failed]: first: expected 12, "
                        "but got 11\n"
                        "       in test_wrong at lib/counter_test.asc:5\n"
                        "\n2 passed, 1 failed\n",
                        ""));
  EXPECT_THAT(shell("ccs test lib lib/counter_test.asc --filter test_a --filter _z --ags 3"),
              FieldsAre(0, EndsWith("\n2 passed, 0 failed\n"), ""));
}

TEST_F(Testing, AssertionsReportExpectedAndActualValues) {
  const std::string failed = "error[assertion-failed]: expected ";
  for (const std::string dialect : {"--ags 3", "--ags 4"}) {
    EXPECT_EQ(verdict(R"(String none; Assert.Equal(null, none); Assert.Equal("a", "a");
                Assert.True(1.0 < 2.0); Assert.False(false); Assert.Equal(0.5, 0.5);
                Assert.Near(1.0, 1.00005); Assert.Near(1.0, 1.4, 0.5, "why"); Assert.Equal('a', 97);)",
                      dialect),
              "ok");
    EXPECT_EQ(verdict(R"(String none; Assert.Equal("a\"{}", none);)", dialect),
              failed + R"("a\"{}", but got null)");
  }
  EXPECT_EQ(verdict("Assert.True(1 > 2);"), failed + "true, but got false");
  EXPECT_EQ(verdict(R"(Assert.Equal("a", "A");)"), failed + R"("a", but got "A")");
  EXPECT_EQ(verdict("Assert.Near(1.0, 1.5, 0.25);"), failed + "1.0 within 0.25, but got 1.5");
  EXPECT_EQ(verdict("Assert.Near(1.0, 1.001);"), failed + "1.0 within 0.0001, but got 1.001");
  EXPECT_EQ(verdict(R"(Assert.Equal("a", String.Format("a%c", 1));)"),
            failed + R"("a", but got "a\x01")");
  EXPECT_EQ(verdict(R"(Assert.Equal(message: "m", actual: 1.0, expected: 1.0);)"), "ok");
  EXPECT_THAT(verdict("Assert.Near(1.0, 1.0, 1);"), HasSubstr("'float'"));
  EXPECT_THAT(verdict(R"(Assert.Equal(1, "1");)"), HasSubstr("error[type-mismatch]"));
}

TEST_F(Testing, FailsWantsAnErrorOfAFunctionOrOfTheRest) {
  const std::string failed = "error[assertion-failed]: expected ";
  EXPECT_EQ(verdict(R"(Assert.Fails(Divide); Assert.Fails(Divide, "division-by-zero");
                       Assert.Fails(Divide, "by zero"); Assert.Fails(); Divide();)"),
            "ok");
  EXPECT_EQ(verdict("Assert.Fails(Nothing);"), failed + "an error, but got none");
  EXPECT_EQ(verdict("Assert.Fails(\"null\");"), failed + "the error \"null\", but got none");
  EXPECT_EQ(verdict("Assert.Fails(\"null\"); Divide();"),
            failed + R"(the error "null", but got "division-by-zero")");
  EXPECT_EQ(verdict("Assert.Fails(\"null\"); Assert.Fails(); Divide();"),
            failed + "the error \"null\", but got none");
  EXPECT_THAT(verdict("Assert.Fails(Wrong);"), HasSubstr("a_test.asc:2: " + failed + "true"));
  EXPECT_THAT(verdict("Assert.Fails(); while (true) {}", "--time-limit 0.05"),
              HasSubstr("error[time-limit]"));
}

TEST_F(Testing, ATestThatHangsOrFloodsDoesNotStopTheOthers) {
  write("a_test.asc", R"(void repeatedly_execute_always() {}
    void test_waits() { while (true) Wait(1); }
    void test_floods() { for (int i = 0; i < 20000; i++) Display("flood"); }
    void test_needs(int x) {})");
  EXPECT_THAT(shell("ccs test --time-limit 0.05 --filter waits --filter needs"),
              FieldsAre(1, AllOf(HasSubstr("[time-limit]"), HasSubstr("[missing-arguments]")), ""));
  EXPECT_THAT(shell("ccs test --time-limit 0 --filter floods").out,
              EndsWith("(the rest is left out)\n\n1 passed, 0 failed\n"));
}

TEST_F(Testing, FramesPassWhileATestWaits) {
  write("Clock.ash", "import int ticks;");
  write("Clock.asc", "int ticks; export ticks; void repeatedly_execute_always() { ticks++; }");
  EXPECT_EQ(verdict("Wait(3); Assert.Equal(3, ticks);"), "ok");
}

TEST_F(Testing, HeadersFindTheirOrderAndUnneededModulesDoNotRun) {
  write("A.ash", "import Thing* Make();");
  write("A.asc", "int Twice = 4; Thing* Make() { Thing* t = new Thing; t.n = Twice; return t; }");
  write("B.ash", "managed struct Thing { int n; };");
  write("C.ash", "import int Twice(int x);");
  write("C.asc", "void game_start() { AbortGame(\"not needed\"); } int Twice(int x) { return x; }");
  write("room1.asc", "not a module");
  write("GlobalScript.asc", "void game_start() { cEgo.Say(\"hi\"); }");
  write("a_test.asc", "void test_it() { Thing* t = Make(); Assert.Equal(4, t.n); }");
  EXPECT_THAT(shell("ccs test"),
              FieldsAre(0, EndsWith("1 passed, 0 failed\n"),
                        AllOf(HasSubstr("warning[module-skipped]"),
                              HasSubstr("GlobalScript.asc:1:"), Not(HasSubstr("room1")))));
  write("tests/b_test.asc", "void test_it() {}");
  EXPECT_THAT(shell("ccs test C.asc tests").out, HasSubstr("not needed"));
}

TEST_F(Testing, AHeaderIsTriedAgainWhateverItHasLacked) {
  write("A.ash", "struct A { B b; };");
  write("B.ash", "struct B { C c; };");
  write("C.ash", "#ifndef READY\n#error not yet\n#endif\nstruct C { int n; };");
  write("D.ash", "#define READY");
  EXPECT_EQ(verdict("A a; a.b.c.n = 3; Assert.Equal(3, a.b.c.n);"), "ok");
}

TEST_F(Testing, WhatAHeaderDeclaresComesFromItsOwnModule) {
  write("Anim.ash", "import int Frame(); // Not Clamp.");
  write("Anim.asc", "int Clamp(int x) { return 0; } int Frame() { return Clamp(1); }");
  write("Util.ash", "import int Clamp(int x);");
  write("Util.asc", "int Clamp(int x) { return x; }");
  EXPECT_EQ(verdict("Assert.Equal(5, Clamp(5)); Assert.Equal(0, Frame());"), "ok");
}

TEST_F(Testing, AScriptWithoutAHeaderIsLinkedUnlessItIsAProgram) {
  write("Score.ash", "import int score;");
  write("Score.asc", "int score; export score;");
  write("set_up.asc", "void game_start() { score = 3; }");
  write("the_demo.asc", "void game_start() { score = 4; } int main() { return 0; }");
  EXPECT_EQ(verdict("Assert.Equal(3, score);"), "ok");
}

TEST_F(Testing, ASyntaxErrorInAnyModuleIsAFailure) {
  write("Unused.asc", "int F() { return 1 }");
  write("a_test.asc", "void test_a() {}");
  EXPECT_THAT(
      shell("ccs test --coverage out.info"),
      FieldsAre(1, AllOf(HasSubstr("FAIL Unused.asc\n"), HasSubstr("Unused.asc does not compile")),
                HasSubstr("[syntax-error]")));
}

TEST_F(Testing, TheDialectIsThatOfTheEnginesHeader) {
  write("engine.sh", "#ifdef SCRIPT_API_v360\n#endif\n");
  write("a_test.asc", "#ifver 4.0\n#error four\n#endif\nvoid test_a() {}");
  EXPECT_EQ(shell("ccs test --api-header engine.sh").status, 0);
  EXPECT_EQ(shell("ccs test --api-header engine.sh --ags 4").status, 1);
}

TEST_F(Testing, AFileThatDoesNotCompileOrLinkIsAFailure) {
  write("Lib.ash", "import int F();");
  write("Lib.asc", "int F() { return oops; }");
  write("a_test.asc", "void test_a() { F(); } void test_b() {}");
  write("b_test.asc", "void test_a() { nonsense }");
  write("c_test.asc", "void test_a() {}");
  EXPECT_THAT(
      shell("ccs test"),
      FieldsAre(1,
                "FAIL a_test.asc\nFAIL b_test.asc\nok   c_test.asc: test_a\n\n1 passed, 2 failed\n",
                AllOf(HasSubstr("Lib.asc:1:18: error[undeclared-name]"),
                      Not(HasSubstr("[unresolved-import]")), HasSubstr("b_test.asc:1:"))));
}

TEST_F(Testing, NothingToTestIsAnError) {
  EXPECT_THAT(shell("ccs test"), fails(2, "error[no-tests]"));
  EXPECT_THAT(shell("ccs test gone_test.asc"), fails(2, "gone_test.asc"));
  EXPECT_THAT(shell("ccs test gone"), fails(2, "gone"));
  write("a_test.asc", "void test_a() {}");
  EXPECT_THAT(shell("ccs test --filter b"),
              FieldsAre(2, EndsWith("0 passed, 0 failed\n"), HasSubstr("--filter")));
}

constexpr const char* kAwkwardTests = R"(
  void test_good() { Display("ok 7\nBail out! ]]> %c", 1); }
  void test_bad() { Assert.Equal("<&>", "\"\n...", "why: #"); })";

TEST_F(Testing, TapKeepsTextAsText) {
  write("# TODO_test.asc", kAwkwardTests);
  const Ended ended = shell("ccs test --format tap");
  EXPECT_THAT(ended.out,
              testing::StartsWith(
                  "TAP version 13\n# ok 7\n# Bail out! ]]> \xEF\xBF\xBD\nok 1 - \\# TODO_test.asc: "
                  "test_good\n"
                  "not ok 2 - \\# TODO_test.asc: test_bad\n  ---\n  id: \"assertion-failed\"\n"
                  R"(  message: "why: #: expected \"<&>\", but got \"\\\"\\n...\"")"
                  "\n  file: \"# TODO_test.asc\"\n  line: 3\n"));
  EXPECT_THAT(ended, FieldsAre(1, EndsWith("\n  ...\n1..2\n# 1 passed, 1 failed\n"), ""));
}

TEST_F(Testing, JunitKeepsTextAsText) {
  write("a&b_test.asc", kAwkwardTests);
  const Ended ended = shell("ccs test --format junit");
  EXPECT_EQ(ended.status, 1);
  EXPECT_EQ(ended.err, "1 passed, 1 failed\n");
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(ended.out.c_str()));
  const pugi::xml_node suite = document.child("testsuites").child("testsuite");
  EXPECT_STREQ(suite.attribute("name").value(), "a&b_test.asc");
  EXPECT_EQ(suite.attribute("tests").as_int(), 2);
  EXPECT_EQ(suite.attribute("failures").as_int(), 1);
  EXPECT_STREQ(suite.first_child().child_value("system-out"), "ok 7\nBail out! ]]> \xEF\xBF\xBD\n");
  EXPECT_STREQ(suite.last_child().child("failure").attribute("message").value(),
               R"(why: #: expected "<&>", but got "\"\n...")");
}

TEST_F(Testing, CoverageCountsTheLinesOfModules) {
  write_counter("lib/");
  write("lib/Unused.asc", "void Never() {}");
  write("lib/a_test.asc", "void test_a() { Next(); Next(); } void test_b() { Sign(1); }");
  EXPECT_THAT(shell("ccs test --coverage out.info").out,
              EndsWith("Line coverage\n   90.0%      9 of 10     lib/Counter.asc\n"
                       "    0.0%      0 of 1      lib/Unused.asc\n"
                       "   81.8%      9 of 11     in all\n2 passed, 0 failed\n"));
  EXPECT_EQ(read("out.info"),
            "TN:\nSF:lib/Counter.asc\nFN:5,Next\nFN:9,Sign\nFN:2,game_start\nFNDA:2,Next\n"
            "FNDA:1,Sign\nFNDA:2,game_start\nFNF:3\nFNH:3\nDA:2,2\nDA:3,2\nDA:4,2\nDA:5,2\nDA:6,2\n"
            "DA:7,2\nDA:9,1\nDA:10,1\nDA:11,0\nDA:12,1\nLF:10\nLH:9\nend_of_record\n"
            "TN:\nSF:lib/Unused.asc\nFN:1,Never\nFNDA:0,Never\nFNF:1\nFNH:0\nDA:1,0\nLF:1\nLH:0\n"
            "end_of_record\n");
  EXPECT_THAT(shell("ccs test --coverage lib/Counter.asc"), fails(2, "[output-is-input]"));
}

TEST_F(Testing, CoverageHasNoLinesThatCannotRunOrAreOnlyBraces) {
  write("Lib.asc", R"(int F(int x) {
      while (true) {
        if (x == 1) {
          x = 2;
        } else {
          break;
        }
      }
      for (int i = 0; i < 0; i++) {
        x++;
      }
      switch (x) {
        case 0:
          return 0;
          break;
      }
      return 1;
    })");
  write("a_test.asc", "import int F(int x); void test_a() { F(0); }");
  shell("ccs test --coverage out.info");
  EXPECT_THAT(read("out.info"), HasSubstr("FNH:1\nDA:1,1\nDA:2,1\nDA:3,1\nDA:4,0\nDA:6,1\nDA:9,1\n"
                                          "DA:10,0\nDA:12,1\nDA:14,1\nDA:17,0\nLF:"));
  write("a_test.ash", "");
  EXPECT_THAT(shell("ccs test --coverage a_test.ash"), fails(2, "[output-is-input]"));
}

TEST_F(Testing, WithLazyImportsATestSuppliesWhatItNeedsOfTheEngine) {
  write("engine.sh", R"(enum bool { false = 0, true = 1 };
    internalstring autoptr builtin managed struct String {};
    builtin managed struct GUI { import attribute int X; };
    builtin struct Game { readonly import static attribute int Width; };
    import int GetGameSpeed(); import int Random(int most);)");
  write("Lib.ash", "import int Sum(); import void Move(); import void End(); import void Quit();");
  write("Lib.asc",
        "int Sum() { return GetGameSpeed() + Game.Width + Random(5); }\n"
        "void Move() { gui[0].X = 1; }\nvoid End() { Quit(); }");
  write("Stand_ins.asc", "int GetGameSpeed() { return 1; } int Random(int most) { return 100; }");
  write("a_test.asc", R"(int GetGameSpeed() { return 40; }
    int get_Width(static Game) { return 2; }
    void test_sum() { Assert.Equal(142, Sum()); }
    void test_move() { Move(); Assert.Equal(1, gui[0].X); }
    void test_end() { End(); })");
  for (const std::string dialect : {"3", "4"}) {
    EXPECT_THAT(shell("ccs test --api-header engine.sh --lazy-imports --ags " + dialect),
                FieldsAre(1,
                          AllOf(HasSubstr("Lib.asc:3: error[missing-import]: 'Quit' is called"),
                                EndsWith("2 passed, 1 failed\n")),
                          ""));
  }
  write("Game.ash", "import GUI* gui[2];");
  EXPECT_THAT(shell("ccs test --api-header engine.sh"),
              FieldsAre(1, EndsWith("0 passed, 1 failed\n"), HasSubstr("[unresolved-import]")));
  EXPECT_EQ(shell("ccs test --api-header engine.sh --lazy-imports --filter sum").status, 0);
}

TEST_F(Testing, AFloodOfWarningsIsCutShort) {
  write("flood/a_test.asc", "void test_it() { for (int i = 0; i < 500; i++) Random(-1); }");
  EXPECT_EQ(shell("ccs test flood 2>&1 | grep -c 'warning\\['"), printed("100\n"));
}

}  // namespace
}  // namespace ccs::test
