// What native code has to know of the heap, to allocate and to count references without a call. It
// repeats the common cases of Heap::allocate and Heap::store_handle.
#pragma once

#include <cstddef>
#include <optional>

#include "vm/jit/lowered.h"
#include "vm/memory/heap.h"

namespace ccs::jit {

// The header of what a call of a native allocates, if that is known, and small.
std::optional<ObjectHeader> small_object_of(const Instruction& call);

struct HeapLayout {
  static constexpr Word kGranule = BlockAllocator::kGranule;
  static constexpr Word kInUse = Heap::kInUse;
  static constexpr Word kUnclaimed = Heap::kUnclaimed;
  static constexpr Word kReached = Heap::kReached;
  static constexpr Word kDead = Heap::kDead;
  static constexpr Word kOneReference = Heap::kOneReference;
  static constexpr Word kPageEntrySize = sizeof(BlockAllocator::Page);

  explicit HeapLayout(const Heap& heap);

  static Word block_size_for(Word size) {
    return BlockAllocator::kClassSizes[BlockAllocator::class_of(size)];
  }
  const Address* free_list_for(Word size) const {
    return free_lists + BlockAllocator::class_of(size);
  }

  // These lie inside the Heap.
  const Address* free_lists;
  const std::int64_t* budget;
  const std::size_t* bytes_in_use;
  Address* const* unclaimed_end;

  // These are tables of their own.
  const Word* states;
  const Word* first_block_size;  // In the entry of the first page.
  const std::uint8_t* handle_places;
};

}  // namespace ccs::jit
