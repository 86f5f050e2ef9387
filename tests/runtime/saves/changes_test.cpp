// What becomes of state when the scripts have changed. Each case goes by a save and by a reload.
#include "tests/runtime/saves/game.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;

TEST(Changes, GlobalsMatchByName) {
  EXPECT_EQ(carry_over(R"(int a; String s; int gone; float f;
                          void game_start() { a = 1; s = "two"; gone = 3; f = 4.5; })",
                       R"(float f; int added = 7; String s; int a = 9;
                          void show() { Display("%d %s %.1f %d", a, s, f, added); })"),
            "state-dropped: the global 'gone' no longer exists\n1 two 4.5 7\n");
}

TEST(Changes, FieldsMatchByNameWhereverTheStructLies) {
  EXPECT_EQ(carry_over(R"(
      struct Pair { int x; char gone; int y; };  managed struct Box { short w; int h; };
      Pair one; Pair many[3]; Box* box; Box* same; Box* boxes[];
      void game_start() {
        one.x = 1; many[2].y = 2; box = new Box; box.w = -3; box.h = 4; same = box;
        boxes = new Box[2]; boxes[1] = new Box; boxes[1].h = 5;
      })",
                       R"(
      struct Pair { int y; int z; int x; };  managed struct Box { int d; int h; int w; };
      Pair one; Pair many[3]; Box* box; Box* same; Box* boxes[];
      void show() {
        Display("%d %d %d %d %d %d %d", one.x, many[2].y, box.w, box.h, box.d, same == box, boxes[1].h);
      })"),
            "state-dropped: the field 'Pair.gone' no longer exists\n1 2 -3 4 0 1 5\n");
}

TEST(Changes, ArraysGrowAndShrink) {
  EXPECT_EQ(carry_over(R"(int up[2]; String down[3];
                          void game_start() { up[1] = 1; down[1] = "b"; down[2] = "c"; })",
                       R"(int up[4]; String down[2];
                          void show() { Display("%d %d %s", up[1], up[3], down[1]); })"),
            "state-dropped: the global 'down' has shrunk from 3 to 2 elements\n1 0 b\n");
}

TEST(Changes, AnArrayOfRowsKeepsEachElementInItsPlace) {
  EXPECT_EQ(carry_over_in_ags4(R"(int grid[2, 3]; struct S { char m[2, 2]; } s;
                                  void game_start() { grid[1, 2] = 5; s.m[1, 0] = 6; })",
                               R"(int grid[3, 4]; struct S { int m[2, 5]; } s;
                                  void show() { Display("%d %d %d", grid[1, 2], grid[1, 1], s.m[1, 0]); })"),
            "5 0 6\n");
}

TEST(Changes, NumbersWiden) {
  EXPECT_EQ(carry_over(R"(
      char c; short s; int i; short list[]; short alias[];
      void game_start() { c = 200; s = -5; i = 7; list = new short[2]; list[1] = -9; alias = list; })",
                       R"(
      short c; int s; float i; int list[]; int alias[];
      void show() { Display("%d %d %.1f %d %d", c, s, i, list[1], alias == list); })"),
            "200 -5 7.0 -9 1\n");
}

TEST(Changes, ANumberThatDoesNotFitIsReportedAndNeverCut) {
  EXPECT_EQ(carry_over(R"(int fits, large, odd; float half;
                          void game_start() { fits = 9; large = 300; odd = 16777217; half = 0.5; })",
                       R"(char fits; char large = 1; float odd; int half = 2;
                          void show() { Display("%d %d %.0f %d", fits, large, odd, half); })"),
            "state-not-converted: the global 'large' was 'int', and 'char' cannot hold its value\n"
            "state-not-converted: the global 'odd' was 'int', and 'float' cannot hold its value\n"
            "state-not-converted: the global 'half' was 'float', and 'int' cannot hold its value\n"
            "9 1 0 2\n");
}

