// All that a save holds, and what happens to one that cannot be restored.
#include <fmt/core.h>

#include <array>
#include <sstream>

#include "runtime/engine/engine_state.h"
#include "tests/harness/files.h"
#include "tests/runtime/saves/game.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The same script goes on, with its names and without, and must show what it would have shown.
void expect_to_go_on(const std::string& text, const std::string& shown,
                     const std::vector<Dialect>& dialects = {Dialect::Ags3, Dialect::Ags4}) {
  EXPECT_EQ(carry_over({{"game.asc", text}}, {{"game.asc", text}}, {}, dialects), shown);
  for (const Dialect dialect : dialects) {
    const Setting nameless{.dialect = dialect, .has_names = false};
    Game first(text, nameless);
    first.run("game_start");
    Game second(nameless, {.stack_size = 1 << 20, .collects_at_every_allocation = true});
    second.link({{"game.asc", text}});
    std::string seen = second.restore(first.save());
    seen += second.finish();
    EXPECT_EQ(seen + second.run("show"), shown);
  }
}

TEST(Saves, KeepSharingAndCycles) {
  expect_to_go_on(R"(
      managed struct Node { Node* next; String name; int marks[]; };  Node* ring; Node* second;
      void game_start() {
        ring = new Node; second = new Node; ring.next = second; second.next = ring;
        ring.name = "größe"; ring.marks = new int[2]; second.marks = ring.marks;
      }
      void show() {
        second.marks[1] = 5;
        Display("%d %d %s %d %d", ring.next == second, second.next == ring, ring.name, ring.name.Length, ring.marks[1]);
      })",
                  "1 1 größe 5 5\n", {Dialect::Ags4});
}

TEST(Saves, KeepTheObjectsOfTheLibrary) {
  expect_to_go_on(R"(
      Dictionary* words; Set* seen; DateTime* date; String keys[]; int none[];
      void game_start() {
        words = Dictionary.Create(eNonSorted, eCaseInsensitive);
        words.Set("b", "1"); words.Set("a", "2"); keys = words.GetKeysAsArray();
        seen = Set.Create(eSorted, eCaseSensitive); seen.Add("y"); seen.Add("x");
        date = DateTime.CreateFromDate(1999, 12, 31); none = new int[0];
      }
      void show() {
        String now[] = words.GetKeysAsArray(); String items[] = seen.GetItemsAsArray();
        Display("%s %s %s %s %d %d %d", words.Get("B"), now[0], keys[1], items[0], seen.Contains("X"), date.Year, none.Length);
      })",
                  "1 b a x 0 1999 0\n");
}

TEST(Saves, KeepRandom) {
  const std::string text =
      R"(void game_start() { Random(9); } void show() { Display("%d", Random(1000000)); })";
  Game whole(text);
  whole.run("game_start");
  EXPECT_EQ(carry_over(text, text), whole.run("show"));
}

TEST(Saves, KeepEntitiesWithTheirFieldsAndTheirDeaths) {
  expect_to_go_on(R"(
      Lamp* lamp; Lamp* same; Lamp* broken;
      void game_start() { lamp = Light("hall"); lamp.watts = 60; same = lamp; broken = Light("x"); broken.Break(); }
      void show() { Display("%s %d %d %d", lamp.Name, lamp.watts, same == lamp, broken == null); broken.watts = 1; })",
                  "hall 60 1 0\ndestroyed-object");
}

TEST(Saves, KeepAllThatAWaitingFrameHolds) {
  expect_to_go_on(R"(
      managed struct Box { int n; import int Plus(const string label, int more); };
      struct Tally { int n; String name; import void Count(); };
      Tally tallies[3]; char buffer[10];
      int Box::Plus(const string label, int more) { Display("%s %d", label, this.n + more + Ask()); return 0; }
      Box* Make(int n) { Box* box = new Box; box.n = n; return box; }
      Box* Again(int n) { return Make(n); }
      void Both(int n, Box* box, const string a, const string b) { Display("%d %d %s %s", n, box.n, a, b); }
      void Tally::Count() {
        Tally locals[2]; String names[3]; char c = 'c'; Box* box = Make(7);
        locals[1].name = "in a struct"; names[Random(0) + 2] = "in an array"; buffer[0] = 'b';
        Both(Ask(), Again(2), "literal", buffer);
        this.n += box.Plus("method", 1) + 4;
        Display("%s, %s, %c", locals[1].name, names[2], c);
      }
      void game_start() { tallies[1].Count(); }
      void show() { Display("%d", tallies[1].n); })",
                  "1 2 literal b\nmethod 9\nin a struct, in an array, c\n4\n");
}

