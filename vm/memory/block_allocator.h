// Divides the arena's pages into blocks. Small blocks come from spans of one size class, and a
// large one gets pages of its own.
//
// Scripts can write anywhere in the arena, so all that the allocator relies on lies outside it: a
// table of pages, and a word of state for every 16 bytes. A free block's state links it to the
// next free one. A block in use has the kInUse bit, and the rest of its state is the heap's.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "support/os/virtual_memory.h"
#include "vm/memory/arena.h"
#include "vm/memory/page_allocator.h"

namespace ccs {

namespace jit {
struct HeapLayout;
}

// What a step of the collector may still do. One unit is a look at a block or at a handle.
using Work = std::int64_t;
inline constexpr Work kAllWork = INT64_MAX;

class BlockAllocator {
 public:
  static constexpr std::uint32_t kGranule = 16;
  static constexpr std::uint32_t kInUse = 1;

  explicit BlockAllocator(const Arena& arena);

  // 0 if memory has run out. The block holds anything until it is cleared.
  [[gnu::always_inline]] Address allocate(std::uint32_t size) {
    if (size > kLargestSmall) return allocate_large(size);
    const std::uint8_t size_class = class_of(size);
    if (free_lists_[size_class] == 0 && !add_span(size_class)) return 0;
    const Address block = free_lists_[size_class];
    free_lists_[size_class] = state(block);
    state(block) = kInUse;
    bytes_in_use_ += kClassSizes[size_class];
    return block;
  }

  // For a block that has just been allocated. A large one is clear already. Most are tiny, and
  // calling memset would cost more than allocating them.
  [[gnu::always_inline]] void clear(Address block, std::uint32_t size) const {
    if (size <= 2 * kGranule) {
      std::memset(memory_.base + block, 0, kGranule);
      if (size > kGranule) std::memset(memory_.base + block + kGranule, 0, kGranule);
    } else if (size <= kLargestSmall) {
      std::memset(memory_.base + block, 0, size);
    }
  }

  void free(Address block) {
    const Page& page = page_of(block);
    bytes_in_use_ -= page.block_size;
    if (page.block_size > kLargestSmall) return free_span(block, page.block_size);
    Address& free_list = free_lists_[kClassOf[page.block_size / kGranule]];
    state(block) = page.epoch == epoch_ ? std::exchange(free_list, block) : 0;
  }

  // Any address will do: the state is that of the block that starts in the same 16 bytes, or 0.
  std::uint32_t& state(Address address) const {
    return states_.as<std::uint32_t>()[(address & memory_.mask) / kGranule];
  }
  // Of the blocks in the page of a masked address. 0 if it holds none.
  std::uint32_t size_of(Address address) const { return page_of(address).block_size; }

  // The block in use that a word points into, or 0.
  Address block_around(Word word) const;

  // No block lies at or beyond this.
  Address top() const { return page_allocator_.top(); }

  // Visits the blocks in use from `cursor` up to `end`, for one unit of `work` each, and says
  // whether it got there. The heap may change between two calls. A visitor that gives false has not
  // finished with its block.
  template <typename Visitor>
  bool walk(Address& cursor, Address end, Work& work, Visitor visit) const {
    for (; cursor < end; --work) {
      if (work <= 0) return false;
      const std::uint32_t size = page_of(cursor).block_size;
      if (size == 0) {
        cursor += kPageSize - cursor % kPageSize;
        continue;
      }
      const Address span = page_of(cursor).span;
      const Address span_end = span + (size > kLargestSmall ? size : kSpanSize);
      const Address limit = std::min(end, span_end - size + 1);
      Address block = span + (cursor - span + size - 1) / size * size;
      for (; block < limit; block += size, --work) {
        if (work > 0 && ((state(block) & kInUse) == 0 || visit(block))) continue;
        cursor = block;
        return false;
      }
      cursor = span_end;
    }
    return true;
  }
  template <typename Visitor>
  void for_each_block(Visitor visit) const {
    Address cursor = first_page_;
    Work work = kAllWork;
    walk(cursor, top(), work, [&](Address block) {
      visit(block);
      return true;
    });
  }

  // Tidying gives back the spans that have become empty, and puts the free lists in order of
  // address. Until it has reached a span, the free blocks there are not used.
  void begin_tidying();
  // Says whether it has finished.
  bool tidy(Work& work);

  // Zeroed pages that hold no blocks, or 0. The size need not be whole pages.
  Address allocate_pages(std::uint32_t size);
  void free_pages(Address address, std::uint32_t size);

  // Such pages can be given a number, which is 0 for all others. They must then never be freed.
  void label_pages(Address address, std::uint32_t size, std::uint32_t label);
  std::uint32_t label_at(Address address) const {
    return address <= memory_.mask ? page_of(address).label : 0;
  }

  // Memory outside the arena that counts against the limit as well.
  bool charge(std::size_t bytes);
  void refund(std::size_t bytes);

  std::size_t bytes_in_use() const { return bytes_in_use_ + bytes_charged_; }

 private:
  friend struct jit::HeapLayout;

  static constexpr std::uint32_t kSpanSize = 4 * kPageSize;
  static constexpr std::uint32_t kLargestSmall = kPageSize;
  static constexpr std::array<std::uint32_t, 28> kClassSizes = {
      16,  32,  48,  64,  80,  96,   112,  128,  160,  192,  224,  256,  320,  384,
      448, 512, 640, 768, 896, 1024, 1168, 1360, 1632, 2048, 2336, 2720, 3264, kLargestSmall};

  // By size in granules.
  static constexpr auto kClassOf = [] {
    std::array<std::uint8_t, kLargestSmall / kGranule + 1> classes{};
    std::uint8_t size_class = 0;
    for (std::uint32_t granules = 0; granules < classes.size(); ++granules) {
      if (granules * kGranule > kClassSizes[size_class]) ++size_class;
      classes[granules] = size_class;
    }
    return classes;
  }();

  static std::uint8_t class_of(std::uint32_t size) {
    return kClassOf[(size + kGranule - 1) / kGranule];
  }

  struct Page {
    Address span;
    std::uint32_t block_size;  // 0 if the page holds no blocks.
    std::uint32_t label;
    std::uint32_t epoch;  // If this is the allocator's, the free blocks are in the lists.
  };

  Page& page_of(Address address) const { return pages_.as<Page>()[address / kPageSize]; }

  Address allocate_large(std::uint32_t size);
  bool add_span(std::uint8_t size_class);
  bool list_free_blocks(Address span, std::uint32_t block_size);
  void describe_pages(Address span, std::uint32_t size, std::uint32_t block_size);
  void free_span(Address span, std::uint32_t size);
  std::optional<PageAllocator::Run> take_pages(std::uint32_t size);

  Memory memory_;
  VirtualMemory states_;
  VirtualMemory pages_;
  Address first_page_;
  PageAllocator page_allocator_;
  std::array<Address, kClassSizes.size()> free_lists_{};
  std::uint32_t epoch_ = 0;
  Address untidy_end_ = 0;
  std::size_t bytes_in_use_ = 0;
  std::size_t bytes_charged_ = 0;
};

}  // namespace ccs
