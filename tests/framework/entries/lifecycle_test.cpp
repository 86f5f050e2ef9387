// The phases, the context, Runtime and systems.
#include <fmt/core.h>

#include "tests/framework/entries/host_test.h"
#include "tests/harness/allocations.h"

namespace ccs::test {
namespace {

using testing::AllOf;
using Lifecycle = HostTest;

const Lines kAllPhases = {"OnLoad",    "Awake",      "OnEnable",      "Start",
                          "Update",    "OnPostLoad", "OnPostProcess", "OnDisable",
                          "OnDestroy", "OnReset",    "OnPause",       "OnResume"};

TEST_F(Lifecycle, RunsEachPhaseForAllBeforeTheNextAndTearsDownInReverse) {
  write("a.asc", "[runtime.depends required=b]" + tracing(kAllPhases));
  write("b.asc", "[runtime]" + tracing(kAllPhases));
  ASSERT_TRUE(host_.load(game_.tree));
  EXPECT_EQ(game_.said(), Lines{});
  host_.start();
  EXPECT_EQ(game_.said(),
            (Lines{"b.OnLoad", "a.OnLoad", "b.Awake", "a.Awake", "b.OnEnable", "a.OnEnable",
                   "b.Start", "a.Start", "b.OnPostLoad", "a.OnPostLoad"}));
  host_.frame();
  EXPECT_EQ(game_.said(), (Lines{"b.Update", "a.Update", "b.OnPostProcess", "a.OnPostProcess"}));
  host_.pause();
  host_.frame();
  EXPECT_EQ(game_.states(), (Lines{"b:Paused", "a:Paused"}));
  host_.resume();
  host_.reset();
  EXPECT_EQ(game_.said(), (Lines{"b.OnPause", "a.OnPause", "b.OnResume", "a.OnResume", "b.OnReset",
                                 "a.OnReset"}));
  host_.stop();
  host_.frame();
  host_.stop();
  EXPECT_EQ(game_.said(), (Lines{"a.OnDisable", "b.OnDisable", "a.OnDestroy", "b.OnDestroy"}));
  EXPECT_EQ(game_.states(), (Lines{"b:Stopped", "a:Stopped"}));
}

TEST_F(Lifecycle, CallsTheMethodsOfOneObjectOfTheClass) {
  write("base.ash", "managed struct Base { int n; import void Update(ScriptContext* c); };");
  write("base.asc", R"([runtime] void Base::Update(ScriptContext* c) { Display("%d", ++n); })");
  write("game.asc", R"([runtime class="Game"] [runtime.depends required="base"]
    managed struct Game extends Base { import void Game(); import function Start(ScriptContext* c); };
    void Game::Game() { n = 10; }
    function Game::Start(ScriptContext* c) { n *= 2; })");
  game_.start();
  game_.frames(1);
  EXPECT_TRUE(host_.reload("base"));
  game_.frames(1);
  EXPECT_EQ(game_.said(), (Lines{"21", "22"}));
}

TEST_F(Lifecycle, TakesAClassWithoutFieldsThatMayGainSome) {
  write("a.asc", R"([runtime class=A]
    managed struct A { import static void Start(ScriptContext* c); import void Update(ScriptContext* c); };
    static void A::Start(ScriptContext* c) { Display("start"); }
    void A::Update(ScriptContext* c) { Display("update"); })");
  game_.start();
  game_.frames(1);
  write("a.asc", R"([runtime class=A]
    managed struct A { String s; int n[100]; import void Update(ScriptContext* c); };
    void A::Update(ScriptContext* c) { Display("%d %d", s == null, ++n[99]); })");
  EXPECT_TRUE(host_.reload("a"));
  EXPECT_THAT(game_.problems(), testing::Not(has("error")));
  game_.frames(2);
  EXPECT_EQ(game_.said(), (Lines{"start", "update", "1 1", "1 2"}));
}

TEST_F(Lifecycle, WorksInDialect3) {
  write("a.asc", R"([runtime class="A"] [runtime.messages topics="t"]
    managed struct A { int n; import void Start(ScriptContext* c); };
    void OnPing(Ping* e) { Display("%d", e.N); }
    void A::Start(ScriptContext* c) { Ping.Listen(OnPing); Message.Publish(c, "t", c.Name); }
    function OnMessage(ScriptMessage* m, ScriptContext* c) { Display(m.Text); })");
  Game game({.roots = {folder_.path()}, .compile = {.dialect = Dialect::Ags3}});
  EXPECT_TRUE(game.host.bus().declare({"Ping", {{"N", 3}}}));
  game.start();
  EXPECT_TRUE(game.host.bus().fire({"Ping"}));
  game.frames(1);
  EXPECT_EQ(game.problems(), "");
  EXPECT_EQ(game.said(), (Lines{"a", "3"}));
}

TEST_F(Lifecycle, ShowsTheRightSignature) {
  write("a.asc", "[runtime]\nvoid Update() {}");
  write("b.asc", "[runtime] void OnMessage(ScriptContext* c, ScriptMessage* m) {}");
  write("c.asc", "[runtime class=C] managed struct C { int n; }; void Start(this C*, int c) {}");
  write("d.asc", "[runtime] float Awake(ScriptContext* c) { return 0.0; }");
  write("e.asc", "[runtime] struct Other { int n; }; void Update(this Other*) {}");
  game_.start();
  EXPECT_THAT(
      game_.problems(),
      AllOf(has("a.asc:2: error[wrong-signature]"), has("'void Update(ScriptContext* ctx)'"),
            has("'void OnMessage(ScriptMessage* msg, ScriptContext* ctx)'"),
            has("'void C::Start(ScriptContext* ctx)'"), has("'void Awake(")));
  EXPECT_EQ(game_.states().back(), "e:Running");
}

TEST_F(Lifecycle, NeedsAManagedClass) {
  write("a.asc", "\n[runtime class=Missing]");
  write("b.asc", "[executor class=Plain] struct Plain { int n; };");
  game_.start();
  EXPECT_THAT(game_.problems(), AllOf(has("a.asc:2: error[invalid-class]"), has("class 'Plain'")));
}

TEST_F(Lifecycle, FinishesAPhaseThatWaitsBeforeThatEntrysNext) {
  write("a.asc", R"([runtime]
    void Awake(ScriptContext* c) { Wait(2); Display("%s %s %d", c.Phase, c.State, c.FrameIndex); }
    void Update(ScriptContext* c) { Display("begin"); Wait(2); Display("end"); })" +
                     tracing({"Start", "OnPostProcess"}));
  write("b.asc", "[runtime]" + tracing({"Start", "Update"}));
  game_.start();
  game_.frames(4);
  EXPECT_EQ(game_.said(),
            (Lines{"b.Start", "b.Update", "Awake Starting 2", "a.Start", "begin", "b.Update",
                   "b.Update", "end", "a.OnPostProcess", "begin", "b.Update"}));
  host_.stop();
  EXPECT_TRUE(game_.engine.tasks().empty());
}

TEST_F(Lifecycle, GoesOnOnceTheHostHasResumedAPhase) {
  TaskId task{};
  game_.engine.bind("Say", [&](Caller& caller) { task = caller.suspend(); });
  write("a.asc", "[runtime] void Start(ScriptContext* c) { Say(); }" + tracing({"Update"}));
  game_.start();
  game_.frames(2);
  EXPECT_TRUE(game_.engine.resume(task));
  game_.frames(1);
  EXPECT_EQ(game_.said(), Lines{"a.Update"});
}

TEST_F(Lifecycle, GoesOnWithAPhaseThatWasPreempted) {
  write("a.asc", R"([runtime] int n;
    void Start(ScriptContext* c) { while (n < 1000) n++; Display("%d", c.FrameIndex > 0); })");
  Game game(tree_options(), {.time_slice = {.steps = 100}});
  game.start();
  game.frames(50);
  EXPECT_EQ(game.said(), Lines{"1"});
}

TEST_F(Lifecycle, LetsTeardownWaitButNotForEver) {
  write("a.asc", R"([runtime] void OnDisable(ScriptContext* c) { Wait(50); Display("waited"); }
    void OnDestroy(ScriptContext* c) { Display("last"); while (true) Wait(1); })");
  game_.start();
  host_.stop();
  EXPECT_EQ(game_.said(), (Lines{"waited", "last"}));
  EXPECT_THAT(game_.problems(), has("warning[teardown-cut-short]: OnDestroy of 'a'"));
}

TEST_F(Lifecycle, StopsOnlyTheEntryThatFailsAndThoseThatWaitForIt) {
  write("a.asc", "[runtime] void Awake(ScriptContext* c) { AbortGame(\"early\"); }");
  write("b.asc", "[runtime.depends required=a]" + tracing({"OnLoad", "Start"}));
  write("c.asc",
        "[runtime] void Update(ScriptContext* c) { Display(\"c\"); AbortGame(\"late\"); }");
  write("d.asc", "[runtime.depends required=c optional=a]" + tracing({"Update"}));
  game_.start();
  game_.frames(2);
  EXPECT_EQ(game_.said(), (Lines{"b.OnLoad", "c", "d.Update", "d.Update"}));
  EXPECT_EQ(game_.states(), (Lines{"a:Failed", "b:Blocked", "c:Failed", "d:Running"}));
  EXPECT_THAT(game_.problems(), AllOf(has("early"), has("'b' is blocked"), has("late")));

  write("a.asc", "[runtime]" + tracing({"OnLoad", "Awake", "Start"}));
  EXPECT_TRUE(host_.reload("a"));
  EXPECT_EQ(game_.said(), (Lines{"a.Awake", "a.Start", "b.Start"}));
}

TEST_F(Lifecycle, LeavesADisabledEntryAloneUntilItIsEnabled) {
  write("a.asc", "[runtime enabled=false]" +
                     tracing({"OnLoad", "OnEnable", "Start", "Update", "OnDisable"}));
  write("never.asc", "[runtime enabled=false]" + tracing(kAllPhases));
  game_.start();
  game_.frames(1);
  EXPECT_EQ(game_.states().front(), "a:Disabled");
  for (const bool is_enabled : {true, true, false, true}) {
    EXPECT_TRUE(host_.enable("a", is_enabled));
    game_.frames(1);
  }
  host_.stop();
  EXPECT_EQ(game_.said(), (Lines{"a.OnLoad", "a.OnEnable", "a.Start", "a.Update", "a.Update",
                                 "a.OnDisable", "a.OnEnable", "a.Update", "a.OnDisable"}));
  EXPECT_EQ(id_of(host_.enable("b")), "no-such-entry");
}

TEST_F(Lifecycle, GivesTheContext) {
  write("g/q/script.asc", R"([runtime name="Quest log" version="1.2.0" entry="log.asc" target="ui"
    author="Me" description="D" category="C" tags="x;y" host="game"])");
  write("g/q/log.asc", R"(void Update(ScriptContext* c) {
    Display("%s|%s|%s|%s|%s|%s|%d|%d", c.Id, c.Name, c.Version, c.Target, c.Phase, c.State,
            c.Generation, c.FrameIndex);
    Display("%s|%s|%s|%s|%s|%s", c.Author, c.Description, c.Category, c.Tags, c.Host, c.GetMetadata("Entry"));
    Display(c.Root); Display(c.Manifest); Display(c.Entry); })");
  game_.start();
  game_.frames(1);
  const std::string root = folder_.path("Scripts/g/q");
  EXPECT_EQ(game_.said(),
            (Lines{"g.q|Quest log|1.2.0|ui|Update|Running|1|1", "Me|D|C|x;y|runtime|log.asc", root,
                   root + "/script.asc", root + "/log.asc"}));
}

