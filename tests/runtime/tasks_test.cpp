// Scripts that wait: suspending, resuming and cancelling, time slices, and the scheduler.
#include <gmock/gmock.h>

#include <stdexcept>

#include "ccscript/scheduler.h"
#include "runtime/engine/engine_state.h"
#include "tests/harness/tiers.h"
#include "tests/runtime/embedding_test.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

struct Lamp {
  explicit Lamp(int& counter) : lit(++counter), count(counter) {}
  Lamp(const Lamp&) = delete;
  ~Lamp() { --count; }

  int lit;
  int& count;
};

// Script waits in Ask, and is resumed with its answer.
void bind_ask(Engine& engine) {
  engine.bind("Ask", [](Caller& caller) {
    caller.suspend();
    return -1;
  });
}

void bind_lamps(Engine& engine, int& count) {
  engine.bind_type<Lamp>("Lamp").method("Shine", [](const Lamp& lamp) { return lamp.lit; });
  engine.bind("Light", [&] { return engine.make<Lamp>(count); });
}

TEST_P(Embedding, ATaskGoesOnWithTheValueThatItIsGiven) {
  bind_ask(engine());
  const ModuleId module = link(R"(
    int twice(int x) { return x * Ask() + Ask(); }
    int main(int x) { Display("before"); return 1000 + twice(x); })");
  const TaskId task = engine().start(module, "main", 7)->task;
  EXPECT_EQ(output_, "before\n");
  EXPECT_THAT(
      engine().tasks(),
      ElementsAre(FieldsAre(task, "Ask",
                            ElementsAre(FieldsAre("twice", "test.asc", 2, 0, testing::IsEmpty()),
                                        FieldsAre("main", "test.asc", 3, 0, testing::IsEmpty())))));
  EXPECT_EQ(engine().resume(task, 3)->task, task);
  const Progress<int> end = *engine().resume(task, 5);
  EXPECT_TRUE(end.is_finished());
  EXPECT_EQ(end.result, 1026);
  EXPECT_EQ(error_of(engine().resume(task, 1)), "no-such-task");
  EXPECT_EQ(error_of(engine().cancel(task)), "no-such-task");
}

TEST_P(Embedding, ATaskThatDoesNotWaitFinishesAtOnce) {
  const auto end = engine().start<std::string>(
      link("String greet(String name) { return name.Append(\"!\"); }"), "greet", "Ada");
  EXPECT_TRUE(end->is_finished());
  EXPECT_EQ(end->result, "Ada!");
}

TEST_P(Embedding, TheValueMustBeOfTheKindThatTheFunctionReturns) {
  engine().bind("Name", [](Caller& caller) {
    caller.suspend();
    return std::string();
  });
  const ModuleId module = link("void main() { String s = Name(); Display(\"%s\", s.Append(s)); }");
  const TaskId task = engine().start<void>(module, "main")->task;
  EXPECT_EQ(error_of(engine().resume(task, 1.5F)), "wrong-type");
  EXPECT_TRUE(engine().resume(task, "ab")->is_finished());
  EXPECT_EQ(output_, "abab\n");
}

// Each has locals in slots and on the stack, pending arguments, and frames of a recursion.
TEST_P(Embedding, TasksInTheSameFunctionsKeepTheirOwnState) {
  bind_ask(engine());
  link(R"(
    struct Tally { int numbers[40]; import void Add(int index); };
    void Tally::Add(int index) { this.numbers[index] += Ask(); }
    int descend(int depth, int seed) {
      Tally tally;
      String name = String.Format("%d", seed);
      tally.numbers[depth] = seed;
      int below = 0;
      if (depth > 0) below = descend(depth - 1, seed + 1);
      tally.Add(depth);
      return below + tally.numbers[depth] * name.AsInt;
    })");
  const ModuleId module = link(R"(
    import int descend(int depth, int seed);
    void main(int seed) { Display("%d %s", descend(2, seed), String.Format("of %d", seed)); })");
  std::vector<TaskId> tasks;
  for (const int seed : {1, 10, 100}) tasks.push_back(engine().start(module, "main", seed)->task);
  for (int round = 0; round < 3; ++round) {
    for (const std::size_t i : {2U, 0U, 1U}) engine().resume(tasks[i], round).check();
  }
  EXPECT_EQ(output_, "30906 of 100\n18 of 1\n396 of 10\n");
  EXPECT_THAT(engine().tasks(), ElementsAre());
}

