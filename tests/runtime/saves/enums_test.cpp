// Enums and readonly globals after the scripts have changed, by a save and by a reload.
#include <fmt/core.h>

#include <sstream>

#include "tests/runtime/saves/game.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kItems = "enum Item { eKey, eSword, eRope };";
constexpr const char* kItemsWithMap = "enum Item { eMap, eKey, eSword, eRope };";

std::string insert_map(const std::string& script) {
  return carry_over(kItems + script, kItemsWithMap + script);
}

TEST(Enums, ValuesFollowTheirNamesWhereverTheyLie) {
  EXPECT_EQ(insert_map(R"(
      struct Slot { int count; Item item; };  managed struct Chest { Item item; };
      Item held; Item unset; Item none; Item belt[2]; Item bag[]; Slot slots[2]; Chest* chest;
      Chest* chests[];
      void game_start() {
        held = eSword; none = -1; belt[1] = eRope; bag = new Item[2]; bag[1] = eKey;
        slots[1].item = eSword; slots[1].count = 2; chest = new Chest; chest.item = eRope;
        chests = new Chest[1]; chests[0] = chest;
      }
      void show() {
        Display("%d %d %d %d %d %d %d %d", held, unset, none, belt[1], bag[1], slots[1].item,
                slots[1].count, chests[0].item);
      })"),
            "3 0 -1 4 2 3 2 4\n");
}

TEST(Enums, AlsoInTheNestedArraysOfAgs4) {
  const std::string script = R"(
      struct Slot { Item item; };  Item grid[2, 2]; Item rows[][]; Slot slots[];
      void game_start() {
        grid[1, 0] = eKey; rows = new Item[1][]; rows[0] = new Item[2]; rows[0][1] = eRope;
        slots = new Slot[1]; slots[0].item = grid[1, 0] == eKey ? eSword : eRope;
      }
      void show() { Display("%d %d %d", grid[1, 0], rows[0][1], slots[0].item); })";
  EXPECT_EQ(carry_over_in_ags4(kItems + script, kItemsWithMap + script), "2 4 3\n");
}

TEST(Enums, AWaitingScriptGoesOnWithItsLocalsAndItsConstants) {
  EXPECT_EQ(insert_map(R"(
      struct Slot { Item item; };
      import void Give(Item given, Item also = eKey);
      void Give(Item given, Item also) {
        int number = 2; Item own = eSword; Item some[2]; Slot slot;
        some[1] = eRope; slot.item = eKey;
        Ask();
        Display("%d %d %d %d %d %d", given == eRope, also == eKey, number, own == eSword,
                some[1] == eRope, slot.item == eKey);
      }
      void game_start() { Give(eRope); })"),
            "1 1 2 1 1 1\n");
}

TEST(Enums, AValueInTheMiddleOfAnExpressionStopsTheScript) {
  for (const char* statement :
       {"Display(\"%d %d\", Ask(), held);", "Take(Ask(), held);", "if (held == Pick()) Ask();"}) {
    EXPECT_THAT(insert_map(fmt::format(R"(
        Item held;  void Take(int n, Item item) {{}}  Item Pick() {{ Ask(); return eKey; }}
        void game_start() {{ held = eSword; {} }})",
                                       statement)),
                HasSubstr("task-dropped: the script that was waiting in 'game_start' cannot go on: "
                          "'game_start' waits within an expression"))
        << statement;
  }
}

TEST(Enums, OtherOperandsDoNotStopIt) {
  const std::string script = R"(
      struct Hero { import void Walk(); };  void Hero::Walk() { Ask(); }  Hero hero;  Item held; int n = 1;
      void game_start() { held = eSword; hero.Walk(); }  void add() { n = n + Ask(); }
      void show() { Display("%d", held == eSword); })";
  EXPECT_EQ(carry_over("enum Item { eKey = 0, eSword };" + script,
                       "enum Item { eMap = 0, eKey, eSword };" + script),
            "1\n");
  EXPECT_EQ(
      insert_map(R"(Item held; int n = 2; void game_start() { n = n + Ask(); Display("%d", n); })"),
      "3\n");
}

TEST(Enums, AnUntypedArrayOfThemIsNeverLeftWithOldNumbers) {
  const std::string script = R"(
      Item[] Make() { Item made[] = new Item[1]; made[0] = eSword; return made; }
      void Use(int n, Item items[]) { Display("%d", items[0] == eSword); }
      void game_start() { Use(Ask(), Make()); })";
  EXPECT_EQ(carry_over_in_ags4(kItems + script, kItemsWithMap + script), "1\n");
  EXPECT_THAT(carry_over({{"game.asc", kItems + script}}, {{"game.asc", kItemsWithMap + script}},
                         {}, {Dialect::Ags3}),
              HasSubstr("task-dropped"));
}

