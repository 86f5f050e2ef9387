// The programs in examples/ that embed an engine.
#include "tests/tools/command_test.h"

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

class SavedAdventure : public CommandTest {
 protected:
  SavedAdventure() {
    EXPECT_THAT(shell(R"(printf 'go north\ntalk\n1\nsave slot\n' | adventure)").out,
                testing::EndsWith("Saved.\n> "));
  }

  // With the scripts as this sed command leaves them.
  Ended go_on(const std::string& edit) const {
    return shell("edit='" + edit + R"('; adventure --header > Game.ash
      cp "$SOURCE/examples/adventure/scripts/Things.ash" .
      for script in Things GlobalScript Beach Cottage; do
        sed "$edit" "$SOURCE/examples/adventure/scripts/$script.asc" > $script.asc
        ccs compile -H Game.ash -H Things.ash $script.asc || exit
      done
      printf 'restore slot\n1\n2\n3\ntake matches\n' | adventure . | grep -v '[123][.] ' | tail -n +5)");
  }
};

TEST_F(SavedAdventure, GoesOnInTheMiddleOfAConversation) {
  EXPECT_EQ(go_on(""), printed(R"(> Keeper: "That makes 2 times you have asked."
Keeper: "Anything else?"
> Keeper: "4700 yards, and closing."
Keeper: "Anything else?"
> You: "Goodbye."
> You take the matches.
> 
)"));
}

TEST_F(SavedAdventure, GoesOnAfterItsScriptsWereEdited) {
  const Ended ended = go_on(
      "s/^int times_asked;/String added; & int more[9];/; s/That makes/Only/; s/^Flame. flame;/int "
      "first; &/");
  EXPECT_THAT(ended,
              testing::FieldsAre(0, testing::StartsWith(R"(> Keeper: "Only 2 times you have asked."
Keeper: "Anything else?"
> Keeper: "4700 yards)"),
                                 testing::Not(testing::HasSubstr("dropped"))));
}

TEST_F(SavedAdventure, LeavesAConversationThatWasItselfEdited) {
  EXPECT_THAT(go_on("s/Anything else/What now/"),
              testing::FieldsAre(0, testing::HasSubstr("You take the matches."),
                                 testing::HasSubstr("'Talk' has changed")));
}

TEST_F(EmbeddingExamples, TheAdventureSaysWhichScriptIsMissing) {
  EXPECT_EQ(shell("adventure nowhere"), (Ended{1, "", "cannot read nowhere/Things.o\n"}));
}

}  // namespace
}  // namespace ccs::test
