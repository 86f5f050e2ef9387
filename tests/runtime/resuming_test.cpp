// What a task is resumed with, and what the host takes its result for, are both checked.
#include <gmock/gmock.h>

#include <sstream>
#include <vector>

#include "ccscript/saves.h"
#include "ccscript/scheduler.h"
#include "tests/runtime/embedding_test.h"

namespace ccs::test {
namespace {

struct Key {};
struct Lock {};
enum class Reply { Yes };
enum class Season { Spring };

template <typename R>
void bind_question(Engine& engine, std::string_view name) {
  engine.bind(name, [](Caller& caller) {
    caller.suspend();
    return R();
  });
}

void save_and_restore(Engine& engine) {
  std::stringstream file;
  save(engine, file).check();
  restore(engine, file).check();
}

TEST_P(Embedding, ResumeChecksTheResultOfTheTask) {
  const Scheduler scheduler(engine());
  const ModuleId module = link(R"(
    float real() { Wait(1); return 1.5; }
    String text() { Wait(1); return "a"; }
    float[] reals() { Wait(1); return new float[1]; }
    void nothing() { Wait(1); })");
  for (const bool is_restored : {false, true}) {
    const auto start = [&](const char* name) { return engine().start<void>(module, name)->task; };
    const TaskId real = start("real");
    const TaskId text = start("text");
    const TaskId reals = start("reals");
    const TaskId nothing = start("nothing");
    if (is_restored) save_and_restore(engine());

    EXPECT_EQ(error_of(engine().resume(real)), "wrong-type");
    EXPECT_EQ(error_of(engine().resume<std::string>(real)), "wrong-type");
    EXPECT_EQ(error_of(engine().resume<float>(text)), "wrong-type");
    EXPECT_EQ(error_of(engine().resume<std::vector<char>>(text)), "wrong-type");
    EXPECT_EQ(error_of(engine().resume<std::string>(reals)), "wrong-type");
    EXPECT_EQ(error_of(engine().resume<std::vector<int>>(reals)), "wrong-type");
    EXPECT_EQ(error_of(engine().resume<float>(nothing)), "wrong-type");

    EXPECT_EQ(engine().resume<double>(real)->result, 1.5);
    EXPECT_EQ(engine().resume<std::string>(text)->result, "a");
    EXPECT_EQ(engine().resume<std::vector<float>>(reals)->result.size(), 1);
    EXPECT_TRUE(engine().resume(nothing)->is_finished());
  }
}

TEST_P(Embedding, ResumeChecksTheValue) {
  engine().bind_type<Key>("Key");
  engine().bind_type<Lock>("Lock");
  engine().bind_enum<Reply>("Reply", {{"eYes", Reply::Yes}});
  engine().bind_enum<Season>("Season", {{"eSpring", Season::Spring}});
  bind_question<void>(engine(), "Pause");
  bind_question<int>(engine(), "AskInt");
  bind_question<char>(engine(), "AskChar");
  bind_question<Reply>(engine(), "AskReply");
  bind_question<std::string>(engine(), "AskText");
  bind_question<std::vector<int>>(engine(), "AskInts");
  bind_question<Ref<Key>>(engine(), "AskKey");
  const ModuleId module = link(
      "void f() { Pause(); AskInt(); AskChar(); AskReply(); AskText(); AskInts(); AskKey(); }");
  for (const bool is_restored : {false, true}) {
    const TaskId task = engine().start(module, "f")->task;
    const auto resume = [&](const auto&... value) {
      if (is_restored) save_and_restore(engine());
      return error_of(engine().resume(task, value()...));
    };
    const auto is = [](auto given) { return [value = std::move(given)] { return value; }; };
    const auto key = [&] { return engine().make<Key>(); };
    const auto lock = [&] { return engine().make<Lock>(); };

    EXPECT_EQ(resume(is(1)), "wrong-type");
    EXPECT_EQ(resume(), "");
    EXPECT_EQ(resume(is(std::int64_t{1} << 31)), "out-of-range");
    EXPECT_EQ(resume(is(std::int64_t{1} << 30)), "");
    EXPECT_EQ(resume(is(256)), "out-of-range");
    EXPECT_EQ(resume(is(255)), "");
    EXPECT_EQ(resume(is(Season::Spring)), "wrong-type");
    EXPECT_EQ(resume(is(Reply::Yes)), "");
    EXPECT_EQ(resume(key), "wrong-type");
    EXPECT_EQ(resume([&] { return Object(key()); }), "wrong-type");
    EXPECT_EQ(resume(is("text")), "");
    EXPECT_EQ(resume(is("text")), "wrong-type");
    EXPECT_EQ(resume(is(std::vector{1.0F})), "wrong-type");
    EXPECT_EQ(resume(is(std::vector{1})), "");
    EXPECT_EQ(resume(lock), "wrong-type");
    EXPECT_EQ(resume([&] { return Object(lock()); }), "wrong-type");
    EXPECT_EQ(resume([&] { return Object(key()); }), "");
    EXPECT_FALSE(engine().is_suspended(task));
  }
}

TEST_P(Embedding, ASchedulerResumesTasksOfAnyResult) {
  Scheduler scheduler(engine());
  const ModuleId module = link(R"(
    float a() { Wait(1); return 1.5; }
    String b() { Wait(1); return "b"; }
    int c() { Wait(1); return 3; })");
  for (const char* name : {"a", "b", "c"}) engine().start<void>(module, name).check();
  std::vector<int> results;
  scheduler.advance(
      [&](TaskId, const Result<Progress<int>>& progress) { results.push_back(progress->result); });
  EXPECT_THAT(results, testing::ElementsAre(0, 0, 3));
  EXPECT_THAT(engine().tasks(), testing::IsEmpty());
}

TEST_P(Embedding, ACallTellsTextArraysAndObjectsApart) {
  engine().bind_type<Key>("Key");
  engine().bind_type<Lock>("Lock");
  const ModuleId module = link("void turn(Key* key) {} int[] all() { return new int[1]; }");
  EXPECT_EQ(error_of(engine().call(module, "turn", Key())), "");
  EXPECT_EQ(error_of(engine().call(module, "turn", Lock())), "wrong-type");
  EXPECT_EQ(error_of(engine().call(module, "turn", "key")), "wrong-type");
  EXPECT_EQ(error_of(engine().call<std::string>(module, "all")), "wrong-type");
}

}  // namespace
}  // namespace ccs::test
