// Garbage is collected in small steps, between which scripts change what they like.
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "runtime/engine/engine_state.h"
#include "tests/harness/running.h"
#include "tests/harness/tiers.h"

namespace ccs::test {
namespace {

constexpr const char* kNodes = R"(
  managed struct Node { Node* next; Node* own; };
  Node* live[];
  Node* chain;
  Node* latest;
  Node* ring() { Node* a = new Node; a.own = new Node; a.own.own = a; return a; }
  void fill(int count) { live = new Node[count]; for (int i = 0; i < count; i++) live[i] = ring(); }
  void litter(int count) { for (int i = 0; i < count; i++) ring(); }
  // Each ring has one reference from outside, which keeps moving across the array.
  void shuffle(int round) {
    for (int i = 0; i < 200; i++) {
      int a = (round * 200 + i) % live.Length, b = live.Length - 1 - a;
      Node* moved = live[a];
      live[a] = live[b];
      live[b] = moved;
      litter(10);
    }
  }
  int count_whole() {
    int whole;
    for (int i = 0; i < live.Length; i++) if (live[i].own != null && live[i].own.own == live[i]) whole++;
    return whole;
  }
  void link(int count) { for (int i = 0; i < count; i++) { Node* a = new Node; a.next = chain; chain = a; } }
  void spread(int count) { live = new Node[count]; for (int i = 0; i < count; i++) live[i] = new Node; }
  void drop() { live = null; chain = null; }
  void churn() { for (int i = 0; i < 3000; i++) latest = new Node; }
  Node* first() { return live[0]; })";

class Steps : public testing::TestWithParam<EngineKind> {
 protected:
  template <typename... Arguments>
  void run(const char* function, Arguments... arguments) {
    engine.call<void>(module, function, arguments...).check();
  }
  std::size_t bytes() { return EngineState::of(engine).env.heap.bytes_in_use(); }

  Engine engine{on_tier(GetParam())};
  ModuleId module = link_all(engine, {compile(kNodes)});
};

// The reference tier counts references as the interpreter does, and is slow.
INSTANTIATE_TEST_SUITE_P(OnFastTiers, Steps,
                         testing::Values(EngineKind::Interpreter, EngineKind::Tiered));

TEST_P(Steps, KeepWhatMovesAndStayWithinAboutTwiceWhatIsLive) {
  run("fill", 80'000);
  engine.count_live_objects();
  const std::size_t live = bytes();
  std::size_t most = 0;
  std::size_t greatest_fall = 0;
  for (int round = 0; round < 120; ++round) {
    const std::size_t before = bytes();
    run("shuffle", round);
    most = std::max(most, bytes());
    greatest_fall = std::max(greatest_fall, before - std::min(before, bytes()));
  }
  EXPECT_EQ(*engine.call(module, "count_whole"), 80'000);
  EXPECT_LT(most, 2 * live + live / 4);
  EXPECT_LT(greatest_fall, live / 3);
  EXPECT_EQ(engine.count_live_objects(), 160'001U);
}

TEST_P(Steps, ReleaseALargeStructurePieceByPiece) {
  for (const char* build : {"link", "spread"}) {
    run(build, 200'000);
    engine.count_live_objects();
    const std::size_t whole = bytes();
    run("drop");
    for (int round = 0; round < 3; ++round) run("churn");
    EXPECT_GT(bytes(), whole / 2) << build;
    for (int round = 0; round < 60; ++round) run("churn");
    EXPECT_LT(bytes(), whole / 10) << build;
  }
}

TEST_P(Steps, CanBeTakenWhileTheHostIsIdle) {
  run("fill", 50'000);
  const std::size_t whole = bytes();
  run("drop");
  int steps = 0;
  while (engine.collect_step()) ++steps;
  EXPECT_GT(steps, 10);
  EXPECT_LT(bytes(), whole / 10);
}

TEST_P(Steps, LetAWeakReferenceGiveAWholeObjectOrNone) {
  for (int steps = 0;; ++steps) {
    run("fill", 40'000);
    const Weak<Object> weak(*engine.call<Object>(module, "first"));
    run("drop");
    for (int step = 0; step < steps; ++step) engine.collect_step();
    const Object kept = weak.lock();
    ASSERT_EQ(engine.count_live_objects(), kept ? 2U : 0U) << steps;
    if (kept) continue;
    EXPECT_GT(steps, 5);
    return;
  }
}

TEST(IdleSteps, EndThoughLocalsHoldManyObjects) {
  Engine engine;
  engine.bind("Idle", [&] {
    int steps = 0;
    while (steps < 20 && engine.collect_step()) ++steps;
    return steps;
  });
  const ModuleId module = link_all(engine, {compile(R"(
    import int Idle();
    managed struct Box { int number; };
    int main() {
      Box* boxes[40000];
      for (int i = 0; i < 40000; i++) boxes[i] = new Box;
      return Idle() + boxes[0].number;
    })")});
  EXPECT_EQ(*engine.call(module, "main"), 0);
}

// A restore allocates during a pause.
TEST(Tidying, HidesNoFreeBlocksFromAHeapThatCannotCollect) {
  const Arena arena(8 << 20, kPageSize);
  TypeTable types;
  Heap heap(arena, types, [] {});
  const auto make = [&] { return heap.new_object(TypeId::UntypedObject, 1000); };
  std::vector<Address> objects;
  {
    const Heap::Pause pause(heap);
    EXPECT_THROW(while (true) objects.push_back(make()), Fault);
  }
  for (std::size_t i = 0; i < objects.size(); i += 2) heap.retain(objects[i]);
  heap.sweep();
  while (heap.collect_ahead(1000)) {
    {
      const Heap::Pause pause(heap);
      ASSERT_NO_THROW(for (std::size_t i = 0; i < objects.size() / 4; ++i) make());
    }
    heap.sweep();
  }
}

}  // namespace
}  // namespace ccs::test
