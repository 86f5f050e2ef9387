// Counts the calls of operator new, and makes one fail. A program that has allocations.cpp in it
// has that operator replaced.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ccs::test {

// All of this is for the calling thread.

std::size_t count_allocations();
std::int64_t count_live_allocations();

// The allocation with this number, as count_allocations() counts from 0, is the one that fails.
inline constexpr std::size_t kNoAllocation = SIZE_MAX;
void fail_allocation(std::size_t number);

}  // namespace ccs::test
