// Times a frame, and loading, for 10 to 1,000 entries, and counts what a frame allocates. Each
// entry depends on one other and calls it, and every second one is a class. Also times queued
// events.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "ccscript/script_host.h"
#include "ccscript/script_tree.h"
#include "tests/harness/allocations.h"
#include "tests/harness/files.h"

namespace ccs::bench {
namespace {

constexpr std::string_view kFunctions = R"([runtime.depends required="core>=1.0"]
int ticks;
void Update(ScriptContext* ctx) { ticks++; Count(ctx.FrameIndex); }
)";
constexpr std::string_view kClass = R"([runtime class="Thing"] [runtime.depends required="core"]
managed struct Thing { int ticks; import void Update(ScriptContext* ctx); };
void Thing::Update(ScriptContext* ctx) { this.ticks++; Count(ctx.FrameIndex); }
)";

void write_entries(const test::TemporaryFolder& folder, std::int64_t count) {
  folder.write("Scripts/core.ash", "import void Count(int frame);");
  folder.write("Scripts/core.asc",
               "[runtime version=1.0] int n; void Count(int frame) { n += frame; }");
  for (std::int64_t i = 0; i < count; ++i) {
    folder.write(fmt::format("Scripts/entry{}.asc", i), i % 2 == 0 ? kFunctions : kClass);
  }
}

struct Game {
  explicit Game(const std::string& root) : tree({.roots = {root}}) {
    host.bus().declare({"Hit", {{"Target", 0}, {"Damage", 0}}}).check();
    host.load(tree).check();
    host.start();
  }

  ScriptTree tree;
  Engine engine;
  ScriptHost host{engine};
};

void time_frame(benchmark::State& state) {
  const test::TemporaryFolder folder;
  write_entries(folder, state.range(0));
  Game game(folder.path());
  for (const EntryInfo& entry : game.host.entries()) game.engine.precompile(entry.module.value());
  game.host.frame();

  std::size_t allocations = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    const std::size_t before = test::count_allocations();
    game.host.frame();
    allocations += test::count_allocations() - before;
  }
  for (const EntryInfo& entry : game.host.entries()) {
    if (entry.state != EntryState::Running) state.SkipWithError("an entry has stopped");
  }
  state.counters["allocations"] = static_cast<double>(allocations);
  state.SetItemsProcessed(state.iterations() * state.range(0));
  state.SetComplexityN(state.range(0));
}

void time_loading(benchmark::State& state) {
  const test::TemporaryFolder folder;
  write_entries(folder, state.range(0));
  for ([[maybe_unused]] const auto iteration : state) const Game game(folder.path());
  state.SetComplexityN(state.range(0));
}

// Each event is made, fired, and heard in the next frame, all by script.
void time_events(benchmark::State& state) {
  constexpr int kEventsInFrame = 1000;
  const test::TemporaryFolder folder;
  folder.write("Scripts/hits.asc", fmt::format(R"([runtime]
    int heard;
    export heard;
    void OnHit(Hit* hit) {{ heard += hit.Damage; }}
    void Start(ScriptContext* ctx) {{ Hit.Listen(OnHit); }}
    void Update(ScriptContext* ctx) {{
      for (int i = 0; i < {}; i++) {{
        Hit* hit = Hit.Create();
        hit.Target = i;
        hit.Damage = 1;
        hit.Fire();
      }}
    }})",
                                               kEventsInFrame));
  Game game(folder.path());
  game.host.frame();
  for ([[maybe_unused]] const auto iteration : state) game.host.frame();
  const auto heard = game.engine.find_variable<int>(*game.host.entries().front().module, "heard");
  if (heard->get() != state.iterations() * kEventsInFrame) state.SkipWithError("events were lost");
  state.counters["per_event"] = {
      kEventsInFrame, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

BENCHMARK(time_events);
BENCHMARK(time_frame)->Arg(10)->Arg(100)->Arg(250)->Arg(500)->Arg(1000)->Complexity();
BENCHMARK(time_loading)->Arg(100)->Arg(1000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace ccs::bench

BENCHMARK_MAIN();
