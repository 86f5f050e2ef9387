// Reloading, watching, saving and restoring.
#include <sstream>

#include "tests/framework/entries/host_test.h"

namespace ccs::test {
namespace {

using testing::AllOf;

class Reload : public HostTest {
 protected:
  void write_counter(const std::string& id, const std::string& word,
                     const std::string& before = "") {
    write(id + ".asc", "[runtime]" + before + " int n; void Update(ScriptContext* c) { Display(\"" +
                           word + " %d/%d\", ++n, c.Generation); }");
  }

  Lines next_frame() {
    game_.frames(1);
    return game_.said();
  }

  std::vector<std::uint32_t> generations() const {
    std::vector<std::uint32_t> all;
    for (const EntryInfo& entry : host_.entries()) all.push_back(entry.generation);
    return all;
  }
};

using Generations = std::vector<std::uint32_t>;

TEST_F(Reload, KeepsStateAndRaisesTheGeneration) {
  write_counter("a", "a");
  write_counter("b", "b");
  game_.start();
  EXPECT_EQ(next_frame(), (Lines{"a 1/1", "b 1/1"}));
  write_counter("a", "A",
                "int added = 5; export added;" + tracing({"OnLoad", "Start", "OnPostLoad"}));
  write_counter("b", "B");
  EXPECT_TRUE(host_.reload("a"));
  EXPECT_EQ(next_frame(), (Lines{"a.OnPostLoad", "A 2/2", "b 2/1"}));
  EXPECT_TRUE(host_.refresh());
  EXPECT_EQ(next_frame(), (Lines{"A 3/2", "B 3/2"}));
  EXPECT_TRUE(host_.reload_all());
  EXPECT_EQ(generations(), (Generations{3, 3}));
}

TEST_F(Reload, ThatFailsLeavesTheOldCodeRunning) {
  write("a.asc", "[runtime id=x] int n; void Update(ScriptContext* c) { Display(\"%d\", ++n); }");
  game_.start();
  int frames = 0;
  for (const char* mistake :
       {"[runtime id=x] oops", "[runtime id=x] import void f(); void g() { f(); }",
        "[runtime id=x] void Update() {}", "[runtime id=\"x]",
        "[runtime id=x] [runtime.depends required=gone]"}) {
    write("a.asc", mistake);
    EXPECT_FALSE(host_.refresh()) << mistake;
    EXPECT_THAT(game_.problems(), has("a.asc:1")) << mistake;
    EXPECT_EQ(next_frame(), Lines{std::to_string(++frames)});
    EXPECT_EQ(game_.states(), Lines{"x:Running"});
    EXPECT_FALSE(host_.find_entry("x").value().errors.empty());
  }
  remove("a.asc");
  EXPECT_EQ(id_of(host_.reload("x")), "no-such-entry");
  EXPECT_THAT(game_.problems(), has("old code goes on"));
  EXPECT_EQ(generations(), Generations{1});
}

TEST_F(Reload, OfAllGoesOnPastThoseThatFail) {
  for (const char* id : {"a", "b", "c", "d", "e"}) write_counter(id, id);
  game_.start();
  write("d.asc", "[runtime] int x = y;");
  EXPECT_EQ(host_.reload_all().diagnostics().size(), 1);
  EXPECT_THAT(game_.problems(), has("d.asc:1"));
  EXPECT_EQ(generations(), (Generations{2, 2, 2, 1, 2}));
}

TEST_F(Reload, OfAHeaderTakesAllThatSeeItOrNone) {
  write("core.ash", "managed struct Box { int size; }; import Box* box;\n#define WORD \"old\"");
  write("core.asc",
        "[runtime] Box* box; export box; void Start(ScriptContext* c) { box = new Box; }");
  write("user.asc", R"([runtime.depends required=core]
    void Update(ScriptContext* c) { Display("%s %d", WORD, ++box.size); })");
  write("view.asc", "[runtime]\n#include \"core.ash\"");
  write("zoo.asc", "[runtime]");
  game_.start();
  EXPECT_EQ(next_frame(), Lines{"old 1"});

  write("core.ash", "managed struct Box { float weight; int size; }; import Box* box;");
  EXPECT_FALSE(host_.reload("core"));
  EXPECT_THAT(game_.problems(), has("user.asc:2"));
  EXPECT_EQ(generations(), (Generations{1, 1, 1, 1}));

  write("core.ash",
        "managed struct Box { float weight; int size; }; import Box* box;\n#define WORD \"new\"");
  EXPECT_TRUE(host_.reload("core"));
  EXPECT_EQ(next_frame(), Lines{"new 2"});
  EXPECT_EQ(generations(), (Generations{2, 2, 2, 1}));
}

TEST_F(Reload, OfADependencyRedirectsItsCallers) {
  write("core.ash", "import int Value();");
  write("core.asc", "[runtime] int Value() { return 1; }");
  write("user.asc",
        "[runtime.depends required=core] void Update(ScriptContext* c) { Display(\"%d\", Value()); "
        "}");
  game_.start();
  EXPECT_EQ(next_frame(), Lines{"1"});
  write("core.asc", "[runtime] int Value() { return 2; }");
  EXPECT_TRUE(host_.refresh());
  EXPECT_EQ(next_frame(), Lines{"2"});
  EXPECT_EQ(generations(), (Generations{2, 1}));
}

TEST_F(Reload, DoesNotLinkNewCodeAgainstAHeaderThatOldCodeLacks) {
  write("core.ash", "managed struct Box { int a; };");
  write("core.asc", "[runtime] void f(Box* b) { b.a = 1; }");
  game_.start();
  write("core.ash", "managed struct Box { int b; };");
  write("user.asc", "[runtime.depends required=core]");
  EXPECT_FALSE(host_.refresh());
  EXPECT_THAT(game_.problems(), has("'core' has not been reloaded"));
  write("core.asc", "[runtime]");
  EXPECT_TRUE(host_.refresh());
  EXPECT_EQ(game_.states(), (Lines{"core:Running", "user:Running"}));
}

TEST_F(Reload, FollowsEntriesThatComeAndGo) {
  write("user.asc", "[runtime]");
  write("waiting.asc", "[runtime.depends required=core]" + tracing({"Start"}));
  game_.start();
  EXPECT_THAT(game_.problems(), has("is missing"));

  write("core.asc", "[runtime] int Value() { return 4; }" + tracing({"Start", "OnDestroy"}));
  write("user.asc",
        R"([runtime.depends required=core] [runtime.messages topics=t] import int Value();
    void OnMessage(ScriptMessage* m, ScriptContext* c) { Display("%d", Value()); })");
  EXPECT_TRUE(host_.refresh() && bus_.publish({"t"}));
  EXPECT_EQ(next_frame(), (Lines{"core.Start", "waiting.Start", "4"}));

  remove("core.asc");
  EXPECT_FALSE(host_.refresh());
  EXPECT_THAT(game_.problems(), has("error[entry-in-use]"));
  remove("waiting.asc");
  write("user.asc", "[runtime]");
  EXPECT_TRUE(host_.refresh());
  EXPECT_THAT(game_.problems(), has("the entry 'core' is gone"));
  EXPECT_EQ(game_.states(), Lines{"user:Running"});
}

TEST_F(Reload, FromScriptTakesEffectBetweenCalls) {
  write("a.asc", R"([runtime]
    void Update(ScriptContext* c) { Runtime.Reload("a"); Display("%d", c.Generation); })");
  write("b.asc",
        "[runtime enabled=false] void OnPostLoad(ScriptContext* c) { Runtime.ReloadAll(); }");
  game_.start();
  game_.frames(2);
  EXPECT_EQ(game_.said(), (Lines{"1", "2"}));
  EXPECT_TRUE(host_.enable("b"));
  EXPECT_EQ(next_frame(), Lines{"5"});
}

TEST_F(Reload, KeepsObjectsListenersAndWaitingPhases) {
  EXPECT_TRUE(bus_.declare({"Ping"}));
  const auto write_version = [&](const std::string& word, const std::string& handler) {
    write("a.asc", "[runtime class=A] managed struct A { int " + word +
                       "; int n; };"
                       "void " +
                       handler + "(Event* e) { Display(\"" + word +
                       "\"); }"
                       "void Awake(ScriptContext* c) { Ping.Listen(" +
                       handler +
                       "); }"
                       "void Start(ScriptContext* c) { Wait(2); Display(\"resumed\"); }"
                       "void OnLoad(this A*, ScriptContext* c) { this.n = 8; }"
                       "void Update(this A*, ScriptContext* c) { Display(\"%d\", this.n); }");
  };
  write_version("before", "On");
  game_.start();
  write_version("after", "On");
  EXPECT_TRUE(host_.reload("a") && bus_.fire({"Ping"}));
  EXPECT_THAT(game_.problems(), AllOf(has("warning"), has("before")));
  game_.frames(2);
  EXPECT_EQ(game_.said(), (Lines{"after", "resumed", "8"}));

  write_version("after", "Renamed");
  EXPECT_TRUE(host_.reload("a") && bus_.fire({"Ping"}));
  EXPECT_EQ(next_frame(), Lines{"8"});
  EXPECT_THAT(game_.problems(), has("warning"));
}

TEST_F(Reload, IsDueOnceChangedFilesHaveSettled) {
  folder_.write("outer.ash", "");
  write("a.asc", "[runtime]\n#include \"outer.ash\"");
  game_.start();
  const auto polls = [&] {
    std::string results;
    for (int i = 0; i < 3; ++i) results += game_.tree.poll_changes() ? '1' : '0';
    return results;
  };
  EXPECT_EQ(polls(), "000");
  folder_.write("outer.ash", "int a;");
  EXPECT_EQ(polls(), "010");
  write("new/script.asc", "");
  EXPECT_EQ(polls(), "010");
  write(".a.asc.swp", "");
  EXPECT_EQ(polls(), "000");
}

class Saves : public HostTest {
 protected:
  static void prepare(Game& game) {
    game.host.bus().declare({"Tick", {{"N", 0}, {"Text", ""}}}).check();
    const auto create = [&game](const GameObject& object, auto) {
      return game.host.instantiate("pet", object.id)->object;
    };
    game.host.objects().add_factory({.type = "Pet", .create = create}).check();
    game.host.load(game.tree).check();
  }
};

TEST_F(Saves, GoOnAsIfNothingHadHappenedFromAnyFrame) {
  write("pet.asc", R"([executor class=Pet] managed struct Pet { int fed; };
    void OnMessage(this Pet*, ScriptMessage* m, ScriptContext* c) {
      Wait(2);
      Display("%s fed %d by %d", c.Object.Name, ++this.fed, (m.Payload as Point).x);
      Message.Reply(c, m, "thanks");
    })");
  write("owner.asc", R"([runtime class=Owner]
    managed struct Owner { int ticks; int handle; import void OnTick(Tick* e); };
    GameObject* pet; ScriptContext* kept; Tick* last;
    void Owner::OnTick(Tick* e) {
      Display("tick %d %s %d %d", e.N, e.Text, ++ticks, last ? last.N : 0);
      last = e;
      if (ticks == 6) Events.Unlisten(handle);
    }
    void Start(this Owner*, ScriptContext* c) {
      kept = c; pet = GameObject.Create("Pet", "Rex"); this.handle = Tick.Listen(this.OnTick);
      Wait(2);
      Message.Subscribe(c, "self"); Runtime.Enable("late");
    }
    void Update(ScriptContext* c) {
      Point* p = new Point; p.x = c.FrameIndex;
      Message.Send(kept, pet.Address, "food", "", p); Message.Publish(c, "self", "hi");
      Tick* e = Tick.Create(); e.N = c.FrameIndex; e.Text = "t"; e.Fire();
      Display("%d %d", c == kept, GameObject.Find("Rex") == pet);
    }
    void OnMessage(ScriptMessage* m, ScriptContext* c) { Display("%s: %s", m.Sender, m.Text); })");
  write("late.asc", "[runtime enabled=false]" + tracing({"Start", "Update", "OnDestroy"}));
  constexpr int kFrames = 10;
  prepare(game_);
  game_.frames(kFrames);
  host_.stop();
  const Lines whole = game_.said();
  EXPECT_THAT(whole, testing::Contains("Rex fed 3 by 4"));

  for (int frame = 0; frame < kFrames; ++frame) {
    Game first(tree_options());
    prepare(first);
    first.host.start();
    first.frames(frame);
    std::stringstream stream;
    first.host.save(stream, {"own"}).check();

    Game second(tree_options(),
                {.kind = EngineKind::Reference, .collects_at_every_allocation = true});
    prepare(second);
    second.frames(frame % 2 * 3);  // Also in place of a game that is under way.
    second.lines = first.said();
    EXPECT_EQ(second.host.restore(stream)->host.bytes, "own");
    second.frames(kFrames - frame);
    second.host.stop();
    EXPECT_EQ(second.said(), whole) << "saved after frame " << frame;
    EXPECT_EQ(second.problems(), "");
  }
}

TEST_F(Saves, StartAnEntryThatIsNewAndTellTheOthers) {
  write("a.asc", "[runtime]" + tracing({"Start", "OnPostLoad"}));
  game_.start();
  std::stringstream stream;
  EXPECT_TRUE(host_.save(stream));

  write("b.asc", "[runtime]" + tracing({"Start"}));
  Game patched(tree_options());
  prepare(patched);
  EXPECT_TRUE(patched.host.restore(stream));
  EXPECT_EQ(patched.said(), (Lines{"b.Start", "a.OnPostLoad"}));
}

TEST_F(Saves, OfTheEngineAloneAreRefused) {
  write("a.asc", "[runtime] int n; void Update(ScriptContext* c) { Display(\"%d\", ++n); }");
  game_.start();
  std::stringstream stream;
  EXPECT_TRUE(save(game_.engine, stream));
  game_.frames(1);
  EXPECT_EQ(id_of(host_.restore(stream)), "foreign-save");
  game_.frames(1);
  EXPECT_EQ(game_.said(), (Lines{"1", "2"}));
}

}  // namespace
}  // namespace ccs::test