TEST(Saves, KeepAPointerIntoTheMiddleOfAnObject) {
  expect_to_go_on(R"(
      struct Cell { int n; import void Fill(); };  managed struct Grid { int size; Cell cells[4]; };
      void Cell::Fill() { this.n = Ask() + 1; }
      delegate int Step(Grid* grid, const string label);
      int Work(Grid* grid, const string label) { grid.cells[2].Fill(); Display("%s %d", label, grid.cells[2].n); return 0; }
      void game_start() { Step step = Work; step(new Grid, "filled"); })",
                  "filled 2\n", {Dialect::Ags4});
}

TEST(Saves, LeaveAnIntAloneThatLooksLikeAnAddress) {
  const std::string text = R"(
      managed struct Box { int n; };  Box* box; export box;
      delegate int Source(int n);  int Same(int n) { return n; }
      void Check(int answer, int a, int b, int c, int d) { Display("%d %d %d %d", a, b, c, d); }
      void game_start() { box = new Box; }
      void wait(int n) { int list[2]; list[Random(0)] = n; Source same = Same; Check(Ask(), n, Same(n), same(n), list[0]); Display("%d", list[0]); })";
  for (const bool has_names : {true, false}) {
    Game first(text, {.has_names = has_names});
    first.run("game_start");
    const auto address = static_cast<int>(
        first.engine.find_variable<Object>("box")->get().control_block()->handle());
    first.engine.start<void>(first.modules[0], "wait", address).check();
    Game second({.has_names = has_names}, {.stack_size = 1 << 20});
    second.link({{"game.asc", text}});
    second.restore(first.save());
    EXPECT_EQ(second.finish(), fmt::format("{0} {0} {0} {0}\n{0}\n", address));
  }
}

TEST(Saves, KeepWhatTheHostHasPassedAndTheIdsOfTasks) {
  const std::string text =
      R"(void say(const string text, int n) { Ask(); Display("%s %d", text, n); })";
  Game first(text, {.has_names = false});
  first.engine.cancel(first.engine.start<void>(first.modules[0], "say", "dropped", 1)->task)
      .check();
  const TaskId task = first.engine.start<void>(first.modules[0], "say", "kept", 2)->task;
  Game second(text, {.has_names = false});
  second.engine.start<void>(second.modules[0], "say", "replaced", 3).check();
  second.restore(first.save());
  EXPECT_TRUE(second.engine.is_suspended(task));
  EXPECT_GT(second.engine.start<void>(second.modules[0], "say", "new", 4)->task, task);
  EXPECT_EQ(second.finish(), "kept 2\nnew 4\n");
}

TEST(Saves, RefuseToGuessAboutAFrame) {
  const std::string text =
      R"(void game_start() { String names[2]; names[Random(1)] = "a"; for (;;) Ask(); })";
  for (const bool has_names : {true, false}) {
    Game game(text, {.has_names = has_names});
    game.run("game_start");
    std::ostringstream stream;
    const Result<void> saved = save(game.engine, stream);
    EXPECT_EQ(saved ? "" : saved.diagnostics()[0].id, has_names ? "" : "cannot-save");
  }
}

TEST(Saves, TakeAChainOfAnyLength) {
  const std::string text = R"(
      managed struct Node { Node* next; };  Node* head;
      void game_start() { for (int i = 0; i < 300000; i++) { Node* n = new Node; n.next = head; head = n; } })";
  Game first(text);
  first.run("game_start");
  Game second(text);
  EXPECT_EQ(second.restore(first.save()), "");
  EXPECT_EQ(second.engine.count_live_objects(), 300000U);

  Game small({}, {.memory_limit = 1 << 20});
  small.link({{"game.asc", text}});
  EXPECT_EQ(small.restore(first.save()), "out-of-memory");
  EXPECT_EQ(small.engine.count_live_objects(), 0U);
}

