// ccs run with scripts that wait, and with --frames.
#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;

class Frames : public CommandTest {
 protected:
  void SetUp() override { write("wait.ash", "import void Wait(int frames);"); }

  Ended run(const std::string& arguments) const { return shell("ccs run wait.ash " + arguments); }
};

TEST_F(Frames, EachStartFinishesBeforeTheNextBegins) {
  write("a.asc", R"(
    void game_start() { Display("a"); Wait(2000000000); Display("a again"); }
    void repeatedly_execute_always() { Display("never"); })");
  write("b.asc", R"(void game_start() { Display("b"); } int main() { Wait(1); return 4; })");
  EXPECT_THAT(run("a.asc b.asc"), FieldsAre(4, "a\na again\nb\n", ""));
}

TEST_F(Frames, RepeatedlyExecuteRunsOnlyWhenNothingWaits) {
  write("a.asc", R"(
    int frame;
    void game_start() { Wait(2); Display("started in %d", frame); }
    void repeatedly_execute_always() { frame++; }
    void late_repeatedly_execute_always() { if (frame == 1) Display("late"); }
    void repeatedly_execute() {
      Display("a in %d", frame);
      if (frame == 4 || frame == 7) Wait(2);
    })");
  write("b.asc", "void repeatedly_execute() { Display(\"b\"); }");
  for (const std::string engine : {"interpreter", "reference"}) {
    EXPECT_EQ(run("--frames 8 a.asc b.asc --engine " + engine),
              printed("late\nstarted in 2\na in 3\nb\na in 4\nb\na in 7\n"));
  }
  EXPECT_EQ(run("--frames 0 a.asc"), printed(""));
}

TEST_F(Frames, NeedNoGameStart) {
  write("a.asc", "void repeatedly_execute() { Display(\"tick\"); }");
  EXPECT_EQ(run("--frames 2 a.asc"), printed("tick\ntick\n"));
  EXPECT_THAT(run("a.asc"), fails(0, "--frames N"));
}

TEST_F(Frames, WhatRunsAlwaysCannotWait) {
  write("a.asc", "void repeatedly_execute_always() {\n  Wait(1);\n}");
  EXPECT_THAT(run("--frames 1 a.asc"), fails(3, "a.asc:2: error[cannot-suspend]"));
}

TEST_F(Frames, AnErrorAfterAWaitEndsTheRun) {
  write_script("a.asc", "Wait(1); Wait(-1);");
  EXPECT_THAT(run("a.asc"), fails(3, "a.asc:2: error[invalid-argument]: Wait(-1)"));
}

TEST_F(Frames, WaitingDoesNotLiftTheTimeLimit) {
  write_script("a.asc", "while (true) Wait(1);");
  EXPECT_THAT(
      run("--time-limit 0.05 --loop-limit 100 a.asc"),
      FieldsAre(3, "", AllOf(HasSubstr("a.asc:2: error[time-limit]"), HasSubstr("game_start"))));
}

}  // namespace
}  // namespace ccs::test
