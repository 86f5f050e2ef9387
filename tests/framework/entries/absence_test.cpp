// Files that are absent, empty or half written for a moment, and the options of a reload.
#include <fmt/core.h>

#include <sstream>

#include "tests/framework/entries/host_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using testing::Not;

// Each line is a whole declaration, so the text compiles wherever it is cut between two.
const Lines kBusyLines = {
    "[runtime]",
    "[runtime id=a]",
    "[runtime class=A] managed struct A { int n; import void Hear(Ping* e); };",
    "[runtime.messages topics=\"t; unwanted\"]",
    "int gold; GameObject* box;",
    R"(void A::Hear(Ping* e) { Display("method %d", ++n); })",
    R"(void Hear(Ping* e) { Wait(2); Display("function %d", ++gold); })",
    R"(void OnMessage(ScriptMessage* m, ScriptContext* c) { Wait(1); Display(m.Topic); })",
    R"(void Awake(this A*, ScriptContext* c) {
      this.n = 7; gold = 500; box = GameObject.Create("Box", "box");
      Ping.Listen(this.Hear); Ping.Listen(Hear); Message.Unsubscribe(c, "unwanted");
      Wait(3); Display("awake");
    })",
    R"(void Start(ScriptContext* c) { Display("start %s", box.Name); })",
    R"(void Update(this A*, ScriptContext* c) { Display("update %d %d", this.n, gold); })",
};

std::string first_lines(std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += kBusyLines[i] + '\n';
  return text;
}

class Absence : public HostTest {
 protected:
  // What the entry says in a game where `glitch` changes its file after that frame, for one reload.
  Lines play(const std::string& path, int frame, const std::function<void()>& glitch) {
    write(path, first_lines(kBusyLines.size()));
    Game game(tree_options());
    game.host.bus().declare({"Ping"}).check();
    game.host.objects().add_factory({.type = "Box"}).check();
    game.start();
    for (int i = 0; i < 6; ++i) {
      Bus& bus = game.host.bus();
      EXPECT_TRUE(bus.fire({"Ping"}) && bus.publish({"t"}) && bus.publish({"unwanted"}));
      if (i == frame) {
        glitch();
        static_cast<void>(game.host.refresh());
        write(path, first_lines(kBusyLines.size()));
        EXPECT_TRUE(game.host.refresh());
      }
      game.frames(1);
    }
    EXPECT_EQ(game.states(), Lines{"a:Running"});
    remove(path);
    return game.said();
  }

  void write_counter(const std::string& name, const std::string& tags = "[runtime]") {
    write(name, tags + R"(int n; void Update(ScriptContext* c) { Display("%s %d", c.Id, ++n); })");
  }

  Lines after_a_frame() {
    game_.frames(1);
    return game_.said();
  }
};

TEST_F(Absence, OfAModDoesNotLetTheEntryThatItReplacesRunOnItsState) {
  const TemporaryFolder data;
  data.write("Scripts/a.asc", "[runtime] int n; void Update(ScriptContext* c) { n = 0; }");
  const std::string mod =
      R"([runtime] int n; void Update(ScriptContext* c) { Display("%d", ++n); })";
  write("a.asc", mod);
  ScriptTreeOptions options = tree_options();
  options.data_paths = {data.path()};
  Game game(options);
  game.start();
  for (const std::string& text : {mod, std::string(), mod}) {
    write("a.asc", text);
    static_cast<void>(game.host.refresh());
    game.frames(1);
  }
  EXPECT_EQ(game.said(), (Lines{"1", "2"}));
}

TEST_F(Absence, OfTheTagWithAnIdMakesNoOtherEntry) {
  const std::string text = "// The hero.\n[runtime id=hero] int gold;";
  write("e/script.asc", text);
  Game game(tree_options());
  game.start();
  for (const std::string& next : {std::string("// The hero.\n"), text}) {
    write("e/script.asc", next);
    static_cast<void>(game.host.refresh());
  }
  std::stringstream stream;
  game.host.save(stream).check();
  EXPECT_EQ(summarise_save(stream)->modules, Lines{"hero"});
}

TEST_F(Absence, OfCodeInANewEntryPutsOffItsStart) {
  write("a.asc", "[runtime]");
  game_.start();
  for (const char* text : {"", R"(void Start(ScriptContext* c) { Display("start"); })"}) {
    write("b/script.asc", text);
    host_.refresh().check();
    game_.frames(1);
  }
  EXPECT_EQ(game_.said(), Lines{"start"});
}

