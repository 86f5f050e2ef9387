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

TEST(Removals, ADropAcceptsWhatNoLongerFitsAndKeepsTheRest) {
  const Files before = one_script(R"(
    enum Tool { eAxe, eSaw, eRope };
    struct Hero { int bag[3]; int hp; };
    Hero hero; Tool held[2]; int big; int uses[4];
    void game_start() { hero.bag[1] = 4; hero.hp = 6; held[0] = eSaw; held[1] = eRope; big = 999; uses[eSaw] = 7; })");
  const Files after = one_script(R"(
    enum Tool { eAxe, eSaw };
    struct Knight { int pack[2]; int hp; };
    Knight hero; Tool held[2]; char small = 3; int uses[4];
    void show() { Display("%d %d %d %d %d %d", hero.pack[1], hero.hp, held[0] == eSaw, held[1], small, uses[eSaw]); })");
  std::map<std::string, std::string> renames = {
      {"Hero", "Knight"}, {"Hero::bag", "pack"}, {"big", "small"}};
  EXPECT_THAT(losses_between(before, after, renames),
              testing::AllOf(HasSubstr("has shrunk"), HasSubstr("held 'eRope'"),
                             HasSubstr("cannot hold"), HasSubstr("plain number")));
  renames.insert({{"Knight::pack", ""}, {"eRope", ""}, {"small", ""}});
  EXPECT_EQ(losses_between(before, after, renames), "4 6 1 0 3 7\n");
}

// The settings keep a drop for as long as older saves exist.
TEST(Removals, ADropLosesNothingOfASaveThatFits) {
  const Files same = one_script(R"(
    enum Tool { eAxe, eRope };
    struct Hero { int hp; };
    Hero hero; Tool held; int gold;
    void game_start() { hero.hp = 6; held = eRope; gold = 2; }
    void show() { Display("%d %d %d", hero.hp, held == eRope, gold); })");
  for (const char* name : {"Hero::hp", "Hero", "eRope", "Tool", "gold", "game.asc"})
    EXPECT_EQ(losses_between(same, same, {{name, ""}}), "6 1 2\n") << name;
}

TEST(Removals, ADroppedNameCanPassToAnother) {
  EXPECT_EQ(
      losses_between(
          one_script("struct S { int y; int x; }; S s; int b; int a;"
                     "void game_start() { a = 1; b = 2; s.x = 3; s.y = 4; }"),
          one_script(
              R"(struct S { int y; }; S s; int b; void show() { Display("%d %d", b, s.y); })"),
          {{"a", "b"}, {"b", ""}, {"S::x", "y"}, {"S::y", ""}}),
      "1 3\n");
}

TEST(Removals, WhatTheSaveLacksCanStayAsItIs) {
  Game old;
  old.link(one_script(R"(String names[2]; void game_start() { names[0] = "saved"; })"));
  EXPECT_EQ(old.run("game_start"), "");
  Game patched;
  patched.link(one_script(R"(String names[3]; int added = 1;
    void game_start() { names[0] = "a"; names[1] = "b"; names[2] = "c"; added = 2; }
    void show() { Display("%s %s %s %d", names[0], names[1], names[2], added); })"));
  EXPECT_EQ(patched.run("game_start"), "");
  EXPECT_EQ(patched.restore(old.save(), {.keeps_unsaved = true}), "");
  EXPECT_EQ(patched.run("show"), "saved (null) c 2\n");
}

TEST(Removals, OtherLossesStillCount) {
  EXPECT_THAT(losses_between(one_script("int a[3]; void game_start() { a[2] = 1; }"),
                             one_script("int a[2];")),
              HasSubstr("state-dropped"));
}

}  // namespace
}  // namespace ccs::test
