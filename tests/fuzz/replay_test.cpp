// Runs each fuzz target on its seeds, and on the inputs with which it once found a fault.
#include <gtest/gtest.h>

#include "tests/fuzz/targets.h"
#include "tests/harness/files.h"

namespace ccs::test::fuzz {
namespace {

TEST(FuzzTargets, AcceptManyOfTheirSeeds) {
  constexpr std::size_t kSamples = 40;
  for (const Target* target : kTargets) {
    const Inputs seeds = target->seeds();
    int accepted = 0;
    int refused = 0;
    for (std::size_t i = 0; i < seeds.size(); i += 1 + seeds.size() / kSamples) {
      ++(target->run(seeds[i]) ? accepted : refused);
    }
    EXPECT_GT(accepted, refused / 2) << target->name;
  }
}

TEST(FuzzTargets, FindNoFaultThatWasMended) {
  const std::string folder = source_path("tests/fuzz/regressions/");
  std::size_t replayed = 0;
  for (const Target* target : kTargets) {
    for (const std::string& path : find_files(folder + std::string(target->name), "")) {
      EXPECT_NO_THROW(target->run(read_text(path))) << path;
      ++replayed;
    }
  }
  EXPECT_EQ(replayed, find_files(folder, "").size()) << "a folder is not named after a target";
}

}  // namespace
}  // namespace ccs::test::fuzz