TEST(Saves, KeepAnObjectWhoseModuleHasGone) {
  const SourceFile header{"game.ash", "managed struct Thing { int n; }; import Thing* thing;"};
  const SourceFile global{"game.asc", "Thing* thing; export thing;"};
  const SourceFile room{"room.asc", R"(
      managed struct Key extends Thing { String door; };
      void enter() { Key* key = new Key; key.n = 2; key.door = "attic"; thing = key; }
      void show() { Key* key = thing as Key; Display("%d %s", key.n, key.door); })"};
  Game first;
  first.link({header, global, room});
  first.run("enter");
  first.engine.unlink({first.modules[1]}).check();
  Game second;
  second.link({header, global});
  EXPECT_EQ(second.restore(first.save()), "");
  second.link({header, room});
  EXPECT_EQ(second.run("show"), "2 attic\n");
}

// The host's part.

struct Actor {
  struct Fields {
    int x;
  };
};

TEST(Saves, KeepBoundVariablesAndFixedEntitiesByName) {
  const std::string text = R"(
      Actor* followed;
      void game_start() { cEgo.x = 3; followed = cEgo; title = "Quest"; score = 4; }
      void show() { Display("%d %d %s %d", cEgo.x, followed == cEgo, title, score); })";
  for (const Dialect dialect : {Dialect::Ags3, Dialect::Ags4}) {
    std::array<Actor, 2> actors;
    const auto set_up = [&](Game& game, std::size_t ego) {
      game.engine.bind_type<Actor>("Actor").field("x", &Actor::Fields::x);
      const auto cast = game.engine.bind_array<Actor>("actor", actors);
      game.engine.bind_name("cEgo", cast[ego]);
      game.engine.bind_name("cOther", cast[1 - ego]);
      game.engine.bind_variable<std::string>("title").set("Untitled");
      game.engine.bind_variable<short>("score");
      game.link({{"game.asc", text}});
    };
    Game first({dialect});
    set_up(first, 0);
    first.run("game_start");
    Game second({dialect});
    set_up(second, 1);
    EXPECT_EQ(second.restore(first.save()), "");
    EXPECT_EQ(second.run("show"), "3 1 Quest 4\n");
  }
}

TEST(Saves, CarryTheHostsBytesAndObjects) {
  const std::string text =
      "managed struct Box { int n; }; Box* make() { Box* b = new Box; b.n = 8; return b; }"
      "int read(Box* b) { return b.n; }";
  Game first(text);
  const Ref<Lamp> a = first.engine.make<Lamp>("a", first.lamps);
  const Ref<Lamp> b = first.engine.make<Lamp>("b", first.lamps);
  a->tag = b;
  b->tag = a;
  const std::string own("own\0bytes", 9);
  std::istringstream stream(
      first.save({own, {*first.engine.call<Object>(first.modules[0], "make"), nullptr, a}}) +
      "more");
  a->tag = nullptr;

  const SaveSummary summary = *summarise_save(stream);
  EXPECT_THAT(summary.modules, ElementsAre("game.asc"));
  EXPECT_EQ(summary.host_bytes, own);
  EXPECT_EQ(stream.get(), 'm');

  Game second(text);
  second.restore(stream.str());
  const auto& [bytes, objects] = second.report.host;
  EXPECT_EQ(bytes, own);
  EXPECT_EQ(*second.engine.call(second.modules[0], "read", objects.at(0)), 8);
  EXPECT_FALSE(objects.at(1));
  const Ref<Lamp> other(Ref<Lamp>(objects.at(2))->tag);
  EXPECT_EQ(other->name, "b");
  EXPECT_EQ(std::exchange(other->tag, nullptr), objects[2]);
}

constexpr const char* kLit = R"(
    managed struct Ring { Ring* self; Lamp* lamp; };  Ring* ring;
    void light(const string name) { ring = new Ring; ring.self = ring; ring.lamp = Light(name); }
    void game_start() { light("saved"); }
    void again() { light("running"); Ask(); Display("resumed"); }
    void show() { if (ring.lamp == null) Display("dark"); else Display(ring.lamp.Name); })";

class SavedGame : public testing::Test {
 protected:
  SavedGame() {
    game.run("game_start");
    bytes = game.save();
    game.run("again");
  }

  void expect_no_change() {
    EXPECT_EQ(game.finish() + game.run("show"), "resumed\nrunning\n");
    EXPECT_EQ(game.engine.count_live_objects(), 2U);
  }

  Game game{kLit};
  std::string bytes;
};

