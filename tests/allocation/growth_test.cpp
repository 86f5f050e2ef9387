// Work that must not grow with all that came before, as its allocations show.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "ccscript/console_compiler.h"
#include "ccscript/scheduler.h"
#include "tests/harness/allocations.h"
#include "tests/harness/test_host.h"

namespace ccs::test {
namespace {

template <typename Action>
std::size_t allocations_of(Action action) {
  const std::size_t before = count_allocations();
  action();
  return count_allocations() - before;
}

class ConsoleGrowth : public testing::Test {
 protected:
  ConsoleGrowth() {
    engine_.bind(ConsoleCompiler::kShowText, [](std::string_view) {});
    engine_.bind(ConsoleCompiler::kShowInt, [this](int value) { shown_ = value; });
  }

  // Gives the last number that it shows.
  int enter(const std::string& text) {
    const ConsoleCompiler::Input input = *compiler_.compile({"<console>", text});
    const ModuleId module = engine_.link({input.script})->front();
    engine_.call<void>(module, ConsoleCompiler::kEntry).check();
    compiler_.keep();
    if (!input.declares) engine_.unlink({module}).check();
    return shown_;
  }

  Engine engine_;
  ConsoleCompiler compiler_{standard_compiler()};
  int shown_ = 0;
};

TEST_F(ConsoleGrowth, ALateInputCostsNoMoreThanAnEarlyOne) {
  const auto round = [&](int n) {
    enter(fmt::format("managed struct S{0} {{ int a; }}; enum E{0} {{ e{0} = {0} }};", n));
    enter(fmt::format("S{0}* s{0} = new S{0}", n));
    enter(fmt::format("int f{0}(E{0} e) {{ return s{0}.a + e; }}", n));
    EXPECT_EQ(enter(fmt::format("f{0}(e{0})", n)), n);
  };
  round(100);
  const std::size_t early = allocations_of([&] { round(101); });
  for (int n = 102; n < 200; ++n) round(n);
  EXPECT_LT(allocations_of([&] { round(200); }), early * 11 / 10);
}

TEST_F(ConsoleGrowth, AnInputKnowsTheTypesThatItUsesThroughOthers) {
  enter("managed struct Late;");
  enter("managed struct Leaf { int n; };");
  enter("struct Pair { Leaf* left; Leaf* right; };");
  enter("managed struct Base { Pair pair; Late* late; };");
  enter("managed struct Late extends Base { int m; };");
  enter("Late* all[] = new Late[1]; all[0] = new Late");
  enter("all[0].pair.right = new Leaf; all[0].pair.right.n = 7;");
  enter("managed struct Leaf { float other; };");
  EXPECT_EQ(engine_.count_live_objects(), 3);
  EXPECT_EQ(enter("all[0].pair.right.n"), 7);
  enter("all = null");
  EXPECT_EQ(engine_.count_live_objects(), 0);
}

TEST(FrameAllocations, NoneForValuesOrWaits) {
  struct Step {
    int length;
  };
  TestHost host({.kind = EngineKind::Interpreter, .translation_threshold = 0});
  Scheduler scheduler(host.engine());
  host.engine().bind_type<Step>("Step").attribute("Length", &Step::length);
  host.engine().bind("NextStep", [] { return Step{2}; });
  const ModuleId module = host.link(R"(
    int walked;
    export walked;
    void walk(int pause) { while (true) { walked += NextStep().Length; Wait(pause); } })");
  for (int i = 0; i < 100; ++i) host.engine().start(module, "walk", 1 + i % 2).check();
  const Scheduler::Listener listener = [](TaskId, const auto& progress) { progress.check(); };
  const auto frames = [&] {
    for (int i = 0; i < 100; ++i) scheduler.advance(listener);
  };
  frames();
  EXPECT_EQ(allocations_of(frames), 0);
  EXPECT_EQ(host.engine().find_variable<int>("walked")->get(), 2 * (100 + 50 * 200 + 50 * 100));
}

}  // namespace
}  // namespace ccs::test
