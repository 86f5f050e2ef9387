// When the JIT takes over, and that what a host can see stays the same.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <sstream>

#include "ccscript/saves.h"
#include "runtime/engine/engine_state.h"
#include "tests/harness/running.h"

namespace ccs::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

// Learns from the perf map what has been compiled.
class Jit : public testing::Test {
 protected:
  void SetUp() override {
    if (!check_jit()) GTEST_SKIP() << "there is no JIT";
  }
  void TearDown() override { std::remove(map_path_.c_str()); }

  static EngineOptions watched(EngineKind kind = EngineKind::Tiered) {
    return {
        .kind = kind, .jit_threshold = 100, .translation_threshold = 0, .writes_perf_map = true};
  }

  std::vector<std::string> compiled() const {
    std::vector<std::string> names;
    std::ifstream map(map_path_);
    for (std::string start, size, name;
         map >> start >> size && std::getline(map >> std::ws, name);) {
      if (name != "ccscript thunks") names.push_back(name.substr(0, name.find(" [")));
    }
    return names;
  }

 private:
  std::string map_path_ = fmt::format("/tmp/perf-{}.map", getpid());
};

constexpr const char* kSum =
    "int Sum(int n) { int sum = 0; for (int i = 0; i < n; i++) sum += i; return sum; }";

// The bytes of the mappings without a file that have these permissions.
std::size_t mapped_bytes(std::string_view permissions) {
  std::size_t bytes = 0;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    std::istringstream fields(line);
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string found;
    char dash = 0;
    fields >> std::hex >> begin >> dash >> end >> found;
    if (found == permissions && line.find_first_of("/[") == std::string::npos) bytes += end - begin;
  }
  return bytes;
}

TEST_F(Jit, LeavesColdCodeAlone) {
  Engine engine(watched());
  EXPECT_EQ(*engine.call(link_all(engine, {compile(kSum)}), "Sum", 50), 1225);
  EXPECT_THAT(compiled(), IsEmpty());
}

TEST_F(Jit, CompilesAFunctionThatIsCalledOften) {
  Engine engine(watched());
  const ModuleId module = link_all(engine, {compile(kSum)});
  for (int call = 0; call < 200; ++call) ASSERT_EQ(*engine.call(module, "Sum", 5), 10);
  EXPECT_THAT(compiled(), ElementsAre("Sum"));
}

