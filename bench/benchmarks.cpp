// Times each stage by itself, inside one process: compiling, loading and linking a game at two
// sizes, which shows whether the time is linear, and running each workload on each tier.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "bench/synthetic_game.h"
#include "ccscript/engine.h"
#include "ccscript/object_file.h"
#include "compiler/syntax/scanner.h"
#include "runtime/library/library.h"
#include "support/os/files.h"

namespace ccs::bench {
namespace {

constexpr std::size_t kSmallGame = 10;  // Modules.
constexpr std::size_t kLargeGame = 10 * kSmallGame;
constexpr std::int64_t kFewRounds = 100'000;

std::vector<Script> compile_all(const std::vector<SourceFile>& files) {
  Compiler compiler;
  std::vector<Script> scripts;
  for (const SourceFile& file : files) {
    if (!file.path.ends_with(".ash")) {
      scripts.push_back(*compiler.compile(file));
    } else if (const Diagnostics found = compiler.add_header(file); !found.empty()) {
      throw Error(found);
    }
  }
  return scripts;
}

std::vector<SourceFile> game_for(const benchmark::State& state) {
  return synthetic_game(static_cast<std::size_t>(state.range(0)));
}

void time_start_up(benchmark::State& state) {
  for ([[maybe_unused]] const auto iteration : state) {
    Engine engine;
    const auto modules = *engine.link(compile_all({{"one.asc", "int f() { return 1; }"}}));
    engine.call(modules.front(), "f").check();
  }
}

void time_compiling(benchmark::State& state) {
  const std::vector<SourceFile> files = game_for(state);
  for ([[maybe_unused]] const auto iteration : state) compile_all(files);

  std::ptrdiff_t lines = 0;
  for (const SourceFile& file : files) lines += std::ranges::count(file.text, '\n');
  state.counters["lines"] = {static_cast<double>(lines),
                             benchmark::Counter::kIsIterationInvariantRate};
}

void time_loading(benchmark::State& state) {
  std::vector<std::string> objects;
  for (const Script& script : compile_all(game_for(state))) objects.push_back(write_object(script));
  for ([[maybe_unused]] const auto iteration : state) {
    for (const std::string& bytes : objects) read_object(bytes, "module.o").check();
  }
}

void time_linking(benchmark::State& state) {
  const std::vector<Script> scripts = compile_all(game_for(state));
  for ([[maybe_unused]] const auto iteration : state) {
    state.PauseTiming();
    std::vector<Script> copies = scripts;
    state.ResumeTiming();
    Engine().link(std::move(copies)).check();
  }
}

void time_scanning(benchmark::State& state) {
  std::string text;
  for (const SourceFile& file : game_for(state)) text += file.text;
  const CompileOptions options;
  compiler::Source source({"game.asc", text});
  for ([[maybe_unused]] const auto iteration : state) {
    compiler::Arena arena;
    compiler::Names names(arena, nullptr);
    compiler::Reporter reporter(options, source);
    compiler::define_keywords(names, options.dialect);
    benchmark::DoNotOptimize(
        scan(preprocess(source, {}, names, arena, {}, reporter), names, arena, reporter));
  }
}

void time_translating(benchmark::State& state) {
  const std::vector<Script> scripts = compile_all(game_for(state));
  for ([[maybe_unused]] const auto iteration : state) {
    state.PauseTiming();
    Machine machine({}, true, true);
    BindingContext context(machine);
    const Library library(context, {});
    Environment& env = machine.environment();
    env.program.link(scripts).check();
    state.ResumeTiming();
    for (const auto& module : env.program.modules()) {
      for (const Function& function : module->bodies) interpreter::translate(function, env);
    }
  }
}

// Runs the statement as many times as the benchmark's argument says.
void time_statement(benchmark::State& state, std::string_view statement) {
  Engine engine;
  const std::string text = fmt::format(R"(
    managed struct Link {{ Link* next; }};
    Link* kept;
    int total;
    int descend(int depth) {{ return depth == 0 ? 0 : descend(depth - 1) + 1; }}
    void run(int rounds) {{ for (int i = 0; i < rounds; i++) {{ {} }} }})",
                                       statement);
  const ModuleId module = engine.link(compile_all({{"loop.asc", text}}))->front();
  const auto run = *engine.find_function<void(int)>(module, "run");
  for ([[maybe_unused]] const auto iteration : state) run(static_cast<int>(state.range(0))).check();
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void time_workload(benchmark::State& state, const std::string& name, EngineKind kind) {
  const std::string folder = fmt::format("{}/{}/", CCS_WORKLOADS, name);
  std::vector<SourceFile> files;
  for (const std::string& path : {folder + "lib.ash", folder + "lib.asc", folder + name + ".asc"}) {
    if (is_regular_file(path)) files.push_back({path, *read_file(path)});
  }
  const std::vector<Script> scripts = compile_all(files);
  const std::string expected = *read_file(folder + name + ".out");

  for ([[maybe_unused]] const auto iteration : state) {
    std::string output;
    Engine engine({.kind = kind,
                   .display = [&](std::string_view text) { output.append(text).push_back('\n'); }});
    for (const ModuleId module : *engine.link(scripts)) {
      if (engine.has_function(module, "game_start")) engine.call(module, "game_start").check();
    }
    if (output != expected) throw std::runtime_error(name + " printed the wrong output\n");
  }
}

void register_benchmarks() {
  benchmark::RegisterBenchmark("start_up", time_start_up)->Unit(benchmark::kMillisecond);
  for (const auto& [name, function] :
       {std::pair{"scan", &time_scanning}, std::pair{"compile", &time_compiling},
        std::pair{"load", &time_loading}, std::pair{"link", &time_linking},
        std::pair{"translate", &time_translating}}) {
    benchmark::RegisterBenchmark(name, function)
        ->ArgName("modules")
        ->Arg(kSmallGame)
        ->Arg(kLargeGame)
        ->Unit(benchmark::kMillisecond);
  }

  for (const auto& [name, statement] :
       {std::pair{"dispatch", "total = total ^ i;"}, std::pair{"recurse", "total += descend(8);"},
        std::pair{"allocate",
                  "Link* link = new Link; if (i > 0) link.next = kept; kept = link;"}}) {
    benchmark::RegisterBenchmark(name, time_statement, statement)
        ->ArgName("rounds")
        ->Arg(kFewRounds)
        ->Arg(10 * kFewRounds)
        ->Unit(benchmark::kMillisecond);
  }

  std::vector<std::string> workloads = list_folder(CCS_WORKLOADS);
  std::ranges::sort(workloads);
  for (const auto& [engine, kind] :
       {std::pair{"tiered", EngineKind::Tiered}, std::pair{"interpreter", EngineKind::Interpreter},
        std::pair{"reference", EngineKind::Reference}}) {
    for (const std::string& workload : workloads) {
      const std::string name = fmt::format("{}/{}", engine, workload);
      benchmark::RegisterBenchmark(name.c_str(), time_workload, workload, kind)
          ->Unit(benchmark::kMillisecond);
    }
  }
}

}  // namespace
}  // namespace ccs::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  ccs::bench::register_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}", error.what());
  return 1;
}
