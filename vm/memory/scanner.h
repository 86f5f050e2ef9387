// Finds the children of many objects in a row, for the sweep and the cycle collector.
#pragma once

#include "vm/memory/heap.h"

namespace ccs {

// As a local, it stays in registers. The heap's own members would be loaded again after each store,
// and one object's layout is mostly that of the last. The types must not change while it exists.
class Heap::Scanner {
 public:
  explicit Scanner(const Heap& heap)
      : heap_(heap), memory_(heap.memory_), states_(&heap.blocks_.state(0)) {}

  Address block_of(Address object) const {
    return object & memory_.mask & ~(BlockAllocator::kGranule - 1);
  }
  std::uint32_t& state(Address address) const {
    return states_[(address & memory_.mask) / BlockAllocator::kGranule];
  }

  // If the object's handles are a few that lie together, calls visit(place, child) for each child.
  // Says whether they are.
  template <typename Visitor>
  [[gnu::always_inline]] bool try_children(Address block, Work& work, Visitor visit) {
    const ObjectHeader header = ObjectHeader::of(memory_, object_in(block));
    if (header.type == leaf_type_) return true;
    const std::uint32_t block_size = heap_.blocks_.size_of(block);
    if (header.type != type_ || header.size != size_ || block_size != block_size_) {
      type_ = header.type;
      size_ = header.size;
      block_size_ = block_size;
      const Handles handles = heap_.handles_of(block);
      if (handles.runs.empty()) leaf_type_ = header.type;
      run_ = only_run(handles);
    }
    if (run_.count > kMostHandles) return false;
    work -= run_.count;
    const Address begin = object_in(block) + run_.offset;
    for (Address place = begin; place != begin + run_.count * kWordSize; place += kWordSize) {
      if (const Address child = memory_.load(place); child != 0) visit(place, child);
    }
    return true;
  }

 private:
  static constexpr std::uint32_t kMostHandles = 64;

  [[gnu::always_inline]] static HandleRun only_run(const Handles& handles) {
    if (handles.count == 0) return {0, 0};
    const bool is_one = handles.count == 1 && handles.runs.size() == 1 &&
                        handles.runs.front().end() <= handles.stride;
    return is_one ? handles.runs.front() : HandleRun{0, kMostHandles + 1};
  }

  const Heap& heap_;
  Memory memory_;
  std::uint32_t* states_;

  TypeId leaf_type_ = TypeId::String;  // The last that has no handles, whatever its size.
  // Of the last other object. No block has the size 0.
  TypeId type_{};
  std::uint32_t size_ = 0;
  std::uint32_t block_size_ = 0;
  HandleRun run_{0, 0};
};

}  // namespace ccs
