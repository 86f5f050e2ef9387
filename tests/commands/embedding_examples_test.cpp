// The programs in examples/ that embed an engine.
#include "tests/commands/command_test.h"

namespace ccs::test {
namespace {

using EmbeddingExamples = CommandTest;

TEST_F(EmbeddingExamples, EmbedCallsBothWays) {
  EXPECT_EQ(shell("embed"), printed("Hello, Roger!\n5 letters\n"));
}

// The walkthrough is a transcript: the commands are what follows each prompt.
TEST_F(EmbeddingExamples, TheAdventureCanBeWon) {
  const std::string walkthrough = R"("$SOURCE/examples/adventure/walkthrough.txt")";
  const Ended played = shell("sed -n 's/^> //p' " + walkthrough + " | adventure");
  EXPECT_EQ(played, shell("awk '/^> / { printf \"> \"; next } 1' " + walkthrough));
  EXPECT_THAT(played.out, testing::EndsWith("You have won!\n"));
}

TEST_F(EmbeddingExamples, TheAdventureSaysWhichScriptIsMissing) {
  EXPECT_EQ(shell("adventure nowhere"), (Ended{1, "", "cannot read nowhere/Things.o\n"}));
}

}  // namespace
}  // namespace ccs::test
