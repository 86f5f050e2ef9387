// Runs random programs on all tiers, which must agree on all that a host can see.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <map>
#include <optional>
#include <sstream>

#include "ccscript/profiling.h"
#include "ccscript/saves.h"
#include "runtime/engine/engine_state.h"
#include "tests/harness/running.h"
#include "tests/harness/tiers.h"
#include "tests/random/generator.h"
#include "tests/random/grammar.h"
#include "tests/random/seeds.h"

namespace ccs::test {
namespace {

struct Prelude {
  explicit Prelude(Dialect dialect) : compiler(standard_compiler(dialect)) {
    const SourceFile header{"Prelude.ash", std::string(kPreludeHeader)};
    script = compile_all({header, {"Prelude.asc", std::string(kPreludeScript)}}, compiler).front();
    compiler.add_header(header);
  }

  Compiler compiler;
  Script script;
};

// At each stop it may step, or move its breakpoint. It notes the lines that it has asked for.
class RandomDebugger final : public Hooks {
 public:
  RandomDebugger(std::uint64_t seed, std::string& log) : dice_(seed), log_(log) {}

  void begin(Engine& engine, LineFilter& filter, ModuleId module, const Script& script) {
    engine_ = &engine;
    filter_ = &filter;
    module_ = module;
    sites_ = *list_lines(script);
    choose();
  }

  void on_line(const CodeSite& site) override {
    constexpr int kMostStops = 300;
    log_ += fmt::format("at {}:{}, depth {}\n", site.function, site.line, call_depth(*engine_));
    if (++stops_ > kMostStops) {
      filter_->pass_every_line(false);
      return filter_->choose(module_, {});
    }
    if (dice_.one_in(4)) EngineState::of(*engine_).machine.deoptimise();
    if (dice_.one_in(8)) choose();
    filter_->pass_every_line(dice_.one_in(2));
  }

 private:
  void choose() {
    filter_->choose(module_, {dice_.pick(sites_).position, dice_.pick(sites_).position,
                              dice_.pick(sites_).position});
  }

  Dice dice_;
  std::string& log_;
  Engine* engine_ = nullptr;
  LineFilter* filter_ = nullptr;
  ModuleId module_{};
  std::vector<CodeSite> sites_;
  int stops_ = 0;
};

// Plays the host's part, and writes down what happens. Calls go on after an error, so that what a
// failed call has left behind is compared too.
class Host {
 public:
  Host(EngineKind kind, EngineOptions options)
      : options_(with_host(kind, std::move(options))), engine_(options_) {}

  std::string play(const Script& prelude, const std::vector<Script>& scripts) {
    prelude_ = &prelude;
    scripts_ = &scripts;
    const ModuleId fixed = link_all(*engine_, {prelude});
    game_ = link_all(*engine_, scripts);
    if (debugger_seed) {
      const auto debugger = std::make_shared<RandomDebugger>(*debugger_seed, log_);
      debugger->begin(*engine_, **attach_filtered(*engine_, debugger), game_, scripts.back());
    }
    if (counts_runs) count_runs(*engine_).check();
    call(fixed, "set_up");
    for (const char* entry : {"first", "second"}) {
      call(game_, entry);
      if (dice_for_saves) carry_over();
      call(fixed, "report");
      log_ += fmt::format("{} objects\n", engine_->count_live_objects());
    }
    for (const auto& [site, is_line, runs] : run_counts(*engine_)) {
      log_ += fmt::format("{}:{} {} {}\n", site.function, site.line, is_line, runs);
    }
    return log_;
  }

  // It never does, but the engines have to reckon with it.
  void let_display_yield() {
    Environment& env = EngineState::of(*engine_).env;
    Symbol display = *env.program.resolve("Display")->symbol;
    display.yields = env.natives[display.value].yields = true;
    env.program.define("Display", display);
  }

  const std::map<std::string, int>& endings() const { return endings_; }

  void wait_in_display() {
    waits_ = true;
    engine_->bind("Display", [this](Caller& caller, std::string_view text, Varargs values) {
      display(values.format(text));
      caller.suspend();
    });
  }

  // After so many slices, a task goes on from its canonical form. Never, if this is 0.
  int slices_before_adoption = 0;
  int slices = 0;
  // With these, the state moves on between calls, and after some of the slices.
  std::optional<Dice> dice_for_saves;
  unsigned tasks_saved = 0;
  std::optional<std::uint64_t> debugger_seed;
  bool counts_runs = false;

 private:
  EngineOptions with_host(EngineKind kind, EngineOptions options) {
    options.warn = [this](const Diagnostic& warning) { log_ += to_text(warning); };
    options.display = [this](std::string_view line) { display(line); };
    return on_tier(kind, std::move(options));
  }

  void display(std::string_view line) {
    log_.append(line) += '\n';
    if (line == "collect") engine_->count_live_objects();
    if (line != "call_back") return;
    ++depth_;
    call(game_, line);
    --depth_;
  }