TEST(Changes, WhatCannotBeConvertedStartsAfresh) {
  EXPECT_EQ(carry_over(R"(
      managed struct A { int n; };  managed struct B { int n; };  managed struct Gone { int n; };
      int name; A* other; Gone* lost; String text; int list;
      void game_start() { name = 1; other = new A; lost = new Gone; text = "t"; list = 3; })",
                       R"(
      managed struct A { int n; };  managed struct B { int n; };
      String name; B* other; B* lost; A* text; int list[2];
      void show() { Display("%d %d %d %d %d", name == null, other == null, lost == null, text == null, list[0]); })"),
            "state-not-converted: the global 'name' was 'int' and is now 'String'\n"
            "state-not-converted: the global 'other' is now 'B*', and cannot hold its 'A'\n"
            "state-dropped: the global 'lost' held a 'Gone', and that type no longer exists\n"
            "state-not-converted: the global 'text' is now 'A*', and cannot hold its 'String'\n"
            "state-not-converted: the global 'list' was 'int' and is now 'int[2]'\n"
            "1 1 1 1 0\n");
}

TEST(Changes, AnObjectKeepsItsOwnTypeBehindAPointerToItsBase) {
  EXPECT_EQ(carry_over_in_ags4(R"(
      managed struct Shape { int x; };  managed struct Disc extends Shape { int r; Shape* self; };
      Shape* shape; Anything* any;
      void game_start() { Disc* d = new Disc; d.x = 1; d.r = 2; d.self = d; shape = d; any = d; })",
                               R"(
      managed struct Shape { String name; int x; };  managed struct Disc extends Shape { Shape* self; int r; };
      Shape* shape; Shape* any;
      void show() { Disc* d = shape as Disc; Display("%s %d %d %d", any.TypeName, d.x, d.r, d.self == any); })"),
            "Disc 1 2 1\n");
}

TEST(Changes, AnUntypedObjectHasTheMostDerivedTypeThatLeadsToIt) {
  EXPECT_EQ(carry_over(R"(
      managed struct Shape { int x; };  managed struct Disc extends Shape { int r; };
      Shape* shape; Disc* discs[];
      void game_start() { discs = new Disc[1]; discs[0] = new Disc; discs[0].r = 2; shape = discs[0]; })",
                       R"(
      managed struct Shape { int y; int x; };  managed struct Disc extends Shape { int r; };
      Shape* shape; Disc* discs[];
      void show() { shape.x = 5; Display("%d %d", discs[0].r, discs[0].x); })"),
            "2 5\n");
}

TEST(Changes, ArraysOfStructsAndOfArraysAreConverted) {
  EXPECT_EQ(carry_over_in_ags4(R"(
      struct Row { String name; short n; };  Row rows[]; short jagged[][];
      void game_start() {
        rows = new Row[2]; rows[1].name = "b"; rows[1].n = 2;
        jagged = new short[2][]; jagged[1] = new short[3]; jagged[1][2] = -4;
      })",
                               R"(
      struct Row { int n; int m; String name; };  Row rows[]; int jagged[][];
      void show() { Display("%s %d %d %d %d", rows[1].name, rows[1].n, rows.Length, jagged[1][2], jagged[1].Length); })"),
            "b 2 2 -4 3\n");
}

TEST(Changes, ModulesMatchByName) {
  EXPECT_EQ(carry_over({{"a.asc", "int n; void game_start() { n = 1; }"},
                        {"gone.asc", "int n; void game_start() { n = 2; }"},
                        {"b.asc", "int n; void game_start() { n = 3; }"}},
                       {{"b.asc", R"(int n; void show() { Display("b %d", n); })"},
                        {"new.asc", R"(int n = 8; void show() { Display("new %d", n); })"},
                        {"a.asc", R"(int n; void show() { Display("a %d", n); })"}}),
            "state-dropped: the module is not linked, so the global 'n' cannot be restored\n"
            "b 3\nnew 8\na 1\n");
}

