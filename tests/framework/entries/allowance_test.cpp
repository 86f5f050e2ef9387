// A frame ends, however much the scripts have lined up for it, and what is left over comes later.
#include <fmt/core.h>

#include <sstream>
#include <thread>

#include "ccscript/scheduler.h"
#include "tests/framework/entries/host_test.h"
#include "tests/harness/running.h"

namespace ccs::test {
namespace {

// Any step outlasts ten times this, so each frame gets through exactly one.
constexpr std::chrono::nanoseconds kNoTime{1};

void take_a_moment() { std::this_thread::sleep_for(std::chrono::milliseconds(1)); }

class Allowance : public HostTest {
 protected:
  Allowance() {
    write("a.asc", "[runtime]");
    bus_.declare({"Knock", {{"Times", 0}}}).check();
    for (const char* name : {"a", "b"}) {
      bus_.listen("Knock", [this, name](const Event& event) { hear(name, event); }).check();
    }
  }

  void hear(const char* name, const Event& event) {
    take_a_moment();
    game_.lines.push_back(fmt::format("{}{}", name, std::get<int>(event.fields.at(0).value)));
  }
  void knock(int times) { bus_.fire({"Knock", {{"Times", times}}}).check(); }
};

TEST_F(Allowance, EventsGoOnWithTheNextListener) {
  game_.start();
  game_.engine.set_time_limit(kNoTime);
  knock(1);
  knock(2);
  game_.frames(1);
  EXPECT_EQ(game_.said(), Lines{"a1"});
  knock(3);
  game_.frames(2);
  EXPECT_EQ(game_.said(), (Lines{"b1", "a2"}));
  game_.engine.set_time_limit({});
  game_.frames(2);
  EXPECT_EQ(game_.said(), (Lines{"b2", "a3", "b3"}));
}

TEST_F(Allowance, ASaveHasTheEventsThatAreLeft) {
  game_.start();
  game_.engine.set_time_limit(kNoTime);
  knock(1);
  knock(2);
  game_.frames(2);
  knock(3);
  game_.engine.set_time_limit({});
  std::stringstream stream;
  host_.save(stream).check();
  host_.restore(stream).check();
  game_.frames(2);
  EXPECT_EQ(game_.said(), (Lines{"a1", "b1", "a2", "b2", "a3", "b3"}));
}

TEST_F(Allowance, NoListenerHearsAnEventAgainAfterARestore) {
  game_.start();
  game_.engine.set_time_limit(kNoTime);
  knock(1);
  game_.frames(1);
  game_.engine.set_time_limit({});
  for (int i = 0; i < 2; ++i) {
    std::stringstream stream;
    host_.save(stream).check();
    host_.restore(stream).check();
  }
  knock(2);
  game_.frames(1);
  EXPECT_EQ(game_.said(), (Lines{"a1", "b1", "a2", "b2"}));
}

TEST_F(Allowance, MessagesThatAreLeftAreHeldInOrder) {
  write("a.asc", R"([runtime]
    void OnMessage(ScriptMessage* m, ScriptContext* c) { Display(m.Text); })");
  game_.start();
  game_.engine.set_time_limit(kNoTime);
  for (const char* text : {"one", "two"}) bus_.send("a", {.topic = "t", .text = text}).check();
  game_.frames(1);
  game_.engine.set_time_limit({});
  game_.frames(1);
  EXPECT_EQ(game_.said(), (Lines{"one", "two"}));
}

TEST_F(Allowance, RequestsWaitTheirTurn) {
  game_.start();
  const auto ask = [&] {
    host_.reload("a").check();
    host_.pause();
  };
  host_.add_system("asks", 0, ask).check();
  game_.engine.set_time_limit(kNoTime);
  game_.frames(1);
  EXPECT_EQ(host_.entries().at(0).generation, 2U);
  EXPECT_FALSE(host_.is_paused());
  game_.frames(1);
  EXPECT_TRUE(host_.is_paused());
}

TEST_F(Allowance, AReloadThatIsAskedForTwiceIsDoneOnce) {
  write("a.asc", R"([runtime]
    void Update(ScriptContext* c) { Runtime.Reload("a"); Runtime.Reload("a"); })");
  game_.start();
  game_.frames(1);
  EXPECT_EQ(host_.entries().at(0).generation, 2U);
}

TEST_F(Allowance, TasksThatAreLeftStayDue) {
  Engine engine;
  Scheduler scheduler(engine);
  const ModuleId module = link_all(engine, {compile("void f() { Wait(1); }")});
  std::vector<TaskId> started(3);
  for (TaskId& task : started) task = engine.start<void>(module, "f")->task;

  std::vector<TaskId> resumed;
  const auto note = [&](TaskId task, const auto&) {
    take_a_moment();
    resumed.push_back(task);
  };
  engine.set_time_limit(kNoTime);
  scheduler.advance(note);
  EXPECT_EQ(resumed.size(), 1U);
  engine.set_time_limit({});
  scheduler.advance(note);
  EXPECT_EQ(resumed, started);
}

}  // namespace
}  // namespace ccs::test