TEST_P(Embedding, AWaitingTaskHoldsItsObjectsAndNoOthers) {
  int lamps = 0;
  bind_ask(engine());
  bind_lamps(engine(), lamps);
  const ModuleId module = link(R"(
    void main() {
      Lamp* kept = Light();
      Lamp* dropped = Light();
      dropped.Shine();
      dropped = null;
      Ask();
      Display("%d", kept.Shine());
    })");
  const TaskId first = engine().start(module, "main")->task;
  EXPECT_EQ(lamps, 1);
  const TaskId second = engine().start(module, "main")->task;
  EXPECT_EQ(lamps, 2);
  engine().cancel(first).check();
  EXPECT_EQ(lamps, 1);
  engine().resume(second).check();
  EXPECT_EQ(output_, "2\n");
  EXPECT_EQ(lamps, 0);

  engine().start(module, "main").check();
  EXPECT_THAT(end_engine(), ElementsAre());
  EXPECT_EQ(lamps, 0);
}

TEST_P(Embedding, AnErrorAfterAWaitHasItsStackAndEndsTheTask) {
  bind_ask(engine());
  const ModuleId module = link("int share() { return 1 / Ask(); }\nvoid main() { share(); }");
  const TaskId task = engine().start(module, "main")->task;
  const auto failed = engine().resume(task, 0);
  EXPECT_EQ(error_of(failed), "division-by-zero");
  EXPECT_EQ(failed.diagnostics().front().stack.size(), 2U);
  EXPECT_FALSE(engine().is_suspended(task));
}

TEST_P(Embedding, AFunctionThatThrowsAfterSuspendingEndsTheTask) {
  engine().bind("Fail", [](Caller& caller) {
    caller.suspend();
    throw std::runtime_error("no");
  });
  EXPECT_EQ(error_of(engine().start(link("void main() { Fail(); }"), "main")), "host-exception");
  EXPECT_THAT(engine().tasks(), ElementsAre());
  EXPECT_EQ(run("Display(\"on\");"), "on\n");
}

TEST_P(Embedding, OnlyATaskCanWait) {
  bind_ask(engine());
  ModuleId module{};
  engine().bind("CallBack", [&] { engine().call(module, "wait").check(); });
  module = link("void wait() { Ask(); }\nvoid main() { CallBack(); }");
  EXPECT_EQ(error_of(engine().call(module, "wait")), "cannot-suspend");
  const auto across = engine().start(module, "main");
  EXPECT_EQ(error_of(across), "cannot-suspend");
  EXPECT_THAT(across.diagnostics().front().message, HasSubstr("a host function has called it"));
  EXPECT_EQ(across.diagnostics().front().stack.size(), 2U);
}

TEST_P(Embedding, ABoundFunctionCanStartAndResumeTasks) {
  bind_ask(engine());
  ModuleId module{};
  TaskId inner{};
  engine().bind("Switch", [&](Caller& caller) {
    const TaskId own = caller.suspend();
    EXPECT_EQ(error_of(engine().resume(own)), "no-such-task");
    inner = inner == TaskId::None ? engine().start(module, "count", 50, false)->task
                                  : engine().resume(inner, 1)->task;
  });
  module = link(R"(
    void count(int from, bool is_outer) {
      int numbers[30];
      String label = String.Format("from %d", from);
      for (int i = 0; i < 2; i++) {
        numbers[i] = from + i;
        if (is_outer) Switch(); else Ask();
      }
      Display("%s: %d %d", label, numbers[0], numbers[1]);
    })");
  const TaskId outer = engine().start(module, "count", 10, true)->task;
  engine().resume(outer).check();
  engine().resume(outer).check();
  engine().resume(inner).check();
  EXPECT_EQ(output_, "from 10: 10 11\nfrom 50: 50 51\n");
}

TEST_P(Embedding, AModuleStaysWhileATaskWaitsInIt) {
  bind_ask(engine());
  const ModuleId module = link("void main() { Ask(); }");
  const TaskId task = engine().start(module, "main")->task;
  const Result<void> refused = engine().unlink({module});
  EXPECT_EQ(error_of(refused), "module-in-use");
  EXPECT_THAT(refused.diagnostics().front().message, HasSubstr("'main' is suspended"));
  engine().cancel(task).check();
  EXPECT_TRUE(engine().unlink({module}));
}

