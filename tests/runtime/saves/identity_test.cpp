// State goes back to the module and the type that it came from, or is refused.
#include <fmt/core.h>

#include <sstream>

#include "ccscript/scheduler.h"
#include "tests/runtime/saves/game.h"

namespace ccs::test {
namespace {

using testing::HasSubstr;

SourceFile place(const char* name, int number, const char* extra = "",
                 const char* path = "script.asc") {
  return {path, fmt::format(R"(int x; {} void game_start() {{ x = {}; }}
                               void show() {{ Display("{} %d", x); }})",
                            extra, number, name)};
}

void link_apart(Game& game, const std::vector<SourceFile>& files) {
  for (const SourceFile& file : files)
    game.modules.push_back(game.engine.link(game.compile({file}), {})->front());
}

std::string restore_places(const std::vector<SourceFile>& files,
                           const RestoreOptions& options = {}) {
  Game first;
  link_apart(first, {place("town", 1), place("cave", 2)});
  first.run("game_start");
  Game second;
  link_apart(second, files);
  const std::string said = second.restore(first.save(), options);
  return said.empty() ? second.run("show") : said;
}

TEST(ModulesOfOneName, AreToldApartByTheirCode) {
  EXPECT_EQ(restore_places({place("cave", 2), place("town", 1)}), "cave 2\ntown 1\n");
  EXPECT_EQ(restore_places({place("cave", 2, "int y;"), place("town", 1)}), "cave 2\ntown 1\n");
}

TEST(ModulesOfOneName, AreRefusedIfThatLeavesADoubt) {
  EXPECT_EQ(restore_places({place("cave", 2, "int y;"), place("town", 1, "int y;")}),
            "ambiguous-module");
  EXPECT_EQ(restore_places({place("cave", 2, "int y;")}), "ambiguous-module");
  EXPECT_EQ(restore_places(
                {place("cave", 2, "int y;", "cave.asc"), place("town", 1, "int y;", "town.asc")},
                {.renames = {{"script.asc#1", "town.asc"}, {"script.asc#2", "cave.asc"}}}),
            "cave 2\ntown 1\n");
}

struct Sound {};

class EntityWithoutARestorer : public testing::Test {
 protected:
  EntityWithoutARestorer() {
    game.engine.bind_type<Sound>("Sound");
    game.engine.bind("Play", [this] { return game.engine.make<Sound>(); });
    game.link({{"game.asc", R"(
        Sound* music; int gold;
        void game_start() { Sound* own = Play(); music = own; gold = 5; Ask(); Display("%d", own == null); }
        void show() { Display("%d %d", music == null, gold); })"}});
    game.run("game_start");
  }

  Game game;
};

TEST_F(EntityWithoutARestorer, MakesTheSaveFail) {
  std::ostringstream stream;
  const Result<void> saved = save(game.engine, stream);
  ASSERT_FALSE(saved);
  EXPECT_EQ(saved.diagnostics().front().id, "cannot-save");
  EXPECT_THAT(saved.diagnostics().front().message, HasSubstr("'Sound'"));
  EXPECT_EQ(stream.str(), "");
}

TEST_F(EntityWithoutARestorer, ComesBackAsNullIfTheHostExcludesIt) {
  exclude_from_saves(game.engine, "Sound");
  EXPECT_EQ(game.restore(game.save()), "");
  EXPECT_EQ(game.finish(), "1\n");
  EXPECT_EQ(game.run("show"), "1 5\n");
}

TEST(UntypedObjects, ThatOnlyTheHostHoldsAreLostIfTheirStructMayHaveChanged) {
  const auto script = [](const char* fields) {
    return fmt::format(
        "managed struct Box {{ {} }}; Box* make() {{ Box* b = new Box; b.n = 8; return b; }}",
        fields);
  };
  Game first(script("int n; int m;"), {Dialect::Ags3});
  const std::string bytes =
      first.save({.objects = {*first.engine.call<Object>(first.modules[0], "make")}});
  Game same(script("int n; int m;") + "int added;", {Dialect::Ags3});
  EXPECT_EQ(same.restore(bytes), "");
  EXPECT_TRUE(same.report.host.objects.at(0));
  Game changed(script("int m; int n;"), {Dialect::Ags3});
  EXPECT_THAT(changed.restore(bytes),
              HasSubstr("state-not-converted: the host held an object of AGS 3"));
  EXPECT_FALSE(changed.report.host.objects.at(0));
}

class ObjectOfAnUnlinkedModule : public testing::Test {
 protected:
  ObjectOfAnUnlinkedModule() {
    first.link({header("int n;"), global,
                room("eShut, eOpen", "Door door; int gone; String name; Door more[];")});
    first.run("enter");
    first.engine.unlink({first.modules[1]}).check();
  }

  static SourceFile header(const std::string& fields) {
    return {"game.ash", "managed struct Thing { " + fields + " }; import Thing* thing;"};
  }
  static SourceFile room(const char* values, const char* fields) {
    return {"room.asc", fmt::format(R"(
        enum Door {{ {} }};  managed struct Key extends Thing {{ {} }};
        void enter() {{
          Key* key = new Key; key.n = 2; key.door = eOpen; key.name = "attic"; thing = key;
          key.more = new Door[1]; key.more[0] = eShut;
        }}
        void show() {{
          Key* key = thing as Key;
          Display("%d %d %s %d", key.n, key.door == eOpen, key.name, key.more[0] == eShut);
        }})",
                                    values, fields)};
  }
  // Gives the losses, and what the room then shows.
  static std::string enter_edited_room(Game& game) {
    const auto linked = game.engine.link(game.compile(
        {header("int n;"),
         room("eAjar, eShut, eOpen", "String name; Door more[]; short added; Door door;")}));
    game.modules = *linked;
    std::string said;
    for (const Diagnostic& loss : linked.diagnostics()) said += loss.message + '\n';
    return said + game.run("show");
  }

  static constexpr const char* kConverted = "the field 'Key.gone' no longer exists\n2 1 attic 1\n";
  SourceFile global{"game.asc", "Thing* thing; export thing;"};
  Game first;
};

TEST_F(ObjectOfAnUnlinkedModule, IsConvertedWhenAnotherVersionIsLinked) {
  EXPECT_EQ(enter_edited_room(first), kConverted);
}

TEST_F(ObjectOfAnUnlinkedModule, KeepsItsNamesThroughSavesUntilThen) {
  Game second;
  second.link({header("int n;"), global});
  EXPECT_EQ(second.restore(first.save()), "");
  Game third;
  third.link({header("int n;"), global});
  EXPECT_EQ(third.restore(second.save()), "");
  EXPECT_EQ(enter_edited_room(third), kConverted);
}

TEST_F(ObjectOfAnUnlinkedModule, IsConvertedByARestoreIfTheModuleIsLinkedAgain) {
  Game second;
  second.link({header("int m; int n;"), global,
               room("eAjar, eShut, eOpen", "String name; Door more[]; int gone; Door door;")});
  EXPECT_EQ(second.restore(first.save()), "");
  EXPECT_EQ(second.run("show"), "2 1 attic 1\n");
}

TEST_F(ObjectOfAnUnlinkedModule, IsALossIfItsBaseChangesMeanwhile) {
  Game second;
  second.link({header("int m; int n;"), global});
  EXPECT_THAT(second.restore(first.save()),
              HasSubstr("state-dropped: the global 'thing' held a 'Key'"));
}

TEST(ArraysOfRows, ThatHaveSwappedTheirDimensionsAreNoticedWithoutNotes) {
  // AGS's compiler records the sum of the dimensions, and nothing else of them.
  const auto link_as_from_ags = [](Game& game, const char* declaration) {
    std::vector<Script> scripts =
        game.compile({{"game.asc", declaration + std::string(R"(int one = 1;
        void game_start() { m[one, 0] = 7; }  void show() { Display("%d", m[one, 0]); })")}});
    ScriptToc& toc = scripts[0].sctoc.value();
    toc.names.bytes[toc.names.bytes.find('[')] = '_';
    for (ScriptToc::Variable& global : toc.globals) {
      if (toc.names.at(global.name) == "m") global.element_count = 5;
    }
    game.modules = *game.engine.link(scripts);
  };
  Game first;
  link_as_from_ags(first, "int m[2, 3];");
  first.run("game_start");
  Game same;
  link_as_from_ags(same, "int added; int m[2, 3];");
  EXPECT_EQ(same.restore(first.save()), "");
  EXPECT_EQ(same.run("show"), "7\n");
  Game swapped;
  link_as_from_ags(swapped, "int m[3, 2];");
  EXPECT_EQ(swapped.restore(first.save()),
            "state-not-converted: the global 'm' had 2 rows and now has 3\n");
}

TEST(Waits, AreSavedWithTheirFramesAndTheirOrder) {
  const std::string text =
      R"(void a() { Wait(4); Display("a"); }  void b() { Wait(3); Display("b"); }
                              void c() { Wait(9); Display("c"); })";
  const auto ignore = [](TaskId, const auto&) {};
  Game first;
  Scheduler first_scheduler(first.engine);
  first.link({{"game.asc", text}});
  first.run("c");
  first.run("a");
  first_scheduler.advance(ignore);
  first.run("b");

  // Its own tasks have the same ids, and other plans.
  Game second;
  Scheduler scheduler(second.engine);
  second.link({{"game.asc", text}});
  second.run("b");
  EXPECT_EQ(second.restore(first.save()), "");
  std::string timeline;
  for (int frame = 1; frame <= 9; ++frame) {
    scheduler.advance(ignore);
    if (!second.output.empty())
      timeline += fmt::format("{}: {}", frame, std::exchange(second.output, ""));
  }
  EXPECT_EQ(timeline, "3: a\nb\n8: c\n");
}

}  // namespace
}  // namespace ccs::test
