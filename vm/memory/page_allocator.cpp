#include "vm/memory/page_allocator.h"

#include <algorithm>
#include <new>

namespace ccs {

std::optional<PageAllocator::Run> PageAllocator::allocate(std::uint32_t size) {
  if (const auto fit = holes_by_size_.lower_bound({size, 0}); fit != holes_by_size_.end()) {
    const auto [hole_size, address] = *fit;
    remove_hole(address, hole_size);
    if (hole_size > size) add_hole(address + size, hole_size - size);
    return Run{address, false};
  }
  if (size > end_ - top_) return std::nullopt;
  const Run run{top_, top_ == untouched_};
  top_ += size;
  untouched_ = std::max(untouched_, top_);
  return run;
}

void PageAllocator::free(Address address, std::uint32_t size) {
  if (const auto next = holes_.find(address + size); next != holes_.end()) {
    size += next->second;
    remove_hole(next->first, next->second);
  }
  if (const auto after = holes_.lower_bound(address); after != holes_.begin()) {
    const auto [previous, previous_size] = *std::prev(after);
    if (previous + previous_size == address) {
      remove_hole(previous, previous_size);
      address = previous;
      size += previous_size;
    }
  }
  if (address + size == top_) {
    top_ = address;
  } else {
    add_hole(address, size);
  }
}

void PageAllocator::add_hole(Address address, std::uint32_t size) {
  try {
    holes_.emplace(address, size);
    holes_by_size_.emplace(size, address);
    bytes_in_holes_ += size;
  } catch (const std::bad_alloc&) {
    holes_.erase(address);  // Freeing must not fail, so these pages are never used again.
  }
}

void PageAllocator::remove_hole(Address address, std::uint32_t size) {
  holes_.erase(address);
  holes_by_size_.erase({size, address});
  bytes_in_holes_ -= size;
}

}  // namespace ccs