TEST_P(Embedding, AMethodCanBeCalledAndStarted) {
  bind_ask(engine());
  const ModuleId module = link(R"(
    managed struct Counter { int total; import int Add(int amount); };
    int Counter::Add(int amount) { this.total += amount; if (amount == 0) Ask(); return this.total; }
    Counter* make() { return new Counter; })");
  const auto add = *engine().find_method<int(Object, int)>(module, "Counter::Add");
  Object counter = *engine().call<Object>(module, "make");
  EXPECT_EQ(*add(counter, 4), 4);
  const TaskId task = add.start(std::exchange(counter, nullptr), 0)->task;
  EXPECT_EQ(engine().count_live_objects(), 1U);
  EXPECT_EQ(engine().resume(task)->result, 4);
  EXPECT_EQ(error_of(add(nullptr, 1)), "null-pointer");
}

TEST_P(Embedding, TheSchedulerResumesTasksAsTheyFallDue) {
  Scheduler scheduler(engine());
  const ModuleId module = link("void nap(int n) { Wait(0); Wait(n); Display(\"%d\", n); }");
  std::vector<TaskId> tasks;
  for (const int frames : {3, 1, 2, 4})
    tasks.push_back(engine().start(module, "nap", frames)->task);
  std::vector<TaskId> ended;
  const Scheduler::Listener note = [&](TaskId task, const Result<Progress<int>>& progress) {
    if (progress->is_finished()) ended.push_back(task);
  };
  scheduler.advance(note);
  EXPECT_EQ(output_, "1\n");

  engine().cancel(tasks[2]).check();
  const std::string state = scheduler.serialise();
  scheduler.resume_after(tasks[0], 100);
  EXPECT_EQ(error_of(scheduler.unserialise("3:x")), "invalid-schedule");
  EXPECT_EQ(error_of(scheduler.unserialise(state.substr(0, state.size() - 1))), "invalid-schedule");
  // As a host stored it with save format 1.
  scheduler.unserialise(std::to_string(static_cast<int>(tasks[0])) + ":50;").check();
  EXPECT_NE(scheduler.serialise().find("2:50"), std::string::npos);
  scheduler.unserialise(state).check();
  scheduler.advance(note, 2);
  EXPECT_THAT(ended, ElementsAre(tasks[1], tasks[0]));
  EXPECT_EQ(error_of(engine().start(module, "nap", -1)), "invalid-argument");
}

TEST_P(Embedding, APlanLapsesWhenTheHostResumesItsTask) {
  Scheduler scheduler(engine());
  bind_ask(engine());
  const ModuleId module = link("void main() { Wait(1); Ask(); Display(\"asked\"); }");
  const TaskId task = engine().start(module, "main")->task;
  engine().resume(task).check();
  scheduler.advance([](TaskId, const Result<Progress<int>>&) { ADD_FAILURE(); });
  EXPECT_EQ(engine().tasks().front().waits_in, "Ask");
}

TEST_P(Embedding, AnAdoptedTaskGoesOnWhereItWas) {
  bind_ask(engine());
  const ModuleId module = link(R"(
    int descend(int depth) { if (depth == 0) return Ask(); return depth + descend(depth - 1) * 2; }
    int main(int scale) {
      int numbers[50];
      String text = "";
      for (int i = 0; i < 3; i++) {
        numbers[i] = scale * scale + descend(3);
        text = String.Format("%s%d ", text, numbers[i]);
      }
      Display("%s", text);
      return numbers[0];
    })");
  Machine& machine = EngineState::of(engine()).machine;
  Progress<int> progress = *engine().start(module, "main", 10);
  for (int answer = 0; !progress.is_finished(); ++answer) {
    const CanonicalTask canonical = machine.describe(*machine.tasks().find(progress.task));
    engine().cancel(engine().start(module, "main", 77)->task).check();
    machine.tasks().remove(*machine.tasks().find(progress.task));
    machine.adopt(progress.task, canonical);
    progress = *engine().resume(progress.task, answer);
  }
  EXPECT_EQ(output_, "111 119 127 \n");
  EXPECT_EQ(progress.result, 111);
}

class Tasks : public testing::TestWithParam<EngineKind> {
 protected:
  TaskId start(const std::string& text, EngineOptions options) {
    options = on_tier(GetParam(), std::move(options));
    bind_ask(engine_.emplace(std::move(options)));
    module_ = link_all(*engine_, {compile("import int Ask();" + text)});
    return engine_->start(module_, "main")->task;
  }

  std::optional<Engine> engine_;
  ModuleId module_{};
};

INSTANTIATE_TEST_SUITE_P(OnEachEngine, Tasks, testing::ValuesIn(all_tiers()));

