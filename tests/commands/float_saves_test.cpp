// A save is older than the instructions that the compiler adds to comparisons of floats.
#include <fmt/core.h>

#include "tests/commands/command_test.h"

namespace ccs::test {
namespace {

using FloatSaves = CommandTest;

// These files are never to be made anew. Those of a stripped script need the very same module.
TEST_F(FloatSaves, AScriptThatWaitsInAComparisonGoesOn) {
  shell(R"(cp "$SOURCE"/tests/saves/version1_floats/* .)");
  for (const char* options :
       {"--ags 3 --restore ags3.sav", "--ags 3 --strip --restore ags3_stripped.sav",
        "--ags 4 --restore ags4.sav", "--ags 4 --strip --restore ags4_stripped.sav"}) {
    EXPECT_EQ(shell(fmt::format("ccs run -Werror --frames 9 {} game.asc", options)),
              printed("2 1 1\n"))
        << options;
  }
}

}  // namespace
}  // namespace ccs::test
