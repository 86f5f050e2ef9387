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

void BlockAllocator::tidy() {
  free_lists_ = {};
  std::array<Address*, kClassSizes.size()> ends{};
  std::ranges::transform(free_lists_, ends.begin(), [](Address& list) { return &list; });

  for_each_span([&](Address span, std::uint32_t size, std::uint32_t block_size) {
    if (block_size > kLargestSmall) return;
    Address*& end = ends[kClassOf[block_size / kGranule]];
    Address* const end_before = end;
    bool is_empty = true;
    for (Address block = span; block + block_size <= span + size; block += block_size) {
      if ((state(block) & kInUse) != 0) {
        is_empty = false;
      } else {
        *end = block;
        end = &state(block);
      }
    }
    if (is_empty) {
      end = end_before;
      free_span(span, size);
    }
    *end = 0;
  });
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
  std::fill_n(&page_of(address), round_to_pages(size) / kPageSize, Page{address, 0, label});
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
  std::fill_n(&page_of(span), size / kPageSize, Page{span, block_size, 0});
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