TEST(Changes, TheHostDeclaresRenames) {
  EXPECT_EQ(carry_over({{"old.asc", R"(
          managed struct Hero { int hp; };  Hero* ego; int moved, left, right;
          void Rest() { Display("%d", Ask() + left); }
          void game_start() { ego = new Hero; ego.hp = 5; moved = 6; left = 1; right = 2; Rest(); })"}},
                       {{"new.asc", R"(
          managed struct Player { int health; };  Player* hero; int moved, left, right;
          void Sleep() { Display("%d", Ask() + right); }
          void begin() { hero = new Player; hero.health = 5; moved = 6; right = 1; left = 2; Sleep(); }
          void show() { Display("%d %d %d", hero.health, left, right); })"}},
                       {.renames = {{"old.asc", "new.asc"},
                                    {"Hero", "Player"},
                                    {"Hero::hp", "Player::health"},
                                    {"old.asc::ego", "hero"},
                                    {"left", "right"},
                                    {"right", "left"},
                                    {"Rest", "Sleep"},
                                    {"game_start", "begin"}}}),
            "2\n5 2 1\n");
}

TEST(Changes, AGlobalCanMoveToAnotherModule) {
  EXPECT_EQ(carry_over({{"a.asc", "int n; void game_start() { n = 4; }"}, {"b.asc", ""}},
                       {{"a.asc", ""}, {"b.asc", R"(int m; void show() { Display("%d", m); })"}},
                       {.renames = {{"a.asc::n", "b.asc::m"}}}),
            "4\n");
}

TEST(Changes, ARenameLeavesLaterSavesAlone) {
  const std::string later = R"(int points, score;
                               void game_start() { points = 1; score = 2; }
                               void show() { Display("%d %d", points, score); })";
  EXPECT_EQ(carry_over(later, later, {.renames = {{"score", "points"}}}), "1 2\n");
}

TEST(Changes, TheHookRunsAfterwards) {
  EXPECT_EQ(carry_over("int pence; void game_start() { pence = 250; }",
                       R"(int pence, pounds;
                          void on_restore() { pounds = pence / 100; Display("hook"); }
                          void show() { Display("%d", pounds); })"),
            "hook\n2\n");
}

TEST(Changes, DelegatesFollowTheirFunctionsByName) {
  EXPECT_EQ(carry_over(R"(
      delegate int Source();  managed struct Box { int n; import int Get(); };
      int Box::Get() { return this.n; }  int One() { return 1; }  int Gone() { return 2; }  int Other() { return 3; }
      Source plain, bound, gone, other;
      void game_start() { Box* b = new Box; b.n = 4; plain = One; bound = b.Get; gone = Gone; other = Other; })",
                       R"(
      delegate int Source();  managed struct Box { int m; int n; import int Get(); };
      float Other() { return 3.0; }  int One() { return 10; }  int Box::Get() { return this.n * 10; }
      Source plain, bound, gone, other;
      void show() { Display("%d %d %d %d", plain(), bound(), gone == null, other == null); })"),
            "state-dropped: a delegate of 'Gone' is dropped: that function no longer exists\n"
            "state-dropped: a delegate of 'Other' is dropped: it was 'int()' and is now 'float()'\n"
            "10 40 1 1\n");
}

TEST(Changes, ADelegateIsDroppedIfItsTypeHasChanged) {
  const std::string rest = "int Same(int n) { return n; } Source source;";
  EXPECT_EQ(
      carry_over("delegate int Source(int n);" + rest + "void game_start() { source = Same; }",
                 "delegate String Source(int n);" + rest +
                     R"(void show() { Display("%d", source == null); })"),
      "state-not-converted: the global 'source' is now 'Source(int) String', and cannot hold its "
      "'delegate'\n1\n");
}

TEST(Changes, AnObjectFileWithoutNamesMustBeTheSame) {
  const std::string text = R"(String s; int n; void game_start() { s = "a"; n = 2; }
                              void show() { Display("%s %d", s, n); })";
  for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
    const Setting nameless{.dialect = dialect, .has_names = false};
    Game first(text, nameless);
    first.run("game_start");
    const std::string bytes = first.save();

    for (const bool has_names : {false, true}) {
      Game same("// Lines do not count.\n" + text, {.dialect = dialect, .has_names = has_names});
      EXPECT_EQ(same.restore(bytes), "");
      EXPECT_EQ(same.run("show"), "a 2\n");
    }
    EXPECT_EQ(Game("int added;" + text, nameless).restore(bytes), "nameless-module-changed");
    EXPECT_EQ(first.reload({{"game.asc", "int added;" + text}}), "nameless-module-changed");
  }
}

// Tasks.

constexpr const char* kTalk = R"(
    managed struct Line { int n; };  Line* line;
    int Choose() { return Ask() + line.n; }
    void game_start() { line = new Line; line.n = 4; Display("chose %d", Choose()); })";

