#include "vm/memory/block_allocator.h"

#include <algorithm>

namespace ccs {
namespace {

constexpr std::uint32_t round_to_pages(std::uint32_t size) {
  return (size + kPageSize - 1) / kPageSize * kPageSize;
}

}  // namespace

BlockAllocator::BlockAllocator(const Arena& arena)
    : memory_(arena.memory()),
      states_((std::size_t{memory_.mask} + 1) / kGranule * sizeof(std::uint32_t)),
      pages_((memory_.mask / kPageSize + 1) * sizeof(Page)),
      first_page_(arena.pages_begin()),
      page_allocator_(first_page_, arena.size()) {}

Address BlockAllocator::block_around(Word word) const {
  if (word < first_page_ || word >= page_allocator_.top()) return 0;
  const Page& page = page_of(word);
  if (page.block_size == 0) return 0;
  const Address block = word - (word - page.span) % page.block_size;
  return (state(block) & kInUse) != 0 ? block : 0;
}

void BlockAllocator::begin_tidying() {
  free_lists_ = {};
  ++epoch_;
  untidy_end_ = top();
}

// From the top, so that the lowest blocks are used first.
bool BlockAllocator::tidy(Work& work) {
  for (; untidy_end_ > first_page_; --work) {
    if (work <= 0) return false;
    const Page page = page_of(untidy_end_ - 1);
    untidy_end_ = page.block_size != 0 ? page.span : untidy_end_ - kPageSize;
    if (page.block_size == 0 || page.block_size > kLargestSmall || page.epoch == epoch_) continue;
    work -= kSpanSize / page.block_size;
    if (list_free_blocks(page.span, page.block_size)) {
      describe_pages(page.span, kSpanSize, page.block_size);
    } else {
      free_span(page.span, kSpanSize);
    }
  }
  return true;
}

// Gives false, and lists none, if all are free.
bool BlockAllocator::list_free_blocks(Address span, std::uint32_t block_size) {
  Address& free_list = free_lists_[class_of(block_size)];
  Address first = free_list;
  bool is_used = false;
  for (std::uint32_t index = kSpanSize / block_size; index-- > 0;) {
    const Address block = span + index * block_size;
    if ((state(block) & kInUse) != 0) {
      is_used = true;
    } else {
      state(block) = std::exchange(first, block);
    }
  }
  if (is_used) free_list = first;
  return is_used;
}

Address BlockAllocator::allocate_pages(std::uint32_t size) {
  const std::optional<PageAllocator::Run> run = take_pages(size);
  if (!run) return 0;
  if (!run->is_zero) memory_.clear(run->address, size);
  return run->address;
}

void BlockAllocator::free_pages(Address address, std::uint32_t size) {
  page_allocator_.free(address, round_to_pages(size));
}

void BlockAllocator::label_pages(Address address, std::uint32_t size, std::uint32_t label) {
  std::fill_n(&page_of(address), round_to_pages(size) / kPageSize, Page{address, 0, label, 0});
}

bool BlockAllocator::charge(std::size_t bytes) {
  if (bytes_charged_ + bytes > page_allocator_.free_bytes()) return false;
  bytes_charged_ += bytes;
  return true;
}

void BlockAllocator::refund(std::size_t bytes) { bytes_charged_ -= bytes; }

Address BlockAllocator::allocate_large(std::uint32_t size) {
  const Address block = allocate_pages(size);
  if (block == 0) return 0;
  const std::uint32_t block_size = round_to_pages(size);
  describe_pages(block, block_size, block_size);
  state(block) = kInUse;
  bytes_in_use_ += block_size;
  return block;
}

bool BlockAllocator::add_span(std::uint8_t size_class) {
  const std::optional<PageAllocator::Run> span = take_pages(kSpanSize);
  if (!span) return false;
  const std::uint32_t block_size = kClassSizes[size_class];
  describe_pages(span->address, kSpanSize, block_size);
  for (std::uint32_t index = kSpanSize / block_size; index-- > 0;) {
    const Address block = span->address + index * block_size;
    state(block) = free_lists_[size_class];
    free_lists_[size_class] = block;
  }
  return true;
}

void BlockAllocator::describe_pages(Address span, std::uint32_t size, std::uint32_t block_size) {
  std::fill_n(&page_of(span), size / kPageSize, Page{span, block_size, 0, epoch_});
}

void BlockAllocator::free_span(Address span, std::uint32_t size) {
  state(span) = 0;
  describe_pages(span, size, 0);
  page_allocator_.free(span, size);
}

std::optional<PageAllocator::Run> BlockAllocator::take_pages(std::uint32_t size) {
  if (size > memory_.mask) return std::nullopt;
  size = round_to_pages(size);
  if (bytes_charged_ + size > page_allocator_.free_bytes()) return std::nullopt;
  return page_allocator_.allocate(size);
}

}  // namespace ccs
