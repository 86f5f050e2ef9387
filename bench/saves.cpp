// Times making a heap of N objects in a new engine, saving it, and restoring it into a new engine.
// The objects are the smallest that hold a handle, so making them is as cheap as it can be.
#include "ccscript/saves.h"

#include <benchmark/benchmark.h>

#include <optional>
#include <sstream>

#include "ccscript/compiler.h"

namespace ccs::bench {
namespace {

class ListOfNodes {
 public:
  ListOfNodes() : module_(engine.link({script()})->front()) {}

  void fill(std::int64_t count) { engine.call<void>(module_, "fill", count).check(); }
  bool holds(std::int64_t count) { return *engine.call(module_, "count") == count; }

  Engine engine;

 private:
  static const Script& script() {
    static const Script kScript = *Compiler().compile({"heap.asc", R"(
      managed struct Node { int value; Node* next; };
      Node* head;
      void fill(int count) {
        for (int i = 1; i <= count; i++) {
          Node* node = new Node;
          node.value = i;
          node.next = head;
          head = node;
        }
      }
      int count() {
        int n = head.value;
        for (Node* node = head; node != null; node = node.next) n--;
        return head.value - n;
      })"});
    return kScript;
  }

  ModuleId module_;
};

// Only the action is timed, and must leave the new heap with all the objects.
template <typename Action>
void time_in_new_heap(benchmark::State& state, Action action) {
  std::optional<ListOfNodes> heap;
  for ([[maybe_unused]] const auto iteration : state) {
    state.PauseTiming();
    heap.emplace();
    state.ResumeTiming();
    action(*heap);
  }
  if (!heap || !heap->holds(state.range())) state.SkipWithError("objects are missing");
  state.SetComplexityN(state.range());
}

void time_creating(benchmark::State& state) {
  time_in_new_heap(state, [&](ListOfNodes& heap) { heap.fill(state.range()); });
}

void time_saving(benchmark::State& state) {
  ListOfNodes heap;
  heap.fill(state.range());
  for ([[maybe_unused]] const auto iteration : state) {
    std::ostringstream stream;
    save(heap.engine, stream).check();
  }
  state.SetComplexityN(state.range());
}

void time_restoring(benchmark::State& state) {
  ListOfNodes full;
  full.fill(state.range());
  std::stringstream stream;
  save(full.engine, stream).check();
  time_in_new_heap(state,
                   [&](ListOfNodes& heap) { restore(heap.engine, stream.seekg(0)).check(); });
}

void over_sizes(benchmark::internal::Benchmark* benchmark) {
  benchmark->RangeMultiplier(10)
      ->Range(10'000, 1'000'000)
      ->Unit(benchmark::kMillisecond)
      ->Complexity(benchmark::oN);
}

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): the macro makes them.
BENCHMARK(time_creating)->Name("objects/create")->Apply(over_sizes);
BENCHMARK(time_saving)->Name("objects/save")->Apply(over_sizes);
BENCHMARK(time_restoring)->Name("objects/restore")->Apply(over_sizes);
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

}  // namespace
}  // namespace ccs::bench
