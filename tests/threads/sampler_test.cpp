// The thread that makes samples due, beside the one that runs the script.
#include <gtest/gtest.h>

#include <thread>
#include <vector>

#include "ccscript/profiling.h"
#include "tests/harness/running.h"
#include "tests/harness/tiers.h"

namespace ccs::test {
namespace {

// It runs until it has been sampled a few times more.
class SampledEngine {
 public:
  explicit SampledEngine(EngineKind kind) : engine_(on_tier(kind)) {
    engine_.bind("IsSampled", [this] { return samples_ >= 5; });
    module_ = link_all(engine_, {compile(R"(import bool IsSampled(); int x;
      int main() { while (!IsSampled()) for (int i = 1; i < 500; i++) x += x / i; return 1; })")});
  }

  void begin() {
    take_samples(engine_, [this](const Sample&) { ++samples_; }).check();
  }
  void end() { take_samples(engine_, {}).check(); }
  void run() {
    samples_ = 0;
    EXPECT_EQ(describe(engine_.call(module_, "main")), "1");
  }

 private:
  int samples_ = 0;
  Engine engine_;
  ModuleId module_{};
};

TEST(Samples, BeginAndEndOnSeveralThreadsAtOnce) {
  std::vector<std::jthread> threads;
  for (const EngineKind kind : all_tiers()) {
    threads.emplace_back([kind] {
      SampledEngine engine(kind);
      for (int round = 0; round < 3; ++round) {
        engine.begin();
        engine.run();
        if (round == 0) engine.end();
      }
    });
  }
}

TEST(Samples, FollowAnEngineToAnotherThread) {
  SampledEngine engine(EngineKind::Tiered);
  engine.begin();
  engine.run();
  std::thread([&] { engine.run(); }).join();
  engine.run();
}

}  // namespace
}  // namespace ccs::test