  // By a reload, or by a save into an engine of any kind in which all has other addresses.
  void carry_over() {
    if (dice_for_saves->one_in(4)) return reload(*engine_, {{game_, scripts_->back()}}).check();
    std::stringstream stream;
    save(*engine_, stream).check();
    const auto kinds = all_tiers();
    options_ = on_tier(dice_for_saves->pick(kinds), options_);
    ++*options_.random_seed;
    engine_.emplace(options_);
    if (waits_) wait_in_display();
    if (++saves_ % 2 != 0) EngineState::of(*engine_).context.bindings.allocate_global(kWordSize);
    link_all(*engine_, {*prelude_});
    link_all(*engine_, *scripts_);
    restore(*engine_, stream).check();
  }

  Result<std::int32_t> run_in_slices(ModuleId module, std::string_view name) {
    Result<Progress<std::int32_t>> progress = engine_->start(module, name);
    while (progress && !progress->is_finished()) {
      ++slices;
      if (slices_before_adoption != 0 && slices % slices_before_adoption == 0) {
        Machine& machine = EngineState::of(*engine_).machine;
        Task& task = *machine.tasks().find(progress->task);
        const CanonicalTask canonical = machine.describe(task);
        machine.tasks().remove(task);
        machine.adopt(progress->task, canonical);
        engine_->count_live_objects();
      }
      // Ever more rarely, as some programs have thousands of slices. A save refills the loop
      // budget.
      if (dice_for_saves && depth_ == 0 && options_.loop_limit == 0 &&
          dice_for_saves->one_in(2U << tasks_saved / 2)) {
        ++tasks_saved;
        carry_over();
      }
      progress = engine_->resume(progress->task);
    }
    return progress ? Result(progress->result) : progress.diagnostics();
  }

  void call(ModuleId module, std::string_view name) {
    const Result<std::int32_t> result = run_in_slices(module, name);
    log_ += fmt::format("{}: {}\n", name, describe(result));
    if (module == game_) ++endings_[result ? "no error" : result.diagnostics().front().id];
  }

  EngineOptions options_;
  std::optional<Engine> engine_;
  const Script* prelude_ = nullptr;
  const std::vector<Script>* scripts_ = nullptr;
  int depth_ = 0;  // Of calls back into script.
  int saves_ = 0;
  bool waits_ = false;
  ModuleId game_{};
  std::string log_;
  std::map<std::string, int> endings_;
};

std::string listing_of(const RandomProgram& program) {
  std::string text =
      fmt::format("AGS {}, stack size {}, loop limit {}\n", static_cast<int>(program.dialect),
                  program.options.stack_size, program.options.loop_limit);
  for (const SourceFile& file : program.files) text += "==> " + file.path + '\n' + file.text;
  return text;
}

class RandomPrograms : public testing::Test {
 protected:
  void compare_engines(const RandomProgram& program) {
    const Prelude& prelude = program.dialect == Dialect::Ags3 ? ags3_ : ags4_;
    const std::vector<Script> scripts = compile_all(program.files, prelude.compiler);
    Host reference(EngineKind::Reference, program.options);
    const std::string expected = reference.play(prelude.script, scripts);
    for (const EngineKind kind : all_tiers()) {
      if (kind == EngineKind::Reference) continue;
      EXPECT_EQ(expected, Host(kind, program.options).play(prelude.script, scripts))
          << name_of(kind);
    }
    for (const auto& [ending, count] : reference.endings()) endings[ending] += count;
  }

  void compare_with_yielding(const RandomProgram& program) {
    const Prelude& prelude = program.dialect == Dialect::Ags3 ? ags3_ : ags4_;
    const std::vector<Script> scripts = compile_all(program.files, prelude.compiler);
    Host tiered(EngineKind::Tiered, program.options);
    tiered.let_display_yield();
    EXPECT_EQ(Host(EngineKind::Reference, program.options).play(prelude.script, scripts),
              tiered.play(prelude.script, scripts));
  }

  void compare_with_instruments(const RandomProgram& program, std::uint64_t seed) {
    const Prelude& prelude = program.dialect == Dialect::Ags3 ? ags3_ : ags4_;
    const std::vector<Script> scripts = compile_all(program.files, prelude.compiler);
    const auto play = [&](EngineKind kind) {
      Host host(kind, program.options);
      // Deoptimising refills the loop budget.
      if (program.options.loop_limit == 0 && seed % 3 != 0) host.debugger_seed = seed;
      if (program.options.loop_limit == 0 && seed % 4 == 0) host.wait_in_display();
      host.counts_runs = !host.debugger_seed || seed % 5 == 0;
      return host.play(prelude.script, scripts);
    };
    const std::vector<EngineKind> kinds = all_tiers();
    EXPECT_EQ(play(kinds[1 + seed % 7 % (kinds.size() - 1)]), play(EngineKind::Reference));
  }

