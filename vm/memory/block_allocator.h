// Divides the arena's pages into blocks. Small blocks come from spans of one size class, and a
// large one gets pages of its own.
//
// Scripts can write anywhere in the arena, so all that the allocator relies on lies outside it: a
// table of pages, and a word of state for every 16 bytes. A free block's state links it to the
// next free one. A block in use has the kInUse bit, and the rest of its state is the heap's.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "support/os/virtual_memory.h"
#include "vm/memory/arena.h"
#include "vm/memory/page_allocator.h"

namespace ccs {

namespace jit {
struct HeapLayout;
}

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
    state(block) = free_list;
    free_list = block;
  }

  // Any address will do: the state is that of the block that starts in the same 16 bytes, or 0.
  std::uint32_t& state(Address address) const {
    return states_.as<std::uint32_t>()[(address & memory_.mask) / kGranule];
  }
  // Of the blocks in the page of a masked address. 0 if it holds none.
  std::uint32_t size_of(Address address) const { return page_of(address).block_size; }

  // The block in use that a word points into, or 0.
  Address block_around(Word word) const;

  // The visitor may free the block that it is given.
  template <typename Visitor>
  void for_each_block(Visitor visit) {
    for_each_span([&](Address span, std::uint32_t size, std::uint32_t block_size) {
      for (Address block = span; block + block_size <= span + size; block += block_size) {
        if ((state(block) & kInUse) != 0) visit(block);
      }
    });
  }

  // Gives back the spans that have become empty, and puts the free lists in order of address.
  void tidy();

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
  };

  Page& page_of(Address address) const { return pages_.as<Page>()[address / kPageSize]; }

  template <typename Visitor>
  void for_each_span(Visitor visit) {
    for (Address span = first_page_; span < page_allocator_.top();) {
      const std::uint32_t block_size = page_of(span).block_size;
      const std::uint32_t size = block_size > kLargestSmall ? block_size : kSpanSize;
      if (block_size != 0) visit(span, size, block_size);
      span += block_size != 0 ? size : kPageSize;
    }
  }

  Address allocate_large(std::uint32_t size);
  bool add_span(std::uint8_t size_class);
  void describe_pages(Address span, std::uint32_t size, std::uint32_t block_size);
  void free_span(Address span, std::uint32_t size);
  std::optional<PageAllocator::Run> take_pages(std::uint32_t size);

  Memory memory_;
  VirtualMemory states_;
  VirtualMemory pages_;
  Address first_page_;
  PageAllocator page_allocator_;
  std::array<Address, kClassSizes.size()> free_lists_{};
  std::size_t bytes_in_use_ = 0;
  std::size_t bytes_charged_ = 0;
};

}  // namespace ccs
