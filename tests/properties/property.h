// RapidCheck properties. Every run makes the same choices, unless RC_PARAMS says otherwise:
//
//   RC_PARAMS="seed=7 max_success=100000" build/release/tests/properties_tests
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>

namespace ccs::test {

// A counterexample is shrunk, and printed.
template <typename Property>
void expect_property(Property property) {
  setenv("RC_PARAMS", "seed=1", /*replace=*/0);
  EXPECT_TRUE(rc::check(property));
}

// For use inside a property.

inline std::uint32_t any_below(std::size_t limit) {
  return *rc::gen::resize(rc::kNominalSize,
                          rc::gen::inRange(0U, static_cast<std::uint32_t>(limit)));
}
inline bool one_in(std::uint32_t count) { return any_below(count) == 0; }
template <typename Items>
auto& any_of(Items& items) {
  return items[any_below(items.size())];
}

}  // namespace ccs::test