TEST_F(Absence, OfAnEntryIsNotExcusedByAnIncludeInAComment) {
  write("a.asc", "x\n[runtime]\n// Usage: #include \"a.asc\"\n");
  write("b.asc", "[runtime host=realtime]\n/* #include \"a.asc\" */");
  write("helper.asc", "// [Scripts]\nint Twice(int n) { return 2 * n; }");
  Game game(tree_options());
  game.start();
  EXPECT_EQ(game.states(), (Lines{"a:Failed", "b:Running"}));
}

TEST_F(Absence, ChangesNothingWhereverTheFileIsCut) {
  for (const std::string path : {"a.asc", "a/script.asc"}) {
    const Lines whole = play(path, -1, {});
    EXPECT_THAT(whole, testing::IsSupersetOf({"awake", "start box", "update 13 504"}));
    for (const int frame : {1, 4}) {
      const auto expect_same = [&](const std::function<void()>& glitch, const std::string& what) {
        EXPECT_THAT(play(path, frame, glitch), testing::UnorderedElementsAreArray(whole))
            << path << " after frame " << frame << ":\n"
            << what;
      };
      expect_same([&] { remove(path); }, "absent");
      for (std::size_t lines = 0; lines < kBusyLines.size(); ++lines) {
        expect_same([&] { write(path, first_lines(lines)); }, first_lines(lines));
      }
    }
  }
}

TEST_F(Absence, HidesTheEntryAndHoldsItsMessagesAndWaits) {
  write("a.asc", R"([runtime] [runtime.messages topics=t]
    void Start(ScriptContext* c) { Wait(2); Display("started"); })" +
                     tracing({"OnDisable", "OnDestroy"}) +
                     "void OnMessage(ScriptMessage* m, ScriptContext* c) { Display(m.Text); }");
  const std::string text = read_text(folder_.path("Scripts/a.asc"));
  game_.start();
  game_.frames(1);
  remove("a.asc");
  EXPECT_TRUE(host_.refresh() && bus_.publish({"t", "news"}));
  EXPECT_THAT(game_.problems(), has("warning[entry-gone]: the entry 'a' is gone"));
  game_.frames(3);
  EXPECT_EQ(game_.states(), Lines{});
  EXPECT_EQ(id_of(host_.enable("a")), "no-such-entry");
  EXPECT_EQ(game_.said(), Lines{});

  write("moved/script.asc", "[runtime id=a]" + text);
  EXPECT_TRUE(host_.refresh());
  EXPECT_EQ(after_a_frame(), (Lines{"started", "news"}));

  remove("moved");
  EXPECT_TRUE(host_.refresh());
  game_.problems();
  host_.stop();
  EXPECT_EQ(game_.said(), (Lines{"a.OnDisable", "a.OnDestroy"}));
}

TEST_F(Absence, OfADependencyCostsItsUsersNothing) {
  const auto write_core = [&] {
    write_counter("core/script.asc");
    write("core/core.ash", "#define CORE");
  };
  for (const char* kind : {"optional", "required"}) {
    write_core();
    write("user.asc", fmt::format(R"([runtime.depends {}=core]
      void Start(ScriptContext* c) {{
        Wait(3);
        #ifdef CORE
        Display("with core");
        #endif
      }})",
                                  kind));
    Game game(tree_options());
    game.start();
    game.frames(1);
    remove("core");
    EXPECT_EQ(id_of(game.host.refresh()), kind[0] == 'r' ? "entry-in-use" : "ok");
    write_core();
    EXPECT_TRUE(game.host.refresh());
    game.frames(2);
    EXPECT_EQ(game.said(), (Lines{"core 1", "core 2", "with core", "core 3"})) << kind;
  }
}

TEST_F(Absence, DoesNotHoldUpAChangeToWhatTheEntryUsed) {
  write("core.ash", "managed struct Box { int a; }; import Box* Make();");
  write("core.asc", "[runtime] Box* Make() { return new Box; }");
  const char* user = R"([runtime.depends required=core] Box* box;
    void Start(ScriptContext* c) { box = Make(); box.a = 5; }
    void Update(ScriptContext* c) { Display("%d", box.a); })";
  write("user.asc", user);
  game_.start();
  remove("user.asc");
  EXPECT_TRUE(host_.refresh());
  write("core.ash", "managed struct Box { float b; int a; }; import Box* Make();");
  EXPECT_TRUE(host_.refresh());
  write("user.asc", user);
  EXPECT_TRUE(host_.refresh());
  EXPECT_EQ(after_a_frame(), Lines{"5"});
  EXPECT_THAT(game_.problems(), Not(has("error")));
}