TEST(Enums, AnAliasDoesNotTakeItsValueAlong) {
  const std::string script = R"(Item held = eRope; void show() { Display("%d", held == eRope); })";
  EXPECT_EQ(carry_over("enum Item { eKey, eRope, eLast = eRope };" + script,
                       "enum Item { eMap, eKey, eRope, eAxe, eLast = eAxe };" + script),
            "1\n");
}

TEST(Enums, DefaultsAndTheResultsOfLogicAreUsesAsANumberToo) {
  for (const char* script : {"import void Put(int v = eKey); void Put(int v) {}",
                             "Item held; int n; void use() { n = n || held; }"}) {
    EXPECT_THAT(
        carry_over_in_ags4(kItems + std::string(script), kItemsWithMap + std::string(script)),
        HasSubstr("is also used as an index or a plain number"))
        << script;
  }
}

TEST(Enums, AnotherModuleMayCountUpToTheSizeOfAnArray) {
  const auto files = [](const char* values) {
    return std::vector<SourceFile>{
        {"a.ash", fmt::format("enum Item {{ {}, eCount }};", values)},
        {"a.asc", "int counts[eCount];"},
        {"b.asc", "void use() { for (int i = 1; i < eCount; i++) Ask(); }"}};
  };
  EXPECT_EQ(carry_over(files("eKey"), files("eKey, eMap")), "");
  EXPECT_EQ(carry_over(files("eKey"), files("eMap, eKey")),
            "state-not-converted: the enum 'Item' is also used as an index or a plain number, and "
            "those cannot follow its renumbering: 'eKey' was 1 and is now 2\n");
}

TEST(Enums, AnotherConstantIsAChangeOfCode) {
  const auto script = [](const char* value) {
    return fmt::format("Item held; void game_start() {{ Ask(); held = {}; }}", value);
  };
  EXPECT_THAT(carry_over(kItems + script("eKey"), kItemsWithMap + script("eRope")),
              HasSubstr("'game_start' has changed"));
}

TEST(Enums, AValueWhoseNameHasGoneIsALoss) {
  const std::string script = R"(Item a; Item b; void show() { Display("%d %d", a, b == eRope); })";
  const std::string before = kItems + script + "void game_start() { a = eSword; b = eRope; }";
  EXPECT_EQ(carry_over(before, "enum Item { eKey, eRope };" + script),
            "state-not-converted: the global 'a' held 'eSword', and 'Item' no longer has that "
            "value\n0 1\n");
  EXPECT_EQ(carry_over(before, "enum Item { eBlade, eKey, eRope };" + script,
                       {.renames = {{"eSword", "eBlade"}}}),
            "1 1\n");
  const std::string waits = "void Hold(Item item) { Ask(); } Item first = 0;";
  EXPECT_THAT(carry_over(kItems + waits + "void game_start() { Hold(eSword); }",
                         "enum Item { eKey };" + waits + "void game_start() { Hold(eKey); }"),
              StartsWith("task-dropped"));
}

TEST(Enums, ANumberWithoutANameIsLostOnceANameMovesOntoIt) {
  EXPECT_EQ(carry_over("enum Item { eKey }; Item held;", "enum Item { eKey = 0 }; Item held;"),
            "state-not-converted: the global 'held' held 0, which now means another value of "
            "'Item'\n");
  EXPECT_EQ(
      carry_over("enum Item { eKey }; Item held;", "enum Item { eNone = 0, eKey }; Item held;"),
      "");
}

TEST(Enums, NamesOfOneNumberMustStayTogether) {
  const std::string script = "Item held; void game_start() { held = eKey; }";
  EXPECT_THAT(carry_over("enum Item { eFirst = 1, eKey = 1 };" + script,
                         "enum Item { eFirst = 1, eMap = 1, eKey = 2 };" + script),
              StartsWith("state-not-converted: the global 'held'"));
}

TEST(Enums, TheTypeMayChangeItsNameOrBecomeAnInt) {
  EXPECT_EQ(carry_over(kItems + std::string(R"(Item a; Item b; Item bag[];
                void game_start() { a = eKey; b = eRope; bag = new Item[1]; bag[0] = eSword; })"),
                       R"(enum Thing { eMap, eKey, eSword, eRope }; Thing a; int b; Thing bag[];
                void show() { Display("%d %d %d", a, b, bag[0]); })"),
            "2 4 3\n");
}

