// Counts the calls of operator new. A program that has allocations.cpp in it has that replaced.
#pragma once

#include <cstddef>

namespace ccs::test {

// By this thread, so far.
std::size_t count_allocations();

}  // namespace ccs::test
