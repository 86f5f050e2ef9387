// Samples, line counts and a debugger's lines, on each tier. No test depends on how long anything
// takes: a script runs until the samples have shown what they should.
#include <gmock/gmock.h>

#include <atomic>
#include <map>
#include <optional>
#include <set>

#include "ccscript/profiling.h"
#include "runtime/engine/engine_state.h"
#include "support/os/thread_probe.h"
#include "tests/harness/running.h"
#include "tests/harness/tiers.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

class Instruments : public testing::TestWithParam<EngineKind> {
 protected:
  std::size_t untranslated_frames() {
    return EngineState::of(engine).machine.bytecode_frames().size();
  }

  Engine engine{on_tier(GetParam())};
};

INSTANTIATE_TEST_SUITE_P(Tiers, Instruments, testing::ValuesIn(all_tiers()));

TEST_P(Instruments, SamplesFindInlinedCallsTheirLinesAndTheHost) {
  const std::set<std::string> wanted = {"main;Mix:3", "main;Burn:6"};
  std::set<std::string> missing = wanted;
  int samples = 0;
  take_samples(engine, [&](const Sample& sample) {
    std::string chain;
    for (const CodeSite& call : sample.calls) chain += (chain.empty() ? "" : ";") + call.function;
    missing.erase(chain + ':' + std::to_string(sample.line.line));
    ++samples;
  }).check();
  engine.bind("Burn", [&] {
    for (std::atomic<int> left = 2000; left > 0;) --left;
    return !missing.empty() && samples < 20'000;
  });
  const ModuleId module = link_all(engine, {compile(R"(import bool Burn();
    int Mix(int x, int i) {
      x = x / (i + 3) + x % (i + 5) + x / (i + 7) + i * 977;
      return x; }
    int main() { int x;
      while (Burn())
        for (int i = 0; i < 2000; i++) x = Mix(x, i);
      return x; })")});
  engine.call(module, "main").check();
  EXPECT_THAT(missing, testing::IsEmpty());
}

TEST_P(Instruments, CountsAreExactAndOutliveTheirModule) {
  const ModuleId module = link_all(engine, {compile(R"(int Half(int x) {
      if (x % 2)
        return 0;
      return x / 2; }
    int main() { int sum, i;
      do {
        sum += Half(i); i++;
      } while (i < 1000); return sum; })")});
  engine.call(module, "main").check();
  count_runs(engine).check();
  engine.call(module, "main").check();
  engine.unlink({module}).check();
  std::map<std::string, std::uint64_t> calls;
  std::map<std::uint32_t, std::uint64_t> lines;
  for (const auto& [site, is_line, runs] : run_counts(engine)) {
    std::uint64_t& most = is_line ? lines[site.line] : calls[site.function];
    most = std::max(most, runs);
  }
  EXPECT_THAT(calls, ElementsAre(Pair("Half", 1000), Pair("main", 1)));
  EXPECT_THAT(lines,
              testing::IsSupersetOf({Pair(2, 1000), Pair(3, 500), Pair(4, 500), Pair(7, 1000)}));
}

struct LineLog final : Hooks {
  void on_line(const CodeSite& site) override { heard(site); }
  std::function<void(const CodeSite&)> heard;
};

TEST_P(Instruments, OnlyTheFunctionOfAChosenLineLeavesItsTier) {
  const Script script = compile(R"(int Rare(int x) {
      return x + 1; }
    int main() { int sum;
      for (int i = 1; i <= 3000; i++)
        if (i % 1000 == 0) sum += Rare(i);
      return sum; })");
  const ModuleId module = link_all(engine, {script});
  const auto log = std::make_shared<LineLog>();
  LineFilter& filter = **attach_filtered(engine, log);
  std::vector<std::uint32_t> positions;
  for (const CodeSite& site : *list_lines(script))
    if (site.line == 2) positions.push_back(site.position);
  filter.choose(module, {positions.front()});

  std::vector<std::string> heard;
  log->heard = [&](const CodeSite& site) {
    heard.push_back(site.function + std::to_string(untranslated_frames()));
    // After the second stop, it steps out.
    filter.pass_every_line(heard.size() == 2);
  };
  EXPECT_EQ(*engine.call(module, "main"), 6003);
  const std::string rare = GetParam() == EngineKind::Reference ? "Rare2" : "Rare1";
  EXPECT_THAT(heard, ElementsAre(rare, rare, "main1", rare));
}

TEST_P(Instruments, SteppingOutLandsBeforeASubstringThatIsCompared) {
  const Script script = compile(R"(int calls;
    void Rare() {
      calls++; }
    int main() { String text = "abc";
      Rare(); calls *= 10; if (text.Substring(1, 1) == "b") calls++; return calls; })");
  const ModuleId module = link_all(engine, {script});
  const auto log = std::make_shared<LineLog>();
  LineFilter& filter = **attach_filtered(engine, log);
  for (const CodeSite& site : *list_lines(script))
    if (site.line == 3) filter.choose(module, {site.position});
  log->heard = [&](const CodeSite&) { filter.pass_every_line(true); };
  EXPECT_EQ(describe(engine.call(module, "main")), "11");
}

TEST(ThreadProbes, EndInAnyOrder) {
  std::atomic<bool> was_visited = false;
  std::optional<ThreadProbe> first(std::in_place, [](ThreadProbe::Registers) {});
  ThreadProbe second([&](ThreadProbe::Registers) { was_visited = true; });
  first.reset();
  const ThreadProbe::Aim aim(second);
  const bool can_interrupt = second.interrupt();
  EXPECT_EQ(was_visited, can_interrupt);
}

}  // namespace
}  // namespace ccs::test