  // Gives the number of slices.
  int compare_with_slices(RandomProgram program, std::uint64_t seed) {
    const Prelude& prelude = program.dialect == Dialect::Ags3 ? ags3_ : ags4_;
    const std::vector<Script> scripts = compile_all(program.files, prelude.compiler);
    const std::string whole =
        Host(EngineKind::Interpreter, program.options).play(prelude.script, scripts);
    // Waiting refills the loop budget, and so does adoption.
    const bool has_loop_limit = program.options.loop_limit != 0;
    const bool waits = !has_loop_limit && seed % 2 == 0;
    if (!waits) program.options.time_slice.steps = 1 + seed % 7;
    const std::vector<EngineKind> kinds = all_tiers();
    Host sliced(kinds[kinds.size() - 1 - seed % 5 % kinds.size()], program.options);
    if (waits) sliced.wait_in_display();
    if (!has_loop_limit) sliced.slices_before_adoption = static_cast<int>(seed % 11);
    EXPECT_EQ(sliced.play(prelude.script, scripts), whole);
    return sliced.slices;
  }

  // Gives the number of tasks that were saved.
  unsigned compare_with_saves(RandomProgram program, std::uint64_t seed) {
    const Prelude& prelude = program.dialect == Dialect::Ags3 ? ags3_ : ags4_;
    std::vector<Script> scripts = compile_all(program.files, prelude.compiler);
    Script first = prelude.script;
    if (seed % 3 == 0) {
      first.sctoc.reset();
      for (Script& script : scripts) script.sctoc.reset();
    }
    program.options.random_seed = seed;
    const std::string whole = Host(EngineKind::Interpreter, program.options).play(first, scripts);
    const bool waits = program.options.loop_limit == 0 && seed % 2 == 0;
    if (!waits) program.options.time_slice.steps = 1 + seed % 7;
    const std::vector<EngineKind> kinds = all_tiers();
    Host saved(kinds[kinds.size() - 1 - seed % 5 % kinds.size()], program.options);
    if (waits) saved.wait_in_display();
    saved.dice_for_saves.emplace(seed);
    EXPECT_EQ(saved.play(first, scripts), whole);
    return saved.tasks_saved;
  }

  std::map<std::string, int> endings;

 private:
  Prelude ags3_{Dialect::Ags3};
  Prelude ags4_{Dialect::Ags4};
};

TEST_F(RandomPrograms, RunAlikeIfEachDisplayMayYield) {
  const Seeds seeds(150);
  for (std::uint64_t seed = seeds.first; seeds.go_on_with(seed); ++seed) {
    const RandomProgram program = random_program(seed);
    EXPECT_NO_THROW(compare_with_yielding(program));
    ASSERT_FALSE(HasFailure()) << "seed " << seed << ": " << listing_of(program);
  }
}

TEST_F(RandomPrograms, RunAlikeOnAllEngines) {
  const Seeds seeds(400);
  for (std::uint64_t seed = seeds.first; seeds.go_on_with(seed); ++seed) {
    const RandomProgram program = random_program(seed);
    EXPECT_NO_THROW(compare_engines(program));
    ASSERT_FALSE(HasFailure()) << "seed " << seed << ": " << listing_of(program);
  }

  // Programs that all fail at once, or never do, would show little.
  if (!seeds.are_many) return;
  for (const auto& [ending, calls] : endings) fmt::print("{:>8} calls: {}\n", calls, ending);
  EXPECT_GT(endings["no error"], seeds.end - seeds.first);
  for (const char* id :
       {"null-pointer", "null-string", "index-out-of-range", "division-by-zero", "invalid-argument",
        "aborted", "stack-overflow", "loop-limit", "out-of-memory"}) {
    EXPECT_GT(endings[id], 0) << id;
  }
}

TEST_F(RandomPrograms, RunAlikeUnderADebuggerAndCountAlike) {
  const Seeds seeds(200);
  for (std::uint64_t seed = seeds.first; seeds.go_on_with(seed); ++seed) {
    const RandomProgram program = random_program(seed);
    EXPECT_NO_THROW(compare_with_instruments(program, seed));
    ASSERT_FALSE(HasFailure()) << "seed " << seed << ": " << listing_of(program);
  }
}

TEST_F(RandomPrograms, RunAlikeInSlices) {
  const Seeds seeds(200);
  std::uint64_t slices = 0;
  for (std::uint64_t seed = seeds.first; seeds.go_on_with(seed); ++seed) {
    const RandomProgram program = random_program(seed);
    EXPECT_NO_THROW(slices += static_cast<std::uint64_t>(compare_with_slices(program, seed)));
    ASSERT_FALSE(HasFailure()) << "seed " << seed << ": " << listing_of(program);
  }
  EXPECT_TRUE(!seeds.are_many || slices > seeds.end - seeds.first) << slices;
}

TEST_F(RandomPrograms, RunAlikeWhenSavedAtRandomPoints) {
  const Seeds seeds(200);
  std::uint64_t tasks = 0;
  for (std::uint64_t seed = seeds.first; seeds.go_on_with(seed); ++seed) {
    const RandomProgram program = random_program(seed);
    EXPECT_NO_THROW(tasks += compare_with_saves(program, seed));
    ASSERT_FALSE(HasFailure()) << "seed " << seed << ": " << listing_of(program);
  }
  fmt::print("{} saves of a task\n", tasks);
  EXPECT_TRUE(!seeds.are_many || tasks > seeds.end - seeds.first);
}

}  // namespace
}  // namespace ccs::test
