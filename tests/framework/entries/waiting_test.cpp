// When the waiting scripts of an entry stand still, and when they end.
#include <sstream>

#include "ccscript/scheduler.h"
#include "tests/framework/entries/host_test.h"
#include "tests/harness/running.h"

namespace ccs::test {
namespace {

class Waiting : public HostTest {
 protected:
  Waiting() { bus_.declare({"Ping"}).check(); }

  Lines after(int frames) {
    game_.frames(frames);
    return game_.said();
  }

  // Each kind of script is then two frames from its end.
  void begin_waits() {
    write("a.asc", R"([runtime]
      void Hear(Ping* e) { Wait(2); Display("listener"); }
      void OnMessage(ScriptMessage* m, ScriptContext* c) { Wait(2); Display(c.Phase); }
      void Start(ScriptContext* c) {
        Ping.Listen(Hear); Ping.Create().Fire(); Message.Send(c, c.Id, "t");
        Wait(3); Display(c.Phase);
      })" + tracing({"OnDisable", "OnEnable", "OnPause", "OnResume"}));
    game_.start();
    EXPECT_EQ(after(1), Lines{"a.OnEnable"});
  }

  void expect_ends_in_two_frames() {
    EXPECT_EQ(after(1), Lines{});
    EXPECT_EQ(after(1), (Lines{"Start", "listener", "OnMessage"}));
  }
};

TEST_F(Waiting, StandsStillWhileTheEntryIsDisabled) {
  begin_waits();
  EXPECT_TRUE(host_.enable("a", false));
  EXPECT_EQ(after(5), Lines{"a.OnDisable"});
  EXPECT_TRUE(host_.reload("a") && host_.enable("a"));
  EXPECT_EQ(game_.said(), Lines{"a.OnEnable"});
  expect_ends_in_two_frames();
}

TEST_F(Waiting, StandsStillInAPauseAlsoAcrossASave) {
  begin_waits();
  host_.pause();
  EXPECT_EQ(after(5), Lines{"a.OnPause"});
  std::stringstream stream;
  EXPECT_TRUE(host_.save(stream));
  host_.stop();
  game_.said();
  EXPECT_TRUE(host_.restore(stream));
  EXPECT_EQ(after(5), Lines{});
  host_.resume();
  EXPECT_EQ(game_.said(), Lines{"a.OnResume"});
  expect_ends_in_two_frames();
}

TEST_F(Waiting, GoesOnInOnDisableAndOnPause) {
  write("a.asc", R"([runtime]
    void OnDisable(ScriptContext* c) { Wait(1); Display("faded"); }
    void OnPause(ScriptContext* c) { Wait(2); Display("menu"); Runtime.Resume(); })" +
                     tracing({"OnResume"}));
  game_.start();
  host_.pause();
  EXPECT_EQ(after(2), (Lines{"menu", "a.OnResume"}));
  EXPECT_TRUE(host_.enable("a", false));
  EXPECT_EQ(after(1), Lines{"faded"});
}

TEST_F(Waiting, OfAnInstanceFollowsItsExecutorAndEndsWithItsGameObject) {
  write("rat.asc", R"([executor class=Rat]
    managed struct Rat { int id; import void Hear(Ping* e); import void Think(int id); };
    void Rat::Hear(Ping* e) { Wait(2); Display("%d heard", id); }
    void Rat::Think(int id) {
      this.id = id;
      Ping.Listen(this.Hear);
      if (id == 3) GameObject.FindById(id).Destroy();
      Wait(3); Display("%d thought", id);
    })");
  game_.start();
  const auto think = *host_.find_method<void(const Object&, int)>("rat", "Think");
  for (int id = 1; id <= 3; ++id) {
    const GameObjectId object = host_.objects().add({.type = "Rat", .scripts_may_destroy = true});
    EXPECT_TRUE(think.start(host_.instantiate("rat", object)->object, id));
  }
  EXPECT_TRUE(bus_.fire({"Ping"}));
  game_.frames(1);
  std::stringstream stream;
  EXPECT_TRUE(host_.enable("rat", false) && host_.save(stream) && host_.restore(stream));
  EXPECT_EQ(after(5), Lines{});
  EXPECT_TRUE(host_.enable("rat") && host_.objects().destroy(GameObjectId{1}));
  EXPECT_EQ(after(2), (Lines{"2 thought", "2 heard"}));
  EXPECT_TRUE(game_.engine.tasks().empty());
}

TEST_F(Waiting, CountsTheFramesOfOneSchedulerOnly) {
  Engine engine;
  Scheduler speech(engine);
  engine.bind("Say", [&](Caller& caller) { speech.resume_after(caller.suspend(), 3); });
  ScriptHost host(engine);
  const ModuleId module =
      link_all(engine, compile_all({{"host.ash", engine.script_header()},
                                    {"m.asc", "void say() { Say(); } void wait() { Wait(3); }"}}));
  EXPECT_TRUE(engine.start<void>(module, "say") && engine.start<void>(module, "wait"));
  int heard = 0;
  for (int frame = 0; frame < 3; ++frame) {
    EXPECT_EQ(engine.tasks().size(), 2);
    host.frame();
    speech.advance([&](TaskId, const auto&) { ++heard; });
  }
  EXPECT_TRUE(engine.tasks().empty());
  EXPECT_EQ(heard, 1);
}

}  // namespace
}  // namespace ccs::test