TEST_P(Tasks, ALoopIsPreemptedAfterItsSteps) {
  const TaskId task = start(R"(
    int rounds; export rounds;
    int main() { while (rounds < 2500) rounds++; return 7; })",
                            {.time_slice = {.steps = 1000}});
  const Variable<int> rounds = *engine_->find_variable<int>("rounds");
  EXPECT_EQ(rounds.get(), 1000);
  EXPECT_EQ(engine_->tasks().front().waits_in, "");
  EXPECT_TRUE(engine_->resume(task)->is_preempted);
  EXPECT_EQ(rounds.get(), 2000);
  EXPECT_EQ(engine_->resume(task)->result, 7);

  rounds.set(0);
  EXPECT_EQ(*engine_->call(module_, "main"), 7);
}

TEST_P(Tasks, ARecursionIsPreemptedToo) {
  TaskId task = start(R"(
    int fib(int n) { if (n < 2) return n; return fib(n - 1) + fib(n - 2); }
    int main() { return fib(15); })",
                      {.time_slice = {.steps = 100}});
  int slices = 1;
  Progress<int> progress;
  for (; task != TaskId::None; task = progress.task, ++slices) progress = *engine_->resume(task);
  EXPECT_EQ(progress.result, 610);
  EXPECT_EQ(slices, 20);  // There are 1,973 calls.
}

TEST_P(Tasks, AnEndlessLoopIsPreemptedByTheClock) {
  const TaskId task = start("void noloopcheck main() { while (true) {} }",
                            {.time_slice = {.time = std::chrono::microseconds(200)}});
  EXPECT_TRUE(engine_->resume(task)->is_preempted);
  engine_->interrupt();
  EXPECT_EQ(error_of(engine_->resume(task)), "interrupted");
}

TEST_P(Tasks, WaitingRefillsTheLoopBudgetButPreemptionDoesNot) {
  TaskId task = start("void main() { for (int i = 0; i < 100; i++) Ask(); }", {.loop_limit = 10});
  while (task != TaskId::None) task = engine_->resume(task)->task;

  task = start("void main() { while (true) {} }", {.loop_limit = 10, .time_slice = {.steps = 7}});
  EXPECT_EQ(error_of(engine_->resume(task)), "loop-limit");
}

TEST_P(Tasks, TenThousandSmallOnesFitInSixteenMegabytes) {
  start(R"(
    int finished; export finished;
    void main() { String name = String.Format("%d", Random(9)); Ask(); finished += name.Length; })",
        {.memory_limit = std::size_t{16} << 20});
  for (int i = 1; i < 10'000; ++i) engine_->start(module_, "main").check();
  EXPECT_EQ(engine_->count_live_objects(), 10'000U);
  for (const TaskInfo& task : engine_->tasks()) engine_->resume(task.id).check();
  EXPECT_EQ(engine_->find_variable<int>("finished")->get(), 10'000);
  EXPECT_EQ(engine_->count_live_objects(), 0U);
}

TEST_P(Tasks, TheirFramesCountTowardsTheMemoryLimit) {
  start("void main() { int big[25000]; Ask(); big[1] = 1; }", {.memory_limit = 1 << 20});
  std::string error;
  for (int i = 0; i < 20 && error.empty(); ++i) error = error_of(engine_->start(module_, "main"));
  EXPECT_EQ(error, "out-of-memory");
  engine_->cancel(engine_->tasks().front().id).check();
  EXPECT_TRUE(engine_->start(module_, "main"));
}

TEST_P(Embedding, ATaskThatWaitsInOnePlaceAgainAndAgainKeepsItsLatestValues) {
  engine().bind("Pause", [](Caller& caller, int /*number*/) { caller.suspend(); });
  const ModuleId module = link(R"(
    int run(int step) {
      int sums[2];
      int total;
      for (int i = 0; i < 200; i++) {
        sums[i % 2] += step;
        total += i;
        Pause(i / 50);
        if (i % 60 == 0) Pause(0);
      }
      return total + sums[0] + 2 * sums[1];
    })");
  std::vector<Progress<int>> tasks;
  for (int step = 0; step < 5; ++step) tasks.push_back(*engine().start(module, "run", step));
  while (!tasks.front().is_finished()) {
    for (Progress<int>& progress : tasks) progress = *engine().resume(progress.task);
  }
  for (std::size_t step = 0; step < tasks.size(); ++step)
    EXPECT_EQ(tasks[step].result, 19900 + 300 * step);
}

}  // namespace
}  // namespace ccs::test