TEST_F(SavedGame, ReplacesTheRunningStateAndDisposesOfIt) {
  int lamps_at_commit = 0;
  EXPECT_EQ(game.restore(bytes, {.committed = [&](auto&) { lamps_at_commit = game.lamps; }}), "");
  EXPECT_EQ(lamps_at_commit, 1);
  const std::string bytes_again = game.save();
  game.restore(bytes_again);
  EXPECT_EQ(game.finish() + game.run("show"), "saved\n");
  EXPECT_EQ(game.save(), bytes_again);
}

TEST_F(SavedGame, ChangesNothingIfTheHostDeclinesOrThrows) {
  EXPECT_EQ(game.restore(bytes, {.accept = [](auto&) { return false; }}), "restore-declined");
  EXPECT_EQ(game.lamps, 1);
  EXPECT_THROW(game.restore(bytes, {.accept = [](auto&) -> bool { throw std::logic_error("no"); }}),
               std::logic_error);
  EXPECT_EQ(game.lamps, 1);
  expect_no_change();
}

TEST_F(SavedGame, ReportsAnEntityThatTheHostCannotMake) {
  set_restorer(game.engine, "Lamp", {[](std::string_view) { return Object(); }});
  EXPECT_EQ(game.restore(bytes), "state-dropped: the host could not restore a 'Lamp'\n");
  set_restorer(game.engine, "Lamp", {});
  EXPECT_THAT(game.restore(bytes), HasSubstr("has not said how to restore a 'Lamp'"));
  EXPECT_EQ(game.run("show"), "dark\n");
}

TEST_F(SavedGame, IsRefusedIfItIsCutShortAnywhere) {
  for (std::size_t size = 1; size < bytes.size(); ++size) {
    ASSERT_EQ(game.restore(bytes.substr(0, size)), "truncated-save") << size;
  }
  EXPECT_EQ(game.restore(""), "not-a-save");
  expect_no_change();
}

TEST_F(SavedGame, IsRefusedIfAnyByteHasChanged) {
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] ^= 0x10;
    const std::string id = game.restore(damaged);
    const bool is_size = at >= 12 && at < 16 && id == "truncated-save";
    ASSERT_TRUE(is_size || id == (at < 8    ? "not-a-save"
                                  : at < 12 ? "newer-save"
                                            : "damaged-save"))
        << at << id;
  }
  expect_no_change();
}

TEST_F(SavedGame, CannotBeMadeOrRestoredWhileAScriptRuns) {
  std::string seen;
  game.engine.bind("Try", [&] {
    std::ostringstream stream;
    seen = save(game.engine, stream).diagnostics().at(0).id + ' ' + game.restore(bytes);
  });
  game.link({{"try.asc", "void attempt() { Try(); }"}});
  game.run("attempt");
  EXPECT_EQ(seen, "engine-busy engine-busy");
}

TEST_F(SavedGame, ReportsAFailingHookAndStaysRestored) {
  game.link({{"hook.asc", "void on_restore() { int zero; zero = 1 / zero; }"}});
  EXPECT_EQ(game.restore(bytes), "");
  EXPECT_EQ(game.report.hook_errors.at(0).id, "division-by-zero");
  EXPECT_EQ(game.run("show"), "saved\n");
}

TEST_F(SavedGame, GoesToAFileAndBack) {
  const TemporaryFolder folder;
  const std::string path = folder.write("slot 1", "older");
  save(game.engine, path).check();
  EXPECT_EQ(read_text(path), game.save());
  EXPECT_TRUE(restore(game.engine, path));
  EXPECT_EQ(save(game.engine, folder.path("none/slot")).diagnostics().at(0).id, "unwritable-file");
  EXPECT_EQ(restore(game.engine, folder.write("text", "text")).diagnostics().at(0).place.file,
            folder.path("text"));
  std::ostringstream full;
  full.setstate(std::ios::badbit);
  EXPECT_EQ(save(game.engine, full).diagnostics().at(0).id, "cannot-save");
}

TEST(Saves, AFileComesBackClosed) {
  const TemporaryFolder folder;
  Game game({}, {.library = {.save_game_folder = folder.path()}});
  game.link(
      {{"game.asc",
        R"(File* file; void game_start() { file = File.Open("$SAVEGAMEDIR$/log", eFileWrite); }
                             void show() { Display("%d", file.Position); })"}});
  game.run("game_start");
  EXPECT_THAT(game.restore(game.save()), HasSubstr("was open, and is now closed"));
  EXPECT_EQ(game.run("show"), "-1\n");
  EXPECT_EQ(game.restore(game.save()), "");
}

}  // namespace
}  // namespace ccs::test
