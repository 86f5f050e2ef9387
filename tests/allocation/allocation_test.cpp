// The system runs out of memory at each allocation in turn. The host must get std::bad_alloc or the
// error "out-of-memory", nothing may leak, and the engine must work on.
#include <gmock/gmock.h>

#include <new>

#include "ccscript/object_file.h"
#include "tests/harness/allocations.h"
#include "tests/harness/running.h"
#include "tests/harness/tiers.h"

namespace ccs::test {
namespace {

// Fails one of the allocations of an action.
class Shortage {
 public:
  explicit Shortage(std::size_t earlier_allocations) : earlier_(earlier_allocations) {}

  template <typename Action>
  void strike(Action action) {
    const std::size_t failing = count_allocations() + earlier_;
    fail_allocation(failing);
    try {
      action();
    } catch (const std::bad_alloc&) {
      EXPECT_GT(count_allocations(), failing);
    } catch (const Error& error) {
      EXPECT_EQ(error.diagnostics().front().id, "out-of-memory") << error.what();
    }
    fail_allocation(kNoAllocation);
    has_struck_ = count_allocations() > failing;
  }

  bool has_struck() const { return has_struck_; }

 private:
  std::size_t earlier_;
  bool has_struck_ = false;
};

// Repeats a trial until its action makes too few allocations for the shortage to strike.
template <typename Trial>
void fail_each_allocation(Trial trial) {
  Shortage never(INT32_MAX);
  trial(never);  // Whatever is made on first use stays.
  for (std::size_t earlier = 0; !testing::Test::HasFailure(); ++earlier) {
    const std::int64_t live = count_live_allocations();
    Shortage shortage(earlier);
    trial(shortage);
    EXPECT_EQ(count_live_allocations() - live, 0) << "after " << earlier << " allocations";
    if (shortage.has_struck()) continue;
    EXPECT_GT(earlier, 0U);
    return;
  }
}

constexpr const char* kScript = R"(
  builtin managed struct Token {};
  import Token* NewToken();
  managed struct Ring { Ring* next; Token* token; };

  int main() {
    Ring* ring = new Ring;
    ring.next = ring;
    ring.token = NewToken();
    Set* set = Set.Create(eSorted);
    set.Add(String.Format("%70000d", NewToken() != null));
    int large[] = new int[40000];
    String items[] = set.GetItemsAsArray();
    return items[0].Length + large.Length;
  })";
constexpr std::string_view kResult = "110000";

const Script& sample() {
  static const Script kSample = compile(std::string("#module ags\n") + kScript);
  return kSample;
}

TEST(NoMemory, WhileCompiling) {
  fail_each_allocation([](Shortage& shortage) {
    Compiler compiler = standard_compiler();
    shortage.strike([&] {
      compiler.add_header({"a.ash", "#define TWICE 2 *\nenum Size { eSmall = TWICE 4 };"});
      compiler.compile({"a.asc", kScript}).check();
    });
  });
}

TEST(NoMemory, WhileWritingAndReadingAnObject) {
  fail_each_allocation([](Shortage& shortage) {
    shortage.strike([] { read_object(write_object(sample()), "a.o").check(); });
  });
}

TEST(NoMemory, WhileMakingAnEngine) {
  fail_each_allocation([](Shortage& shortage) {
    shortage.strike([] { const Engine engine({.memory_limit = 0}); });
  });
}

struct Token {
  std::vector<int> contents = std::vector<int>(1);
};

class NoMemoryInAnEngine : public testing::TestWithParam<EngineKind> {
 protected:
  static std::unique_ptr<Engine> make_engine() {
    auto engine = std::make_unique<Engine>(EngineOptions{.kind = GetParam(), .memory_limit = 0});
    engine->bind_type<Token>("Token");
    engine->bind("NewToken", [&owner = *engine] { return owner.make<Token>(); });
    return engine;
  }

  static void expect_working(Engine& engine, ModuleId module) {
    EXPECT_EQ(describe(engine.call(module, "main")), kResult);
    EXPECT_EQ(engine.count_live_objects(), 0U);
  }
};

INSTANTIATE_TEST_SUITE_P(Engines, NoMemoryInAnEngine, testing::ValuesIn(all_tiers()));

TEST_P(NoMemoryInAnEngine, WhileLinking) {
  fail_each_allocation([](Shortage& shortage) {
    const std::unique_ptr engine = make_engine();
    shortage.strike([&] { engine->link({sample()}).check(); });
    expect_working(*engine, link_all(*engine, {sample()}));
  });
}

TEST_P(NoMemoryInAnEngine, WhileRunningAndCollecting) {
  fail_each_allocation([](Shortage& shortage) {
    const std::unique_ptr engine = make_engine();
    const ModuleId module = link_all(*engine, {sample()});
    shortage.strike([&] {
      engine->call(module, "main").check();
      engine->heap_usage();
    });
    expect_working(*engine, module);
  });
}

TEST_P(NoMemoryInAnEngine, WhileEnding) {
  fail_each_allocation([](Shortage& shortage) {
    std::unique_ptr engine = make_engine();
    engine->call(link_all(*engine, {sample()}), "main").check();
    shortage.strike([&] { engine.reset(); });
  });
}

}  // namespace
}  // namespace ccs::test