TEST_F(Absence, KeepsTheEnabledFlag) {
  write_counter("a/script.asc", "[runtime enabled=false]");
  game_.start();
  EXPECT_TRUE(host_.enable("a"));
  write_counter("a/script.asc", "");
  EXPECT_TRUE(host_.refresh());
  write_counter("a/script.asc", "[runtime enabled=false]");
  EXPECT_TRUE(host_.refresh());
  EXPECT_EQ(game_.states(), Lines{"a:Running"});
}

TEST_F(Absence, LeavesTheEntryInASaveAndNamesWhatIsNot) {
  write_counter("a.asc");
  write_counter("b.asc");
  game_.start();
  game_.frames(1);
  remove("a.asc");
  write("b.asc", "[runtime]");
  EXPECT_TRUE(host_.refresh());
  game_.problems();
  std::stringstream stream;
  EXPECT_TRUE(host_.save(stream));
  EXPECT_THAT(game_.problems(), AllOf(has("warning[incomplete-save]"), has("'n'")));

  write_counter("a.asc");
  Game later(tree_options());
  EXPECT_TRUE(later.host.load(later.tree) && later.host.restore(stream));
  later.frames(1);
  EXPECT_EQ(later.said(), Lines{"a 2"});
}

TEST_F(Absence, KeepsNothingAsideForTheNextGame) {
  write("a.asc",
        "[runtime] ScriptContext* kept; void Start(ScriptContext* c) { kept = c; Wait(9); }");
  game_.start();
  write("a.asc", "[runtime]");
  EXPECT_TRUE(host_.refresh());
  EXPECT_THAT(game_.problems(), has("'kept'"));
  host_.stop();
  EXPECT_EQ(state_kept_aside(game_.engine), Lines{});
  EXPECT_EQ(game_.engine.count_live_objects(), 0);
}

using ReloadOptions = Absence;

TEST_F(ReloadOptions, RenameGlobalsClassesAndEntries) {
  const auto write_entry = [&](const char* id, const char* type, const char* global) {
    write(fmt::format("{}.asc", id), fmt::format(R"([runtime class={0}]
      managed struct {0} {{ int n; }}; int {1}; GameObject* box;
      void Start(ScriptContext* c) {{ box = GameObject.Create("Box", ""); Message.Subscribe(c, "t"); }}
      void OnMessage(ScriptMessage* m, ScriptContext* c) {{ Display("%s %d", m.Sender, box.Destroy()); }}
      void Update(this {0}*, ScriptContext* c) {{
        Display("%s %d %d", c.Id, ++this.n, ++{1});
        if (c.FrameIndex == 1) Message.Send(c, c.Id, "t");
      }})",
                                                 type, global));
  };
  const RestoreOptions options{.renames = {{"a", "b"}, {"Old", "New"}, {"score", "points"}}};
  host_.objects().add_factory({.type = "Box"}).check();
  write_entry("a", "Old", "score");
  game_.start();
  EXPECT_EQ(after_a_frame(), Lines{"a 1 1"});
  std::stringstream stream;
  EXPECT_TRUE(host_.save(stream));

  remove("a.asc");
  write_entry("b", "New", "points");
  EXPECT_TRUE(host_.refresh(options));
  EXPECT_EQ(after_a_frame(), (Lines{"b 1", "b 2 2"}));
  EXPECT_TRUE(host_.restore(stream, options));
  EXPECT_EQ(after_a_frame(), (Lines{"b 1", "b 2 2"}));
}

TEST_F(ReloadOptions, LetTheHostDeclineALoss) {
  write_counter("a.asc");
  write_counter("b.asc");
  game_.start();
  write("a.asc", "[runtime]");
  write_counter("b.asc", "[runtime] int more;");
  int questions = 0;
  const auto decline = [&](const RestoreReport& report) {
    ++questions;
    return report.losses.empty();
  };
  EXPECT_EQ(id_of(host_.refresh({.accept = decline})), "restore-declined");
  EXPECT_EQ(questions, 1);
  EXPECT_EQ(id_of(host_.reload("a", {})), "restore-declined");
  remove("a.asc");
  EXPECT_EQ(id_of(host_.reload_all({.accept = decline})), "restore-declined");
  EXPECT_EQ(after_a_frame(), (Lines{"a 1", "b 1"}));
  EXPECT_THAT(game_.problems(), has("the global 'n'"));
}

}  // namespace
}  // namespace ccs::test
