// Moves a waiting script from one version of its program to another, by saves and by reloads. Every
// engine must go on with it as the reference tier does, which knows nothing but the frames.
#include "tests/random/edits.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "ccscript/saves.h"
#include "runtime/engine/engine_state.h"
#include "tests/harness/running.h"
#include "tests/harness/tiers.h"
#include "tests/random/seeds.h"

namespace ccs::test {
namespace {

struct EditCounts {
  std::uint64_t carried = 0;
  std::uint64_t translated = 0;  // Those tasks that were in translated code just before.
};

// The seed decides at which waits the program changes, how, and to which version.
class EditingHost {
 public:
  EditingHost(EngineKind kind, const std::vector<Script>& versions, std::uint64_t seed)
      : kind_(kind), versions_(versions), dice_(seed) {}

  std::string play(EditCounts& counts) {
    start_engine(versions_.front());
    Result<Progress<std::int32_t>> progress = engine_->start(module_, "main");
    while (progress && !progress->is_finished()) {
      if (!dice_.one_in(3)) {
        const Task* task = EngineState::of(*engine_).machine.tasks().find(progress->task);
        if (task->bytecode.height() == 0) ++counts.translated;
        carry_over(dice_.pick(versions_));
        if (!engine_->is_suspended(progress->task)) return log_ + "dropped";
        ++counts.carried;
      }
      progress = engine_->resume(progress->task, static_cast<int>(dice_.below(3)));
    }
    return log_ + describe(progress ? Result(progress->result) : progress.diagnostics());
  }

 private:
  void start_engine(const Script& script) {
    const auto display = [this](std::string_view line) { log_.append(line) += '\n'; };
    engine_.emplace(on_tier(kind_, {.display = display}));
    engine_->bind("Ask", [](Caller& caller) {
      caller.suspend();
      return 0;
    });
    module_ = link_all(*engine_, {script});
  }

  void carry_over(const Script& script) {
    const RestoreOptions options{.accept = [](const RestoreReport&) { return true; }};
    if (dice_.one_in(2)) return reload(*engine_, {{module_, script}}, options).check();
    std::stringstream stream;
    save(*engine_, stream).check();
    start_engine(script);
    restore(*engine_, stream, options).check();
  }

  EngineKind kind_;
  const std::vector<Script>& versions_;
  Dice dice_;
  std::optional<Engine> engine_;
  ModuleId module_{};
  std::string log_;
};

void compare_edits(const EditedProgram& program, std::uint64_t seed, EditCounts& counts) {
  std::vector<Script> versions;
  versions.reserve(program.versions.size());
  for (const std::string& text : program.versions) {
    versions.push_back(compile(text, program.dialect));
  }
  EditCounts of_reference;
  const std::string expected =
      EditingHost(EngineKind::Reference, versions, seed).play(of_reference);
  for (const EngineKind kind : all_tiers()) {
    if (kind == EngineKind::Reference) continue;
    EXPECT_EQ(EditingHost(kind, versions, seed).play(counts), expected) << name_of(kind);
  }
}

TEST(RandomEdits, LeaveWaitingScriptsAsTheReferenceEngineDoes) {
  const Seeds seeds(300);
  EditCounts counts;
  for (std::uint64_t seed = seeds.first; seeds.go_on_with(seed); ++seed) {
    const EditedProgram program = edited_program(seed);
    EXPECT_NO_THROW(compare_edits(program, seed, counts));
    if (!HasFailure()) continue;
    std::string listing;
    for (const std::string& text : program.versions) listing += "\n==> a version\n" + text;
    FAIL() << "seed " << seed << ", AGS " << static_cast<int>(program.dialect) << listing;
  }
  // Leaving every task to the reference tier would pass as well.
  fmt::print("{} tasks carried over, {} of them from translated code\n", counts.carried,
             counts.translated);
  EXPECT_TRUE(!seeds.are_many || counts.translated > counts.carried / 4);
}

}  // namespace
}  // namespace ccs::test