TEST(Changes, ATaskGoesOnThoughItsFunctionsHaveMoved) {
  EXPECT_EQ(carry_over(kTalk, R"(
      managed struct Added { int n; };  int added[10];
      void Added2() { Display("a new literal"); }
      managed struct Line { int n; };  Line* line;
      int Choose()
      {
        // A comment.
        return Ask()
               + line.n;
      }
      void game_start() {
        line = new Line;
        line.n = 4;
        Display("chose %d", Choose());
      })"),
            "chose 5\n");
}

TEST(Changes, ATaskCallsTheNewVersionOfWhatIsNotOnItsStack) {
  const std::string rest = R"(void game_start() { Ask(); Display("%d", Worth()); })";
  EXPECT_EQ(carry_over("int Worth() { return 1; }" + rest,
                       "int Worth() { int a = 20; return a; }" + rest),
            "20\n");
}

std::string edited(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST(Changes, ATaskIsDroppedIfAnythingThatItReliesOnHasChanged) {
  const std::string dropped =
      "task-dropped: the script that was waiting in 'game_start' cannot go on: ";
  EXPECT_EQ(carry_over(kTalk, edited(kTalk, "() + line", "() - line")),
            dropped + "'Choose' has changed\n");
  EXPECT_EQ(carry_over(kTalk, edited(kTalk, "chose", "picked")),
            dropped + "'game_start' has changed\n");
  EXPECT_EQ(carry_over(kTalk, edited(kTalk, "Choose", "Pick")),
            dropped + "'game_start' has changed\n");
  EXPECT_EQ(carry_over(kTalk, edited(kTalk, "int n;", "int n; int m;")),
            dropped + "'game_start' uses a 'Line', and that type has changed\n");
}

TEST(Changes, TheSameCodeOnAnotherGlobalIsAChange) {
  EXPECT_THAT(carry_over("int a, b; void game_start() { Ask(); a = 1; }",
                         "int b, a; void game_start() { Ask(); b = 1; }"),
              HasSubstr("'game_start' has changed"));
}

TEST(Changes, AMethodFollowsItsStructWithinAGlobalThatHasChanged) {
  const std::string counter = R"(
      struct Counter { int n; import void Count(); };
      void Counter::Count() { this.n += Ask(); Display("%d", this.n); }
      struct Empty { import void Pause(); };  void Empty::Pause() { Ask(); Display("paused"); }
      Empty empty;)";
  const std::string start = "void game_start() { all[1].n = 6; empty.Pause(); all[1].Count(); }";
  EXPECT_EQ(carry_over(counter + "int n; Counter all[2];" + start,
                       counter + "int added, n; Counter all[2];" + start),
            "paused\n7\n");
}

TEST(Changes, AStructOfMethodsIsNotMistakenForTheGlobalAfterIt) {
  const std::string first = R"(
      struct Util { import void Pause(int n); };  struct Pair { int a; import int Get(int n); };
      void Util::Pause(int n) { Ask(); }  int Pair::Get(int n) { return this.a; }
      Util util;)";
  const std::string rest = R"(Pair pair;
      void game_start() { pair.a = 3; util.Pause(1); util.Pause(pair.Get(Random(1))); Display("%d", pair.Get(0)); })";
  EXPECT_EQ(carry_over(first + rest, first + "int added;" + rest), "3\n");
}

TEST(Changes, DroppedTasksAreListed) {
  Game first(kTalk);
  first.run("game_start");
  Game second(edited(kTalk, "chose", "picked"));
  second.restore(first.save());
  EXPECT_THAT(second.report.dropped_tasks, testing::ElementsAre(first.engine.tasks().at(0).id));
  EXPECT_TRUE(second.engine.tasks().empty());
}

// Reloading.

TEST(Reload, TheOldCodeGoesOnIfTheNewDoesNotLinkOrIsDeclined) {
  Game game(R"(int n; void game_start() { n = 1; Display("%d", Ask() + n); })");
  game.run("game_start");
  EXPECT_EQ(game.reload({{"game.asc", "import void Missing(); void f() { Missing(); }"}}),
            "unresolved-import");
  const Result<RestoreReport> lossy =
      reload(game.engine, {{game.modules[0], game.compile({{"game.asc", ""}})[0]}});
  EXPECT_EQ(lossy.diagnostics().at(0).id, "restore-declined");
  EXPECT_EQ(lossy.diagnostics().at(1).id, "state-dropped");
  EXPECT_EQ(game.finish(), "2\n");
}

