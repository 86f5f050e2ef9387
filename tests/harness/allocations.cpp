#include "tests/harness/allocations.h"

#include <cstdlib>
#include <new>

namespace {

struct Allocations {
  std::size_t made = 0;
  std::int64_t live = 0;
  std::size_t failing = ccs::test::kNoAllocation;
};
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): new has no other way.
thread_local Allocations allocations;

}  // namespace

std::size_t ccs::test::count_allocations() { return allocations.made; }
std::int64_t ccs::test::count_live_allocations() { return allocations.live; }
void ccs::test::fail_allocation(std::size_t number) { allocations.failing = number; }

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  if (allocations.made++ == allocations.failing) return nullptr;
  ++allocations.live;
  return std::malloc(size != 0 ? size : 1);
}

void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
  if (memory != nullptr) --allocations.live;
  std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }
