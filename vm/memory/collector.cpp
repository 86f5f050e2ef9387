// The half of the heap that frees objects. Nothing here recurses, so a chain of any length is safe.
#include <algorithm>
#include <new>

#include "vm/memory/heap.h"

namespace ccs {

// The roots are pinned for as long as this exists.
class Heap::Collection {
 public:
  // By delegating, this gets the destructor to run if pinning throws.
  explicit Collection(Heap& heap) : Collection(heap, heap.blocks_) {
    heap.roots_seen_ = 0;
    heap.pin_roots_();
    heap.is_collecting_ = true;
  }
  Collection(const Collection&) = delete;
  Collection& operator=(const Collection&) = delete;

  ~Collection() {
    for (const Address block : heap_.pinned_) {
      std::uint32_t& state = blocks_.state(block);
      state &= ~kMarked;
      if (state < kOneReference) heap_.list_as_unclaimed(block, state);
    }
    heap_.pinned_.clear();
    // A deep stack makes sweeps dear, so it makes them rare as well.
    constexpr std::int64_t kIntervalPerRoot = 8;
    const auto for_roots = static_cast<std::int64_t>(heap_.roots_seen_) * kIntervalPerRoot;
    heap_.set_budget(heap_.is_stressed_ ? -1 : kLeastSweepInterval + for_roots);
    heap_.is_collecting_ = false;
  }

  // A pinned object leaves the list too, and comes back when it is unpinned.
  void free_unclaimed() {
    do {
      destroy_doomed_host_data();
      while (heap_.has_unclaimed()) {
        const Address block = *--heap_.unclaimed_end_;
        std::uint32_t& state = blocks_.state(block);
        state &= ~kUnclaimed;
        if (state >= kOneReference || (state & kMarked) != 0) continue;
        for_each_child(block, [&](Address child) { heap_.release(child); });
        destroy(block);
      }
    } while (!heap_.doomed_host_entries_.empty());
  }

  // With the references between objects taken away, the counts that are left come from globals and
  // from the host. Whatever those objects and the pinned ones lead to is alive.
  void free_cycles() {
    // Nothing may fail while the counts are wrong.
    std::vector<Address> reached = heap_.pinned_;
    reached.reserve(blocks_.bytes_in_use() / BlockAllocator::kGranule);

    blocks_.for_each_block([&](Address block) {
      for_each_live_child(block, [](Address, std::uint32_t& state) { state -= kOneReference; });
    });

    const auto reach = [&](Address block, std::uint32_t& state) {
      if ((state & kMarked) == 0) reached.push_back(block);
      state |= kMarked;
    };
    blocks_.for_each_block([&](Address block) {
      if (std::uint32_t& state = blocks_.state(block); state >= kOneReference) reach(block, state);
      while (!reached.empty()) {
        const Address parent = reached.back();
        reached.pop_back();
        for_each_live_child(parent, [&](Address child, std::uint32_t& state) {
          state += kOneReference;
          reach(heap_.block_of(child), state);
        });
      }
    });

    blocks_.for_each_block([&](Address block) {
      if ((blocks_.state(block) & kMarked) == 0) return destroy(block);
      blocks_.state(block) &= ~kMarked;
    });
    for (const Address block : heap_.pinned_) blocks_.state(block) |= kMarked;
  }

 private:
  Collection(Heap& heap, BlockAllocator& blocks) : heap_(heap), blocks_(blocks) {}

  template <typename Visitor>
  [[gnu::always_inline]] void for_each_child(Address block, Visitor visit) const {
    const Address object = object_in(block);
    const ObjectHeader claimed = heap_.header(object);
    if (!heap_.types_.contains(claimed.type)) return;
    const ManagedType& type = heap_.types_[claimed.type];
    if (type.handles.empty()) return;

    const std::uint32_t size = std::min(claimed.size, block + blocks_.size_of(block) - object);
    const std::uint32_t stride = type.stride != 0 ? type.stride : std::max(size, 1U);
    for (Address element = object; object + size - element >= stride; element += stride) {
      for (const HandleRun& run : type.handles) {
        if (run.end() > stride) break;
        for (std::uint32_t i = 0; i < run.count; ++i) {
          const Address child = heap_.memory_.load(element + run.offset + i * kWordSize);
          if (child != 0) visit(child);
        }
      }
    }
  }

  template <typename Visitor>
  void for_each_live_child(Address block, Visitor visit) const {
    for_each_child(block, [&](Address child) {
      if (std::uint32_t& state = blocks_.state(child); (state & kInUse) != 0) visit(child, state);
    });
  }

  void destroy(Address block) {
    if ((blocks_.state(block) & kIsWatched) != 0) doom_host_data(block);
    blocks_.free(block);
  }

  // Its destructor may use the heap, so it has to wait until that is in order.
  void doom_host_data(Address block) {
    --heap_.watched_count_;
    heap_.watchers_.erase(block);
    const std::uint32_t index = heap_.host_index_of(block);
    std::vector<HostEntry>& entries = heap_.host_entries_;
    if (index >= entries.size() || heap_.block_of(entries[index].object) != block) return;
    if (entries[index].data != nullptr) entries[index].data->detach();
    entries[index].object = 0;
    heap_.doomed_host_entries_.push_back(index);
  }

  void destroy_doomed_host_data() {
    std::vector<std::uint32_t>& doomed = heap_.doomed_host_entries_;
    for (std::size_t i = 0; i < doomed.size(); ++i) {  // NOLINT: a destructor can move the list.
      const std::unique_ptr<HostData> data = std::move(heap_.host_entries_[doomed[i]].data);
      heap_.free_host_entries_.push_back(doomed[i]);
    }
    doomed.clear();
  }

  Heap& heap_;
  BlockAllocator& blocks_;
};

void Heap::pin(Word word) {
  ++roots_seen_;
  const Address block = blocks_.block_around(word & ~kMortal);
  if (block == 0 || (blocks_.state(block) & kMarked) != 0) return;
  pinned_.push_back(block);
  blocks_.state(block) |= kMarked;
}

void Heap::sweep() {
  if (is_collecting_ || !has_unclaimed()) return;
  try {
    Collection(*this).free_unclaimed();
  } catch (const std::bad_alloc&) {
    // The roots could not be pinned, so the objects wait for the next sweep.
  }
  // A sweep refills the budget. With one after each short call, that would never run out.
  if (are_cycles_due()) set_budget(-1);
}

void Heap::collect() {
  if (is_collecting_) return;
  {
    Collection collection(*this);
    collection.free_unclaimed();
    collection.free_cycles();
    collection.free_unclaimed();  // What the host data of those cycles held.
  }
  blocks_.tidy();
  next_cycle_collection_ = std::max(kFirstCycleCollection, 2 * blocks_.bytes_in_use());
}

void Heap::collect_as_needed() {
  if (budget_ + budget_bias_ >= 0 || is_collecting_) return;
  set_budget(kLeastSweepInterval);
  sweep();
  if (is_stressed_ || are_cycles_due()) collect();
}

}  // namespace ccs
