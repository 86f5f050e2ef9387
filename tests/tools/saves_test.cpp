// ccs run --save and --restore, and ccs inspect.
#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;

using SaveCommands = CommandTest;

constexpr const char* kCounter = R"(
int runs;
void game_start() { Display("start"); runs = 10; }
int main() { runs++; Display("%d", runs); return 0; })";

TEST_F(SaveCommands, RestoringTakesThePlaceOfGameStart) {
  write("game.asc", kCounter);
  EXPECT_EQ(shell("ccs run --save s game.asc"), printed("start\n11\n"));
  EXPECT_EQ(shell("ccs run --restore s --save s --engine reference game.asc"), printed("12\n"));
  EXPECT_EQ(shell("mkdir v2 && ccs compile game.asc -o v2/game.o && ccs run --restore s v2/game.o"),
            printed("13\n"));
}

TEST_F(SaveCommands, ARunCanBeSplitAtAnyFrame) {
  write("a.asc", R"(int frame; export frame;
    void game_start() { Wait(2); Display("a at %d", frame); }
    void repeatedly_execute_always() { frame++; })");
  write("b.asc", R"(import int frame;
    void game_start() { Display("b at %d", frame); }
    void repeatedly_execute() { Wait(3); Display("%d at %d", Random(100), frame); })");
  const Ended whole = shell("ccs run --seed 1 --frames 12 a.asc b.asc");
  for (int first = 0; first < 9; ++first) {
    EXPECT_EQ(shell("ccs run --seed 1 --save s --frames " + std::to_string(first) +
                    " a.asc b.asc && ccs run --restore s --frames " + std::to_string(12 - first) +
                    " a.asc b.asc"),
              whole);
  }
}

TEST_F(SaveCommands, AWaitingMainGoesOnAndIsNotCalledAgain) {
  write("game.asc", R"(int main() { Display("once"); Wait(5); return 7; })");
  EXPECT_EQ(shell("ccs run --frames 1 --save s game.asc"), printed("once\n"));
  EXPECT_EQ(shell("ccs run --restore s game.asc"), (Ended{7}));
  write("game.asc", R"(int main() { Display("twice"); Wait(5); return 7; })");
  EXPECT_THAT(shell("ccs run --restore s game.asc"), fails(0, "warning[task-dropped]"));
}

TEST_F(SaveCommands, LossesAreWarningsAndRenamesAvoidThem) {
  write("game.asc", kCounter);
  shell("ccs run --save s game.asc");
  write("game.asc", R"(int count; void on_restore() { Display("%d", count); })");
  EXPECT_EQ(
      shell("ccs run --restore s game.asc"),
      (Ended{0, "0\n", "game.asc: warning[state-dropped]: the global 'runs' no longer exists\n"}));
  EXPECT_THAT(shell("ccs run -W error --restore s --save s game.asc"),
              fails(2, "restore-declined"));
  EXPECT_EQ(shell("mv game.asc new.asc; ccs run --restore s --rename runs=count --rename "
                  "game.asc=new.asc new.asc"),
            printed("11\n"));
  EXPECT_THAT(shell("ccs run --restore s --rename runs new.asc"), fails(2, "OLD=NEW"));
  EXPECT_THAT(shell("ccs run --rename a=b new.asc"), fails(2, "needs --restore"));
}

TEST_F(SaveCommands, NothingIsOverwrittenByMistake) {
  write("game.asc", kCounter);
  write_script("bad.asc", "AbortGame(\"no\");");
  write("s", "precious");
  EXPECT_THAT(shell("ccs run --save s bad.asc"), fails(3, "aborted"));
  EXPECT_THAT(shell("ccs run --restore s --save s game.asc"), fails(2, "s: error[not-a-save]"));
  EXPECT_THAT(shell("ccs run --save ./game.asc game.asc"), fails(2, "output-is-input"));
  EXPECT_EQ(read("s"), "precious");
  EXPECT_THAT(shell("ccs run --restore none game.asc"), fails(2, "unreadable-file"));
  EXPECT_THAT(shell("ccs run --save none/s game.asc"),
              FieldsAre(2, "start\n11\n", HasSubstr("unwritable-file")));
}

TEST_F(SaveCommands, AnObjectWithoutNamesSaysSo) {
  write("game.asc", kCounter);
  EXPECT_EQ(
      shell(
          "ccs compile --ags 3 game.asc && ccs run --save s game.o && ccs run --restore s game.o"),
      printed("start\n11\n12\n"));
  EXPECT_THAT(shell("ccs inspect s").out, HasSubstr("no names"));
  write("game.asc", std::string("int added = 1; export added;") + kCounter);
  EXPECT_THAT(shell("ccs compile --ags 3 game.asc && ccs run --restore s game.o"),
              fails(2, "no names"));
}

TEST_F(SaveCommands, InspectShowsAnObject) {
  write("game.asc",
        "struct Bag { String items[3]; } bag; export bag; int Add(Point* p, int n[]) { return p.x "
        "+ n[0]; }");
  EXPECT_THAT(shell("ccs compile game.asc && ccs inspect game.o").out,
              AllOf(HasSubstr("Bag bag\n"), HasSubstr("int Add(Point* p, int[] n)\n"),
                    HasSubstr("Bag {String[3] items}\n")));
  EXPECT_THAT(shell("ccs inspect --json game.o").out,
              AllOf(HasSubstr(R"("kind":"object")"), HasSubstr(R"("Add$2")")));
  EXPECT_THAT(shell("ccs inspect game.asc"), fails(2, "game.asc: error[not-a-save]"));
}

TEST_F(SaveCommands, InspectKeepsLongArraysReadable) {
  write("game.asc", R"(int sparse[5000];
    struct Shelf { int id; int items[30]; } shelf;
    void game_start() {
      sparse[2] = 7;
      for (int i = 0; i < 30; i++) shelf.items[i] = 1000 + i;
    })");
  EXPECT_THAT(shell("ccs run --save s game.asc && ccs inspect s").out, HasSubstr(R"(
  int[5000] sparse = [0, 0, 7, 0 (4997 times)]
  Shelf shelf = {
    id: 0,
    items: [
      [0] 1000, 1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008, 1009, 1010, 1011, 1012, 1013, 1014,
      [15] 1015, 1016, 1017, 1018, 1019, 1020, 1021, 1022, 1023, 1024, 1025, 1026, 1027, 1028, 1029
    ]
  }
)"));
}

TEST_F(SaveCommands, InspectGetsToTheEndOfALongArrayOfStructs) {
  write("game.asc", R"(
    struct Tile { int kind; };
    Tile tiles[50000];
    void game_start() { tiles[49999].kind = 7; })");
  EXPECT_THAT(shell("ccs run --save s game.asc && ccs inspect s").out,
              HasSubstr("Tile[50000] tiles = [{kind: 0} (49999 times), {kind: 7}]\n"));
}

// These files are never to be made anew. The object is there so that the waiting script's code
// stays the same, whatever becomes of the compiler.
TEST_F(SaveCommands, ASaveOfVersion1StillOpens) {
  shell(R"(cp "$SOURCE"/tests/runtime/saves/version1/* .)");
  EXPECT_EQ(shell("ccs run --restore game.sav game.o"), printed(read("restored.txt")));
  EXPECT_EQ(shell("ccs inspect game.sav"), printed(read("inspected.txt")));
  EXPECT_THAT(shell("ccs run --restore game.sav game.asc").out, HasSubstr("Größe \"1\""));
  EXPECT_THAT(shell("ccs inspect --json game.sav").out, HasSubstr(R"("name":"Größe \"1\"")"));
}

}  // namespace
}  // namespace ccs::test
