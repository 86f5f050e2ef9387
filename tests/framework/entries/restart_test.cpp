// What follows stop(), a second host on one engine, and a host that only validates.
#include <cstdlib>
#include <memory>
#include <sstream>
#include <stdexcept>

#include "ccscript/scheduler.h"
#include "tests/framework/entries/host_test.h"
#include "tests/harness/running.h"

namespace ccs::test {
namespace {

constexpr const char* kCountingEntry = R"([runtime] int n;
  void Hear(Ping* e) { Display("ping"); }
  void Start(ScriptContext* c) {
    Display("start %d %d %d", c.FrameIndex, Ping.Listen(Hear), GameObject.Find("box") != null);
    GameObject.Create("Box", "box");
  }
  void Update(ScriptContext* c) { Display("%d", ++n); Ping.Create().Fire(); })";

class Restart : public HostTest {
 protected:
  Restart() {
    write("a.asc", kCountingEntry);
    furnish(host_);
  }

  void furnish(ScriptHost& host) {
    host.bus().declare({"Ping"}).check();
    const auto destroy = [this](const GameObject& box) { game_.lines.push_back("-" + box.name); };
    host.objects().add_factory({.type = "Box", .destroy = destroy}).check();
  }

  void play_and_stop() {
    game_.frames(2);
    host_.stop();
    EXPECT_EQ(game_.said(), (Lines{"start 0 1 0", "1", "ping", "2", "-box"}));
  }
};

TEST_F(Restart, EachWayGivesANewGame) {
  const GameObjectId own = host_.objects().add({.type = "Box", .name = "own"});
  ASSERT_TRUE(host_.load(game_.tree));
  play_and_stop();
  EXPECT_EQ(game_.engine.count_live_objects(), 0);
  EXPECT_TRUE(host_.load(game_.tree));
  play_and_stop();
  host_.start();
  play_and_stop();
  EXPECT_TRUE(host_.refresh());
  play_and_stop();
  EXPECT_TRUE(host_.reload("a"));
  play_and_stop();
  EXPECT_EQ(host_.objects().list(), std::vector{own});
}

TEST_F(Restart, RestoresOrStaysStopped) {
  game_.start();
  game_.frames(1);
  std::stringstream saved;
  ASSERT_TRUE(host_.save(saved));
  host_.stop();
  game_.said();

  std::stringstream junk("junk");
  EXPECT_FALSE(host_.restore(junk));
  game_.frames(1);
  EXPECT_EQ(game_.states(), Lines{"a:Stopped"});
  EXPECT_TRUE(host_.restore(saved));
  game_.frames(1);
  EXPECT_EQ(game_.said(), (Lines{"ping", "2"}));
}

TEST_F(Restart, RefusesWhatNeedsAGame) {
  EXPECT_EQ(id_of(host_.refresh()), "no-game");
  game_.start();
  host_.stop();
  std::stringstream saved;
  EXPECT_EQ(id_of(host_.save(saved)), "no-game");
  EXPECT_EQ(id_of(host_.enable("a", false)), "no-game");
}

TEST_F(Restart, WaitsForAModuleThatImportsFromAnEntry) {
  write("a.asc", "[runtime] int Value() { return 1; }");
  game_.start();
  const auto user = *game_.engine.link({compile("import int Value(); void f() { Value(); }")},
                                       {{host_.find_entry("a").value().module.value()}});
  host_.stop();
  EXPECT_FALSE(host_.load(game_.tree));
  EXPECT_THAT(game_.problems(), has("error"));
  game_.engine.unlink(user).check();
  EXPECT_TRUE(host_.load(game_.tree));
}

TEST_F(Restart, ASecondHostReplacesOneThatHasStopped) {
  game_.start();
  EXPECT_THROW(ScriptHost{game_.engine}, std::invalid_argument);
  play_and_stop();

  ScriptHost second(game_.engine);
  furnish(second);
  EXPECT_TRUE(second.load(game_.tree));
  EXPECT_EQ(id_of(host_.load(game_.tree)), "host-replaced");
  EXPECT_THROW(host_.frame(), Error);
  host_.stop();
  second.frame();
  second.frame();
  EXPECT_EQ(game_.said(), (Lines{"start 0 1 0", "1", "ping", "2"}));
}

TEST_F(Restart, AHostTakesItsBindingsWithIt) {
  Engine engine;
  const std::string header = engine.script_header();
  for (const EventValue& field : {EventValue(1), EventValue("text")}) {
    ScriptHost host(engine);
    host.bus().declare({"Ping", {{"Field", field}}}).check();
    host.objects().add_factory({.type = "Box"}).check();
    EXPECT_TRUE(host.load(game_.tree));
    host.frame();
  }
  EXPECT_EQ(engine.script_header(), header);
  EXPECT_EQ(engine.count_live_objects(), 0);
  EXPECT_NO_THROW(engine.bind("Wait", [](int) {}));
}

TEST_F(Restart, AModuleOfTheHostsOwnGoesOnWithTheNextHost) {
  Engine engine;
  auto host = std::make_unique<ScriptHost>(engine);
  host->bus().declare({"Ping", {{"N", 1}}}).check();
  const ModuleId module = link_all(
      engine,
      compile_all({{"host.ash", engine.script_header()},
                   {"m.asc", "int f() { return Runtime.List().Length + Ping.Create().N; }"}}));
  host.reset();
  EXPECT_EQ(*engine.call(module, "f"), 1);

  host = std::make_unique<ScriptHost>(engine);
  EXPECT_EQ(id_of(host->bus().declare({"Ping", {{"N", "text"}}})), "name-taken");
  host->bus().declare({"Ping", {{"N", 10}}}).check();
  EXPECT_TRUE(host->load(game_.tree));
  EXPECT_EQ(*engine.call(module, "f"), 11);
}

TEST_F(Restart, TheEnvironmentCanMakeAnyHostOnlyValidate) {
  write("b.asc", "[runtime] oops");
  setenv("CCS_SCRIPT_VALIDATE_ONLY", "0", 1);
  EXPECT_FALSE(ScriptHostOptions().validates_only);
  setenv("CCS_SCRIPT_VALIDATE_ONLY", "1", 1);
  Game game(tree_options());
  unsetenv("CCS_SCRIPT_VALIDATE_ONLY");
  furnish(game.host);
  game.host.add_system("noisy", 0, [&] { game.lines.emplace_back("system"); }).check();

  EXPECT_FALSE(game.host.load(game.tree));
  game.frames(2);
  std::stringstream stream;
  EXPECT_EQ(id_of(game.host.save(stream)), "validate-only");
  EXPECT_EQ(id_of(game.host.restore(stream)), "validate-only");
  EXPECT_EQ(game.states(), (Lines{"a:Loaded", "b:Failed"}));
  game.host.stop();
  EXPECT_EQ(game.said(), Lines{});
  EXPECT_THAT(game.problems(), testing::AllOf(has("b.asc:1"), has("warning[validate-only]")));
}

}  // namespace
}  // namespace ccs::test
