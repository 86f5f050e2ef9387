// RestoreOptions::allows_removals: what is gone is no loss, unless it looks renamed.
#include "tests/runtime/saves/game.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;
using Files = std::vector<SourceFile>;

std::string losses_between(const Files& before, const Files& after,
                           const std::map<std::string, std::string>& renames = {}) {
  Game old;
  old.link(before);
  EXPECT_EQ(old.run("game_start"), "");
  Game patched;
  patched.link(after);
  const std::string losses =
      patched.restore(old.save(), {.renames = renames, .allows_removals = true});
  return losses + patched.run("show");
}

Files one_script(const std::string& text) { return {{"game.asc", text}}; }

const char* const kThreeGlobals =
    "int a; int gold; int z; void game_start() { a = 1; gold = 2; z = 3; }";

TEST(Removals, OfGlobalsFieldsAndModulesAreNoLoss) {
  const std::string hero = "Hero hero; void show() { Display(\"%d\", hero.hp); }";
  EXPECT_EQ(
      losses_between(
          {{"gone.asc", "String name; void game_start() { name = \"x\"; }"},
           {"game.asc", "struct Hero { int luck; int hp; };" + hero +
                            "int old; void game_start() { old = 1; hero.luck = 2; hero.hp = 3; }"}},
          one_script("struct Hero { int hp; };" + hero)),
      "3\n");
}

TEST(Removals, ANewGlobalOfTheSameTypeInTheSamePlaceLooksRenamed) {
  const Files before = one_script(kThreeGlobals);
  EXPECT_EQ(losses_between(before, one_script("int a; int coins; int z;")),
            "state-dropped: the global 'gold' no longer exists, but may have become 'coins'\n");
  EXPECT_THAT(losses_between(before, one_script("int b; int coins; int y;")),
              HasSubstr("'z' no longer exists, but may have become 'y'"));
  EXPECT_EQ(losses_between(before, one_script("int a; String coins; int z;")), "");
  EXPECT_EQ(losses_between(before, one_script("int a; int z; int coins;")), "");
  // A new global starts at 0 anyway.
  EXPECT_EQ(losses_between(one_script("int gold;"), one_script("int coins;")), "");
}

TEST(Removals, AGlobalThatAnotherModuleHasNowLooksMoved) {
  const Files after = {{"game.asc", "int a; int z;"},
                       {"bank.asc", "int gold; void show() { Display(\"%d\", gold); }"}};
  EXPECT_THAT(losses_between(one_script(kThreeGlobals), after),
              HasSubstr("may have become 'bank.asc::gold'"));
  EXPECT_EQ(
      losses_between(one_script(kThreeGlobals), after, {{"game.asc::gold", "bank.asc::gold"}}),
      "2\n");
}

TEST(Removals, ANewFieldInTheSamePlaceLooksRenamed) {
  const Files before =
      one_script("struct Hero { int hp; }; Hero hero; void game_start() { hero.hp = 3; }");
  const Files after = one_script(
      "struct Hero { int health; }; Hero hero; void show() { Display(\"%d\", hero.health); }");
  EXPECT_THAT(losses_between(before, after), HasSubstr("may have become 'health'"));
  EXPECT_EQ(losses_between(before, after, {{"Hero::hp", "health"}}), "3\n");
  EXPECT_EQ(losses_between(before, after, {{"Hero::hp", ""}}), "0\n");
}

TEST(Removals, TheEmptyNameSaysThatSomethingIsGone) {
  const Files before = one_script(kThreeGlobals);
  EXPECT_EQ(losses_between(before, one_script("int a; int coins; int z;"), {{"gold", ""}}), "");
  EXPECT_EQ(losses_between(before, {{"other.asc", "int gold;"}}, {{"game.asc", ""}}), "");
}

TEST(Removals, OtherLossesStillCount) {
  EXPECT_THAT(losses_between(one_script("int a[3]; void game_start() { a[2] = 1; }"),
                             one_script("int a[2];")),
              HasSubstr("state-dropped"));
}

}  // namespace
}  // namespace ccs::test