TEST(Enums, RenumberingOneThatIsAlsoAPlainNumberIsALoss) {
  for (const char* statement :
       {"counts[held]++;", "counts[eSword] = 1;", "n = held;", "n = eKey + 1;", "held = n;",
        "held++;", "held = 2;", "n = n == eKey;", "Take(held);", "n = -held;",
        "text = String.Format(\"%d\", held);", "switch (n) { case eKey: n = 0; }"}) {
    const std::string script = fmt::format(
        "Item held; int counts[9]; int n; String text; void Take(int x) {{}} void use() {{ {} }}",
        statement);
    EXPECT_EQ(
        insert_map(script),
        "state-not-converted: the enum 'Item' is also used as an index or a plain number, and "
        "those cannot follow its renumbering: 'eKey' was 1 and is now 2\n")
        << statement;
    EXPECT_EQ(carry_over(kItems + script, "enum Item { eKey, eSword, eRope, eMap };" + script), "");
  }
}

TEST(Enums, ComparingSwitchingAndShowingAreNoUsesAsANumber) {
  EXPECT_EQ(insert_map(R"(
      Item held = eKey;  Item Best() { return eRope; }
      void use() {
        if (held && held != 0 && held < eRope && held == Best()) held = 0;
        switch (held) { case eKey: Display("%d", held); }
      })"),
            "");
}

TEST(Enums, AValueThatOnlyCountsTheOthersMayGrow) {
  const std::string script = R"(int counts[eCount];
      void game_start() { counts[eSword] = 5; }  void show() { Display("%d", counts[eSword]); })";
  const std::string before = "enum Item { eKey, eSword, eCount };" + script;
  EXPECT_EQ(carry_over(before, "enum Item { eKey, eSword, eMap, eCount };" + script), "5\n");
  EXPECT_THAT(carry_over(before, "enum Item { eKey, eMap, eSword, eCount };" + script),
              HasSubstr("'eSword' was 2 and is now 3"));
}

TEST(Enums, BoundVariablesFollowTheNamesOfTheHostOrOfTheScript) {
  enum class Weather : int {};
  const auto set_up = [](Game& game, int wet, const char* items) {
    game.engine.bind_enum<Weather>("Weather", {{"eDry", Weather{3 - wet}}, {"eWet", Weather{wet}}});
    game.engine.bind_variable<Weather>("weather");
    const std::string header = game.engine.script_header();
    game.engine.bind_variable<int>("held");
    game.modules = *game.engine.link(
        compile_all({{"Host.ash", header}, {"game.asc", items + std::string(R"(import Item held;
            void game_start() { weather = eWet; held = eSword; }
            void show() { Display("%d %d", weather == eWet, held == eSword); })")}}));
  };
  Game first;
  set_up(first, 1, kItems);
  first.run("game_start");
  Game second;
  set_up(second, 2, kItemsWithMap);
  EXPECT_EQ(second.restore(first.save()), "");
  EXPECT_EQ(second.run("show"), "1 1\n");
}

TEST(Enums, ModulesThatShareARenumberedOneAreReloadedTogether) {
  const auto files = [](const char* items) {
    return std::vector<SourceFile>{{"a.ash", items + std::string("import Item Best();")},
                                   {"a.asc", "Item Best() { return eSword; }"},
                                   {"b.asc", "void show() { Display(\"%d\", Best() == eSword); }"}};
  };
  Game game;
  game.link(files(kItems));
  const std::vector<SourceFile> edited = files(kItemsWithMap);
  EXPECT_EQ(game.reload({edited[0], edited[1]}), "stale-struct");
  EXPECT_EQ(game.reload(edited), "");
  EXPECT_EQ(game.run("show"), "1\n");
}

TEST(Enums, JsonShowsThemAndBoolsByName) {
  Game game(kItems + std::string("Item held = eSword; Item unset; bool done = true;"));
  std::istringstream stream(game.save());
  EXPECT_THAT(*save_as_json(stream),
              HasSubstr(R"({"name":"held","type":"Item","value":{"enum":"eSword","number":2}},)"
                        R"({"name":"unset","type":"Item","value":0},)"
                        R"({"name":"done","type":"bool","value":true})"));
}

TEST(Readonly, AGlobalWithAnInitialValueTakesItFromTheNewCode) {
  EXPECT_EQ(carry_over(R"(readonly int price = 10; readonly float gone = 1.0; int gold = 1;
                          readonly int freed = 3;
                          void game_start() { gold = price; Ask(); Display("%d", price); })",
                       R"(readonly int price = 25; int gold = 2; int freed = 4;
                          void game_start() { gold = price; Ask(); Display("%d", price); }
                          void show() { Display("%d %d", gold, freed); })"),
            "25\n10 3\n");
  EXPECT_EQ(carry_over_in_ags4(
                "struct S { int a; }; readonly int t[3] = {1, 2, 3}; readonly S s = {a: 1};",
                R"(struct S { int b; }; readonly int t[2] = {4, 5}; readonly S s = {b: 6};
                                  void show() { Display("%d %d", t[1], s.b); })"),
            "5 6\n");
}

}  // namespace
}  // namespace ccs::test