TEST(Reload, OtherModulesCallTheNewCodeAndKeepTheirState) {
  const SourceFile header{"lib.ash", "import int count; import int Step();"};
  Game game;
  game.link({header,
             {"lib.asc", "int count; export count; int Step() { return count + 1; }"},
             {"user.asc", R"(int mine; void game_start() { mine = 5; count = Step(); Ask();
                                                            Display("%d %d %d", mine, count, Step()); })"}});
  game.run("game_start");
  EXPECT_EQ(game.reload(
                {header,
                 {"lib.asc", "int added, count; export count; int Step() { return count + 10; }"}}),
            "");
  EXPECT_EQ(game.finish(), "5 1 11\n");
}

TEST(Reload, ModulesThatShareAChangedStructGoTogether) {
  const auto header = [](const std::string& fields) {
    return SourceFile{"lib.ash", "managed struct Box { " + fields + " }; import Box* Make();"};
  };
  const SourceFile lib{"lib.asc", "Box* Make() { return new Box; }"};
  const SourceFile user{"user.asc", R"(Box* box; void game_start() { box = Make(); box.n = 3; }
                                       void show() { Display("%d", box.n); })"};
  Game game;
  game.link({header("int n;"), lib, user});
  game.run("game_start");
  EXPECT_EQ(game.reload({header("int m; int n;"), lib}), "stale-struct");
  EXPECT_EQ(game.reload({header("int m; int n;"), lib, user}), "");
  EXPECT_EQ(game.run("show"), "3\n");
}

TEST(Reload, AnExportKeepsItsTypeWhileOthersImportIt) {
  Game game;
  game.link(
      {{"lib.asc", "int list[2]; export list; int Twice(int n) { return 2 * n; }"},
       {"user.asc",
        "import int list[2]; import int Twice(int n); int use() { return Twice(list[1]); }"}});
  const auto reload_as = [&](const std::string& list, const std::string& number) {
    return game.reload(
        {{"lib.asc", list + "; export list; int Twice(" + number + " n) { return 0; }"}});
  };
  EXPECT_EQ(reload_as("int list[2]", "float"), "stale-import");
  EXPECT_EQ(reload_as("float list[2]", "int"), "stale-import");
  EXPECT_EQ(reload_as("int list[1]", "int"), "stale-import");
  EXPECT_EQ(reload_as("int list[3]", "int"), "");
}

TEST(Reload, EntitiesStayAndTheHostsReferencesFollowTheirObjects) {
  Game game(R"(managed struct Box { int n; Lamp* lamp; };  managed struct Crate { Box* box; };
               Crate* crate; export crate;
               Box* Make() { Box* b = new Box; b.n = 7; b.lamp = Light("a"); crate = new Crate; crate.box = b; return b; }
               Lamp* LampOf(Box* b) { return b.lamp; })");
  Object box = *game.engine.call<Object>(game.modules[0], "Make");
  const Object lamp = *game.engine.call<Object>(game.modules[0], "LampOf", box);
  const Variable<Object> crate = *game.engine.find_variable<Object>("crate");
  EXPECT_EQ(game.reload({{"game.asc", R"(
      managed struct Box { Lamp* lamp; int m; int n; };  managed struct Crate { Box* box; };
      Crate* crate;
      int Read(Box* b, Lamp* l) { return b.n + 10 * (crate.box == b) + 100 * (b.lamp == l); })"}}),
            "");
  EXPECT_EQ(*game.engine.call(game.modules[0], "Read", box, lamp), 117);
  EXPECT_EQ(game.engine.count_live_objects(), 3U);
  EXPECT_THROW(crate.get(), Error);
}

TEST(Reload, AStructCanChangeItsBase) {
  const std::string bases =
      "managed struct A { int a; };  managed struct B { int b; };  Anything* any;";
  EXPECT_EQ(carry_over_in_ags4(
                bases + "managed struct C extends A { int c; }; void game_start() { any = new C; }",
                bases + R"(managed struct C extends B { int c; };
                                          void show() { Display("%d %d", (any as A) == null, (any as B) == null); })"),
            "state-dropped: the field 'C.a' no longer exists\n1 0\n");
}

}  // namespace
}  // namespace ccs::test
