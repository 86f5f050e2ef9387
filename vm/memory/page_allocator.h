// Hands out runs of the arena's pages, best fit first, and joins them again when they come back.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "vm/base/word.h"

namespace ccs {

class PageAllocator {
 public:
  struct Run {
    Address address;
    bool is_zero;  // It has never been handed out before.
  };

  PageAllocator(Address begin, Address end) : top_(begin), untouched_(begin), end_(end) {}

  // Sizes are in bytes, and whole pages.
  std::optional<Run> allocate(std::uint32_t size);
  void free(Address address, std::uint32_t size);

  // No page from here on is in use.
  Address top() const { return top_; }
  std::uint32_t free_bytes() const { return end_ - top_ + bytes_in_holes_; }

 private:
  void add_hole(Address address, std::uint32_t size);
  void remove_hole(Address address, std::uint32_t size);

  Address top_;
  Address untouched_;
  Address end_;
  std::uint32_t bytes_in_holes_ = 0;
  std::map<Address, std::uint32_t> holes_;
  std::set<std::pair<std::uint32_t, Address>> holes_by_size_;
};

}  // namespace ccs
