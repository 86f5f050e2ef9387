// The heap frees all that cannot be reached, and nothing else.
#include "vm/memory/heap.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "ccscript/saves.h"
#include "runtime/engine/engine_state.h"
#include "runtime/library/library.h"
#include "tests/harness/running.h"
#include "tests/harness/tiers.h"

namespace ccs::test {
namespace {

TEST(Heap, FindsHostDataWhateverAScriptWritesOverItsHeader) {
  struct Noted final : HostData {
    explicit Noted(int& count) : ends(count) {}
    ~Noted() override { ++ends; }
    int& ends;
  };
  int ends = 0;
  const Arena arena(1 << 20, kPageSize);
  TypeTable types;
  Heap heap(arena, types, [] {});
  const auto make_damaged = [&] {
    const Address object =
        heap.new_host_object(types.host_type("T"), std::make_unique<Noted>(ends));
    arena.memory().store(object - Address{sizeof(ObjectHeader)}, ObjectHeader{TypeId{99}, 77, ~0U});
    return object;
  };
  heap.kill(make_damaged());
  EXPECT_EQ(ends, 1);
  EXPECT_NE(heap.host_data(make_damaged()), nullptr);
  heap.sweep();
  EXPECT_EQ(ends, 2);
}

TEST(Heap, MarksAndFreesAChainOfTwoMillionWithoutRecursion) {
  Engine engine;
  const ModuleId module = link_all(engine, {compile(R"(
    managed struct Link { Link* next; };
    Link* chain;
    void build() {
      for (int i = 0; i < 2000000; i++) { Link* link = new Link; link.next = chain; chain = link; }
    }
    void drop() { chain = null; })")});
  ASSERT_TRUE(engine.call(module, "build"));
  EXPECT_EQ(engine.count_live_objects(), 2'000'000U);
  ASSERT_TRUE(engine.call(module, "drop"));
  EXPECT_EQ(engine.count_live_objects(), 0U);
}

// Each round leaves less garbage than starts a sweep, and all of them leave some 16 MB.
class SmallRounds : public testing::TestWithParam<EngineKind> {
 protected:
  SmallRounds() {
    engine.bind("Ask", [](Caller& caller) { caller.suspend(); });
    module = link_all(engine, {compile(R"(
      import void Ask();
      delegate void Action();
      managed struct Ring { Ring* other; Action action; char load[3900]; };
      Set* watched;  // While it exists, a sweep follows each call.
      Ring* kept;
      void Spin(this Ring*) {}
      void begin() { watched = Set.Create(); kept = new Ring; kept.other = kept; }
      void pair() { Ring* a = new Ring; a.other = new Ring; a.other.other = a; }
      void work() { for (int i = 0; i < 4; i++) pair(); }
      void bind() { for (int i = 0; i < 8; i++) { Ring* a = new Ring; a.action = a.Spin; } }
      void live() { while (true) { work(); Ask(); } }
      void insert() { Ring* a = new Ring; a.other = kept.other; kept.other = a; }
      void grow() { for (int i = 0; i < 8; i++) insert(); })")});
    engine.call<void>(module, "begin").check();
  }

  template <typename Round>
  void expect_little_garbage_after(Round round) {
    std::size_t most = 0;
    for (int i = 0; i < 500; ++i) {
      round();
      most = std::max(most, EngineState::of(engine).env.heap.bytes_in_use());
    }
    EXPECT_LT(most, std::size_t{5} << 20);
  }

  Engine engine{on_tier(GetParam())};
  ModuleId module{};
};

INSTANTIATE_TEST_SUITE_P(OnEachEngine, SmallRounds, testing::ValuesIn(all_tiers()));

TEST_P(SmallRounds, OfCallsLetNoCyclesPileUp) {
  expect_little_garbage_after([&] { engine.call<void>(module, "work").check(); });
}

TEST_P(SmallRounds, OfDelegatesLetNoCyclesPileUp) {
  expect_little_garbage_after([&] { engine.call<void>(module, "bind").check(); });
}

TEST_P(SmallRounds, OfATaskLetNoCyclesPileUp) {
  const TaskId task = engine.start<void>(module, "live")->task;
  expect_little_garbage_after([&] { engine.resume<void>(task).check(); });
}

TEST_P(SmallRounds, OfRestoresLetNoCyclesPileUp) {
  engine.call<void>(module, "grow").check();
  std::stringstream saved;
  save(engine, saved).check();
  expect_little_garbage_after([&] {
    std::istringstream stream(saved.str());
    restore(engine, stream).check();
  });
}

// Each line has an object that only a temporary, an argument, `this` or a library function holds
// while another is made. Freed too soon, its block is taken by that other.
constexpr const char* kPrecariousObjects = R"(
  managed struct Box { int number; String label; Box* inner; };
  struct Holder { char misaligner; String text; int cells[20]; };
  Box* global;

  Box* box(int number) { Box* made = new Box; made.number = number; return made; }
  int drop_global() { global = null; return box(-1).number + 1; }
  int sum(Box* a, Box* b, Box* c) { return a.number + b.number + c.number; }
  int later(int zero, Box* a) { return a.number + zero; }
  int outlive(this Box*) { return drop_global() + this.number; }
  String spell(int n) { return n == 0 ? "" : String.Format("%d", n).Append(spell(n - 1)); }
  String from_holder(int i) {
    Holder holder;
    holder.cells[i] = i;
    holder.text = spell(2);
    spell(2);
    return holder.text;
  }

  void main() {
    Display("%d", sum(box(1), box(2), box(3)));
    global = box(4);
    Display("%d", later(drop_global(), global));
    global = box(5);
    Display("%d", global.outlive());
    Display("%s %s", spell(5), from_holder(3));
    Display("%s", String.Join(spell(4).Replace("3", ",3,").Split(","), spell(1).Append("-")));
    Dictionary* words = Dictionary.Create(eSorted);
    words.Set(spell(2), spell(3));
    words.Set(spell(1), words.Get(spell(2)).Substring(1, 2));
    Display("%s", String.Join(words.GetValuesAsArray(), "+"));
  })";

TEST(Heap, FreesNothingInUseWhenItCollectsAtEveryAllocation) {
  for (const bool translates : {false, true}) {
    std::string output;
    Machine machine({}, true, translates);
    Library::Options options{};
    options.display = [&](std::string_view line) { output.append(line) += '|'; };
    BindingContext context(machine);
    const Library library(context, options);
    Environment& env = machine.environment();
    env.heap.collect_at_every_allocation();

    ASSERT_TRUE(env.program.link({compile(kPrecariousObjects)}));
    const FunctionId main = env.program.modules()[0]->functions.at("main").id;
    EXPECT_NO_THROW(machine.call(main, {}));
    EXPECT_EQ(output, "6|4|5|54321 21|41-31-21|21+321|");
  }
}

}  // namespace
}  // namespace ccs::test
