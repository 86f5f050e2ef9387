// ccs run with --profile, --profile-out and -g. No test depends on how long anything takes.
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::Not;

class Profiling : public CommandTest {
 protected:
  void SetUp() override {
    write("a.asc", R"(int fib(int n) {
      if (n < 2) return n;
      return fib(n - 1) + fib(n - 2);
    }
    void game_start() {
      for (int i = 0; i < 5; i++) {
        Point* p = new Point;
        p.x = i;
      }
      Wait(1);
      Display("%d", fib(3));
    })");
  }

  std::vector<std::string> stacks_in(const std::string& name) const {
    std::vector<std::string> stacks;
    std::istringstream lines(read(name));
    for (std::string line; std::getline(lines, line);) {
      EXPECT_THAT(line, ContainsRegex(" [0-9]+$"));
      stacks.push_back(line.substr(0, line.rfind(' ')));
    }
    return stacks;
  }
};

TEST_F(Profiling, CountsCallsLinesAndAllocations) {
  EXPECT_THAT(
      shell("ccs run --profile-exact a.asc"),
      FieldsAre(
          0, "2\n",
          AllOf(HasSubstr(" 5  fib (a.asc:1)\n"), HasSubstr(" 1  Display\n"),
                HasSubstr(" 1  game_start (a.asc:5)\n"), HasSubstr(" 2  a.asc:3 (fib)\n"),
                HasSubstr(" 6  a.asc:6 (game_start)\n"), HasSubstr(" 5          100  Point\n"))));
}

TEST_F(Profiling, FoldedStacksHaveEachChainOfCalls) {
  EXPECT_EQ(shell("ccs run --profile-exact --profile-out out.txt a.asc"), printed("2\n"));
  EXPECT_THAT(stacks_in("out.txt"),
              ElementsAre("game_start", "game_start;Wait", "game_start;fib", "game_start;fib;fib",
                          "game_start;fib;fib;fib", "game_start;Display"));
}

TEST_F(Profiling, AnEndlessRecursionStillHasAProfile) {
  write("b.asc", "void game_start() { game_start(); }");
  EXPECT_THAT(
      shell("ccs run --memory-limit 1 --profile --profile-exact --profile-out out.txt b.asc"),
      fails(3, "Hottest lines"));
  EXPECT_EQ(stacks_in("out.txt").size(), 128U);
}

TEST_F(Profiling, FoldedStacksThatWouldBeHugeAreRefused) {
  write("b.asc", "#define F " + std::string(990, 'f') + "\n#define G " + std::string(990, 'g') + R"(
    import void G(int n);
    void F(int n) { if (n > 0) F(n - 1); if (n > 0 && n < 12) G(n - 1); }
    void G(int n) { if (n > 0) { F(n - 1); G(n - 1); } }
    void game_start() { F(110); })");
  EXPECT_THAT(shell("ccs run --profile-exact --profile-out out.txt b.asc"),
              fails(2, "more than 200 MiB"));
}

TEST_F(Profiling, TheFlameGraphKeepsNamesAsText) {
  const std::string loop = "void game_start() { for (int i = 0; i < 2000; i++) {} }";
  write("b&<.asc", loop);
  write("c.asc", loop);
  EXPECT_EQ(shell("ccs run --profile-exact --profile-out out.svg 'b&<.asc' c.asc"), printed(""));
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(read("out.svg").c_str()));
  std::set<std::string> names;
  for (const pugi::xml_node box : document.child("svg").children("g")) {
    const std::string title = box.child_value("title");
    names.insert(title.substr(0, title.find(':')));
  }
  // A box too narrow to see is left out, which a stall in the other can bring about.
  EXPECT_THAT(names, AllOf(Not(testing::IsEmpty()),
                           testing::IsSubsetOf({"game_start (b&<.asc)", "game_start (c.asc)"})));
}

TEST_F(Profiling, NeverOverwritesAnInput) {
  EXPECT_THAT(shell("ccs run --profile-out a.asc a.asc"), fails(2, "[output-is-input]"));
  shell("ccs run --save a.sav a.asc");
  EXPECT_THAT(shell("ccs run --restore a.sav --profile-out a.sav a.asc"),
              fails(2, "[output-is-input]"));
}

TEST_F(Profiling, AnErrorShowsTheLocalsOfEachFrameWithG) {
  write("b.asc", R"(int down(int n) { if (n == 0) return 1 / n; return down(n - 1); }
    void game_start() { String name = "Ann"; down(30); Display(name); })");
  EXPECT_THAT(shell("ccs run b.asc"), FieldsAre(3, "", Not(HasSubstr("Ann"))));
  EXPECT_THAT(shell("ccs run -g b.asc"),
              FieldsAre(3, "",
                        AllOf(HasSubstr("by zero\n  in down at b.asc:1\n      int n = 0\n"),
                              HasSubstr("      int n = 30\n  in game_start at b.asc:2\n"
                                        "      String name = \"Ann\"\n"))));
  EXPECT_THAT(shell("ccs run -g --ags 3 --diagnostics json b.asc"),
              fails(3, R"("variables":[{"name":"name","type":"String","value":"\"Ann\""}])"));
  EXPECT_THAT(shell("ccs run -g --strip b.asc"), fails(3, "b.asc:1\n  in down"));
}

TEST_F(Profiling, SamplesHaveNoCountsAndNeedNotBeAny) {
  write("b.asc", R"(
    int Step(int x) { return x * 31 + 7; }
    void game_start() { int x; for (int i = 0; i < 2000000000; i++) x = Step(x) % (i | 1); })");
  EXPECT_THAT(shell("ccs run --profile --time-limit 0.2 b.asc").err,
              testing::ContainsRegex("total ms  function\n(.*\n)*.*  game_start \\(b.asc:3\\)"));
  write("c.asc", "void on_event(int event, int data) {}");
  EXPECT_THAT(shell("ccs run --profile --profile-out out.svg c.asc").err,
              testing::HasSubstr("too briefly"));
  EXPECT_THAT(read("out.svg"), testing::HasSubstr("</svg>"));
}

}  // namespace
}  // namespace ccs::test