TEST_F(Jit, TakesOverALongLoopInItsFirstCall) {
  Engine engine(watched());
  EXPECT_EQ(*engine.call(link_all(engine, {compile(kSum)}), "Sum", 1000), 499'500);
  EXPECT_THAT(compiled(), ElementsAre("Sum, from a loop"));
}

TEST_F(Jit, SpreadsFunctionsThatGetHotTogetherOverManyFrames) {
  constexpr std::size_t kCount = 20;
  std::string text;
  for (std::size_t i = 0; i < kCount; ++i) {
    text += fmt::format("int f{}() {{ int s; for (int i = 0; i < 2; i++) s += i; return s; }}", i);
  }
  Engine engine(watched());
  const ModuleId module = link_all(engine, {compile(text)});
  std::size_t before = 0;
  for (int frame = 0; frame < 200; ++frame) {
    for (std::size_t i = 0; i < kCount; ++i) engine.call(module, fmt::format("f{}", i)).check();
    ASSERT_LE(compiled().size(), before + 1) << frame;
    before = compiled().size();
  }
  EXPECT_EQ(before, kCount);
}

TEST_F(Jit, WhenForcedCompilesAtTheFirstCall) {
  Engine engine(watched(EngineKind::Jit));
  const ModuleId module = link_all(engine, {compile("int One() { return 1; } void Unused() {}")});
  EXPECT_EQ(*engine.call(module, "One"), 1);
  EXPECT_THAT(compiled(), ElementsAre("One"));
}

TEST_F(Jit, IsNotUsedByTheInterpreter) {
  Engine engine(watched(EngineKind::Interpreter));
  EXPECT_EQ(*engine.call(link_all(engine, {compile(kSum)}), "Sum", 1000), 499'500);
  EXPECT_THAT(compiled(), IsEmpty());
}

TEST_F(Jit, RunsALoopThatIsInlinedIntoAWaitingFunction) {
  Engine engine(watched());
  engine.bind("Pause", [](Caller& caller) { caller.suspend(); });
  const ModuleId module = link_all(
      engine,
      {compile(std::string(kSum) + "import void Pause(); int f() { Pause(); return Sum(1000); }")});
  EXPECT_EQ(engine.resume(engine.start(module, "f")->task)->result, 499'500);
  EXPECT_THAT(compiled(), ElementsAre("f, from a loop"));
}

TEST_F(Jit, WaitsInNativeCode) {
  const Script script = compile(R"(
    import int Pause(String so_far);
    int f() {
      String text = "";
      char marks[4];
      float half = 0.0;
      for (int i = 1; i <= 3000; i++) {
        half += 0.5;
        marks[i & 3] = i / 1000;
        if (i % 1000 == 0) text = text.Append(String.Format("%d,", Pause(text) + marks[0]));
      }
      return FloatToInt(half) + text.Length;
    })");
  Engine engine(watched());
  std::vector<std::string> seen;
  engine.bind("Pause", [&](Caller& caller, std::string_view so_far) {
    seen.emplace_back(so_far);
    caller.suspend();
    return 0;
  });
  Progress<std::int32_t> progress = *engine.start(link_all(engine, {script}), "f");
  while (!progress.is_finished()) {
    engine.count_live_objects();
    progress = *engine.resume(progress.task, 10);
  }
  EXPECT_EQ(progress.result, 1509);
  EXPECT_THAT(seen, ElementsAre("", "11,", "11,12,"));
  EXPECT_THAT(compiled(), ElementsAre("f, from a loop"));
}

TEST_F(Jit, EndsATimeSliceInNativeCode) {
  EngineOptions options = watched(EngineKind::Jit);
  options.time_slice.steps = 600;
  Engine engine(options);
  const ModuleId module = link_all(engine, {compile(kSum)});
  EXPECT_EQ(*engine.call(module, "Sum", 1000), 499'500);
  EXPECT_THAT(compiled(), ElementsAre("Sum"));
  const Progress<std::int32_t> first = *engine.start(module, "Sum", 1000);
  ASSERT_TRUE(first.is_preempted);
  EXPECT_THAT(EngineState::of(engine).machine.tasks().find(first.task)->native, Not(IsEmpty()));
  EXPECT_EQ(engine.resume(first.task)->result, 499'500);
}

constexpr const char* kDelegates = R"(
  import int Pause();
  delegate int Think(int time);
  managed struct Actor { int speed; };
  Think steps[3];
  int Walk(this Actor*, int time) { return this.speed * time; }
  int Rest(int time) { return time == 777 ? Pause() : 1; }
  int Nest(int time) { return time % 2 ? steps[1](time) + steps[2](time - 1) : 2; }
  void set_up() { Actor* a = new Actor; a.speed = 3; steps[0] = a.Walk; steps[1] = Rest; steps[2] = Nest; }
  int run(int count) { int sum; for (int i = 0; i < count; i++) sum += steps[i % 3](i / 3); return sum; })";

TEST_F(Jit, CallsDelegatesAndWaitsInsideThem) {
  const auto result_on = [](EngineKind kind, bool reloads) {
    Engine engine(watched(kind));
    engine.bind("Pause", [](Caller& caller) { return caller.suspend(), 0; });
    const ModuleId module = link_all(engine, {compile(kDelegates)});
    engine.call<void>(module, "set_up").check();
    Progress<std::int32_t> progress = *engine.start(module, "run", 3000);
    for (int waits = 1; !progress.is_finished(); ++waits) {
      EXPECT_EQ(engine.tasks().front().stack.size(), waits == 1 ? 2U : 3U);
      if (reloads) reload(engine, {{module, compile(kDelegates)}}).check();
      EXPECT_EQ(*engine.call(module, "run", 3), 3);
      progress = *engine.resume(progress.task, 1000 * waits);
    }
    return progress.result;
  };
  const int expected = result_on(EngineKind::Reference, false);
  EXPECT_EQ(result_on(EngineKind::Tiered, false), expected);
  EXPECT_THAT(compiled(), testing::IsSupersetOf({"run, from a loop", "Rest", "Nest"}));
  EXPECT_EQ(result_on(EngineKind::Tiered, true), expected);
  EXPECT_EQ(result_on(EngineKind::Jit, true), expected);
}

TEST_F(Jit, KeepsTheSlotsOfAnInterpretedCallerThatADelegateCallsAgain) {
  Engine engine(watched());
  const ModuleId module = link_all(engine, {compile(R"(
    delegate int Step(int depth);
    Step step;
    int Spin(int depth) {
      int sum;
      for (int i = 0; i < 400; i++) sum += (i * 7 + sum) % 3 + step(i == 399 ? depth : 0) * 0;
      return sum * 0 + depth;
    }
    int Outer(int depth) { return depth > 0 ? depth * 100 + Spin(depth - 1) + depth : 0; }
    int main() { step = Outer; return Outer(3); })")});
  for (int round = 0; round < 3; ++round) EXPECT_EQ(*engine.call(module, "main"), 305);
}

TEST_F(Jit, ComparesASubstringWhereItLies) {
  const std::string text = R"(
    int same(String text, int index, int count, String other) {
      String cut = text.Substring(index, count);
      return (cut == other) + 2 * (other != cut) + 4 * (cut == "b");
    }
    int main() {
      String texts[6];
      texts[0] = ""; texts[1] = "b"; texts[2] = "abc"; texts[3] = "bc"; texts[4] = "é"; texts[5] = "bé";
      int hash;
      for (int a = 0; a < 6; a++) for (int b = 0; b < 6; b++)
        for (int index = 0; index <= texts[a].Length; index++) for (int count = 0; count < 5; count++)
          hash = (hash * 7 + same(texts[a], index, count, texts[b])) % 1000003;
      Display("%d", hash);)";
  EXPECT_THAT(run({compile(text + "return same(texts[2], 4, 1, texts[1]); }")}),
              testing::HasSubstr("index 4 is outside"));
  EXPECT_THAT(run({compile(text + "return same(texts[2], 1, -1, texts[1]); }")}),
              testing::HasSubstr("is negative"));
  EXPECT_THAT(run({compile(text + "return same(texts[2], 1, 1, null); }")}),
              testing::HasSubstr("[null-string]"));
}

TEST_F(Jit, OnlyALoopThatIsSureToEndSoonDoesNotLookForInterruptsInEachRound) {
  const auto looks = [](const std::string& loop) {
    Engine engine;
    const std::string code = *engine.list_native_code(
        link_all(engine, {compile("int a[100]; void f(int n, int step) { int i; " + loop + " }")}));
    // In each round, the look is followed by the jump back.
    const std::size_t look = code.find("cmp byte ptr [r14");
    EXPECT_NE(look, std::string::npos) << loop;
    return code.find("je ", look) < code.find("jne ", look);
  };
  EXPECT_FALSE(looks("for (; i != n; i += 2) a[i] = 1;"));
  EXPECT_TRUE(looks("for (; i != n; i += step) a[i] = 1;"));
  EXPECT_TRUE(looks("for (; i != n; i += 2) if (step) a[i] = 1;"));
  EXPECT_TRUE(looks("for (; i != n; i += 2) a[i & 63] = 1;"));
  EXPECT_TRUE(looks("while (i != n) { if (a[i]) i++; else i--; }"));
}

TEST_F(Jit, FreesCodeWithItsModuleAndNeverLeavesItWritable) {
  Engine engine(watched(EngineKind::Jit));
  EXPECT_EQ(*engine.call(link_all(engine, {compile("int One() { return 1; }")}), "One"), 1);
  const std::size_t before = mapped_bytes("r-xp");
  const ModuleId module = link_all(engine, {compile(kSum)});
  EXPECT_EQ(*engine.call(module, "Sum", 4), 6);
  EXPECT_GT(mapped_bytes("r-xp"), before);
  EXPECT_EQ(mapped_bytes("rwxp"), 0U);
  ASSERT_TRUE(engine.unlink({module}));
  EXPECT_EQ(mapped_bytes("r-xp"), before);

  // The next module gets the same function ids.
  EXPECT_EQ(*engine.call(link_all(engine, {compile("int Sum(int n) { return -n; }")}), "Sum", 4),
            -4);
}

TEST_F(Jit, MakesNoMoreCodeThanTheMemoryLimitAllows) {
  constexpr int kFunctions = 400;
  std::string text;
  for (int i = 0; i < kFunctions; ++i) text += fmt::format("int f{0}() {{ return {0}; }}\n", i);
  EngineOptions options = watched(EngineKind::Jit);
  options.memory_limit = EngineOptions::kLeastMemoryLimit;
  Engine engine(options);
  const std::size_t before = mapped_bytes("r-xp");
  const ModuleId module = link_all(engine, {compile(text)});
  for (int i = 0; i < kFunctions; ++i) ASSERT_EQ(*engine.call(module, fmt::format("f{}", i)), i);
  EXPECT_THAT(compiled(), testing::Contains("f0"));
  EXPECT_LT(mapped_bytes("r-xp") - before, options.memory_limit);
}

TEST_F(Jit, PassesOnAnExceptionOfTheHost) {
  Engine engine(watched(EngineKind::Jit));
  engine.bind("Fail", [] { throw std::runtime_error("no"); });
  const ModuleId module =
      link_all(engine, {compile("import void Fail();\n"
                                "int Down(int n) { if (n == 0) Fail();\n"
                                "  if (n < 0) return 7; return Down(n - 1) + 1; }")});
  const Diagnostic error = engine.call(module, "Down", 5).diagnostics().at(0);
  EXPECT_EQ(error.id, "host-exception");
  EXPECT_EQ(error.stack.size(), 6U);
  EXPECT_EQ(*engine.call(module, "Down", -1), 7);
}

// For the rest of this process, mprotect refuses to make anything executable.
bool deny_executable_memory() {
  std::array<sock_filter, 6> rules = {{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog filter{rules.size(), rules.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

TEST_F(Jit, WhereExecutableMemoryIsDeniedIsOnlyAnErrorIfAskedFor) {
  const auto try_both = [] {
    if (!deny_executable_memory()) std::_Exit(1);
    Engine tiered;
    fmt::print(stderr, "{}\n", *tiered.call(link_all(tiered, {compile(kSum)}), "Sum", 5000));
    try {
      const Engine forced({.kind = EngineKind::Jit});
    } catch (const Error& error) {
      fmt::print(stderr, "{}", to_text(error.diagnostics().front()));
    }
    std::_Exit(0);
  };
  EXPECT_EXIT(try_both(), testing::ExitedWithCode(0),
              "12497500\n.*no-jit.*the system denies executable memory");
}

}  // namespace
}  // namespace ccs::test