TEST_F(Lifecycle, IsOpenToScriptThroughRuntime) {
  write("a.asc", R"([runtime.depends required="b>=1" optional="bad; gone"]
    void Start(ScriptContext* c) {
      Display(String.Join(Runtime.List(), " "));
      Display("%s %d %d", Runtime.Info("bad").State, Runtime.Info("bad").Error != "", Runtime.Info("x") == null);
      ScriptDependency* r[] = Runtime.Required("a");
      ScriptDependency* o[] = Runtime.Optional("a");
      Display("%s%s %s %s %s", r[0].Id, r[0].Versions, r[0].Status, o[0].Status, o[1].Status);
    }
    void Update(ScriptContext* c) {
      if (c.FrameIndex == 1) { Runtime.Enable("b", false); Display("%d", Runtime.Info("b").Enabled); }
      if (c.FrameIndex == 2) { Display("%d", Runtime.Enable("x")); Runtime.Pause(); }
    })");
  write("b.asc", "[runtime version=1]" + tracing({"Update", "OnDisable"}));
  write("bad.asc", "[runtime] oops");
  game_.start();
  game_.frames(3);
  EXPECT_EQ(game_.said(), (Lines{"b bad a", "Failed 1 1", "b>=1 Ok Failed Missing", "b.Update", "1",
                                 "b.OnDisable", "0"}));
  EXPECT_TRUE(host_.is_paused());
  EXPECT_THAT(game_.problems(), has("a.asc:11: warning[no-such-entry]"));
}

