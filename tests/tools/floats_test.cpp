// Saves and command lines that are older than the compiler's adjustments of float comparisons.
#include <fmt/core.h>

#include "tests/tools/command_test.h"

namespace ccs::test {
namespace {

using FloatComparisons = CommandTest;

// These files are never to be made anew. Those of a stripped script need the very same module.
TEST_F(FloatComparisons, AScriptThatWaitsInOneGoesOn) {
  shell(R"(cp "$SOURCE"/tests/runtime/saves/version1_floats/* .)");
  for (const char* options :
       {"--ags 3 --restore ags3.sav", "--ags 3 --strip --restore ags3_stripped.sav",
        "--ags 4 --restore ags4.sav", "--ags 4 --strip --restore ags4_stripped.sav"}) {
    EXPECT_EQ(shell(fmt::format("ccs run -Werror --frames 9 {} game.asc", options)),
              printed("2 1 1\n"))
        << options;
  }
}

TEST_F(FloatComparisons, ThatLeftTheBitsOfOneInASavedBoolGiveTrue) {
  shell(R"(cp "$SOURCE"/tests/runtime/saves/version1_bools/* .)");
  EXPECT_EQ(shell("ccs run -Werror --restore game.sav game.asc"), printed("1 1 1 1 1065353216\n"));
}

TEST_F(FloatComparisons, TheirWarningCanStillBeTurnedOff) {
  write("game.asc", R"(float x; void game_start() { Display("%d", x < 1.0); })");
  EXPECT_EQ(shell(fmt::format("ccs run -Werror -Wno-{} game.asc", "float-comparison-value")),
            printed("1\n"));
}

}  // namespace
}  // namespace ccs::test
