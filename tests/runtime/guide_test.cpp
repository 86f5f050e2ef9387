// The manual's C++ samples of bindings, calls and tasks, each in a program that runs it.
// tests/docs/ checks that the pages quote them as they stand here.
#include <sstream>

#include "ccscript/scheduler.h"
#include "tests/runtime/embedding_test.h"

namespace {

using ccs::test::Embedding;

TEST(Guide, Calling) {
  ccs::Engine engine;
  const ccs::ModuleId game = ccs::test::link_all(
      engine,
      {ccs::test::compile("int score; export score; int update(float t) { return 1 / score; }")});
  std::ostringstream log;

  const auto update = *engine.find_function<int(float)>(game, "update");
  if (const ccs::Result<int> result = update(0.025F); !result) {
    log << ccs::to_text(result.diagnostics().front());
  }

  const ccs::Variable<int> score = *engine.find_variable<int>("score");
  score.set(score.get() + 1);

  EXPECT_NE(log.str().find("division-by-zero"), std::string::npos);
  EXPECT_EQ(*update(0), 1);
}

TEST(Guide, Asking) {
  ccs::Engine engine({.time_slice = {.time = std::chrono::milliseconds(2)}});
  std::ostringstream screen;
  const auto read_answer = [] { return "Roger"; };

  ccs::TaskId asking{};
  engine.bind("Ask(question)", [&](ccs::Caller& caller, std::string_view question) {
    screen << question;
    asking = caller.suspend();
    return std::string();
  });

  const ccs::ModuleId game = ccs::test::link_all(
      engine,
      ccs::test::compile_all({{"host.ash", engine.script_header()},
                              {"game.asc", R"(int interview() { return Ask("Name?").Length; })"}}));

  ccs::Progress<int> progress = *engine.start(game, "interview");
  while (!progress.is_finished()) progress = *engine.resume(asking, read_answer());

  EXPECT_EQ(screen.str(), "Name?");
  EXPECT_EQ(progress.result, 5);
}

TEST(Guide, Saying) {
  ccs::Engine engine;
  std::ostringstream screen;

  ccs::Scheduler scheduler(engine);
  engine.bind("Say(text)", [&](ccs::Caller& caller, std::string_view text) {
    screen << text;
    scheduler.resume_after(caller.suspend(), 40);
  });

  const ccs::ModuleId game = ccs::test::link_all(
      engine, ccs::test::compile_all({{"host.ash", engine.script_header()},
                                      {"game.asc", R"(void talk() { Say("A"); Say("B"); })"}}));
  engine.start(game, "talk").check();
  for (int frame = 0; frame < 40; ++frame) {
    EXPECT_EQ(screen.str(), "A");
    scheduler.advance([&](ccs::TaskId, const ccs::Result<ccs::Progress<int>>& progress) {
      if (!progress) screen << ccs::to_text(progress.diagnostics().front());
    });
  }
  EXPECT_EQ(screen.str(), "AB");
}

enum class Weather { Dry, Wet };

TEST_P(Embedding, TheGuidesGlobalsWork) {
  ccs::Engine& engine = this->engine();

  engine.bind_enum<Weather>("Weather", {{"eDry", Weather::Dry}, {"eWet", Weather::Wet}});
  engine.bind("Grip(speed, weather = eDry)",
              [](float speed, Weather weather) { return weather == Weather::Dry || speed < 5; });
  const ccs::Variable<int> lives = engine.bind_variable<int>("lives");

  EXPECT_EQ(run("lives = Grip(9.0) + Grip(9.0, eWet);"), "");
  EXPECT_EQ(lives.get(), 1);
}

struct Channel {
  bool is_in_use = false;
};

struct Mixer final : ccs::Manager<Channel> {
  void dispose(Channel& channel) override { channel.is_in_use = false; }
};

TEST_P(Embedding, TheGuidesManagerWorks) {
  ccs::Engine& engine = this->engine();
  Mixer mixer;
  Channel music;

  engine.bind_type<Channel>("Channel").static_method("Open", [&] {
    music.is_in_use = true;
    return engine.manage(music, mixer);
  });

  const ccs::ModuleId module = link("Channel* c; void open() { c = Channel.Open(); }");
  EXPECT_EQ(call(module, "open"), "");
  EXPECT_TRUE(music.is_in_use);
  engine.unlink({module}).check();
  EXPECT_FALSE(music.is_in_use);
}

}  // namespace