TEST_F(Lifecycle, RunsSystemsByLayerAroundUpdate) {
  write("a.asc", "[runtime]" + tracing({"Update", "OnPostProcess"}));
  const auto add = [&](const std::string& name, int layer, std::string owner) {
    return id_of(host_.add_system(
        name, layer, [this, name] { game_.lines.push_back(name); }, std::move(owner)));
  };
  EXPECT_EQ(
      (Lines{add("late", 5, "p"), add("early", -1, ""), add("mid", 0, "p"), add("mid", 1, "")}),
      (Lines{"ok", "ok", "ok", "name-taken"}));
  game_.start();
  game_.frames(1);
  EXPECT_EQ(game_.said(), (Lines{"early", "a.Update", "mid", "late", "a.OnPostProcess"}));
  host_.remove_owner("p");
  EXPECT_TRUE(host_.add_system("nested", 9, [this] { host_.frame(); }));
  game_.frames(1);
  EXPECT_EQ(game_.said(), (Lines{"early", "a.Update", "a.OnPostProcess"}));
  EXPECT_THAT(game_.problems(), has("error[callback-failed]: ScriptHost::frame cannot be called"));
}

TEST_F(Lifecycle, AllocatesNothingInAFrame) {
  for (int i = 0; i < 20; ++i) {
    write(fmt::format("f{}.asc", i),
          "[runtime] int n; void Update(ScriptContext* c) { n += c.FrameIndex; }");
    write(fmt::format("m{}.asc", i), R"([runtime class=M] managed struct M { int n; };
      void OnPostProcess(this M*, ScriptContext* c) { this.n++; })");
  }
  // Else the functions would be translated in later frames, one by one.
  Game game(tree_options(), {.translation_threshold = 0});
  EXPECT_TRUE(game.host.add_system("idle", 0, [] {}));
  const std::size_t at_first = count_allocations();
  game.start();
  game.frames(1);
  const std::size_t once_started = count_allocations();
  game.frames(100);
  EXPECT_GT(once_started, at_first);
  EXPECT_EQ(count_allocations(), once_started);
}

TEST_F(Lifecycle, ListsEachEntryWithItsKindAndActivePhase) {
  write("a.asc", "[runtime] void Awake(ScriptContext* c) { Wait(5); }");
  write("b.asc",
        R"([script host="Executor" class=B] managed struct B { int n; };)" + tracing({"Start"}));
  write("c.asc", R"([executor host="runtime, game"] void Start(ScriptContext* c) {
    ScriptInfo* all[] = Runtime.ListInfo();
    for (int i = 0; i < all.Length; i++) Display("%s %s %s", all[i].Id, all[i].Host, all[i].Phase);
  })");
  Game game({.roots = {folder_.path()}, .host = "game"});
  game.start();
  EXPECT_EQ(game.said(), (Lines{"a runtime Awake", "b executor ", "c runtime Start"}));
}

}  // namespace
}  // namespace ccs::test
