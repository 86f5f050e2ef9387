#include "support/os/per_thread.h"

#include <gtest/gtest.h>

#include <memory>
#include <thread>

namespace ccs::test {
namespace {

TEST(PerThread, EachThreadHasItsOwnUntilItEnds) {
  const auto shared = std::make_shared<int>();
  std::thread([&] {
    per_thread<std::shared_ptr<int>>() = shared;
    EXPECT_EQ(shared.use_count(), 2);
  }).join();
  EXPECT_EQ(shared.use_count(), 1);
  EXPECT_EQ(per_thread<std::shared_ptr<int>>(), nullptr);
}

}  // namespace
}  // namespace ccs::test
