// The half of the heap that frees objects. Nothing here recurses, so a chain of any length is safe.
#include <algorithm>
#include <new>

#include "vm/memory/heap.h"
#include "vm/memory/scanner.h"

namespace ccs {

// The roots are pinned for as long as this exists.
class Heap::Sweep {
 public:
  // By delegating, this gets the destructor to run if pinning throws.
  explicit Sweep(Heap& heap) : Sweep(heap, heap.blocks_) {
    heap.roots_seen_ = 0;
    heap.pin_roots_();
    heap.is_collecting_ = true;
  }
  Sweep(const Sweep&) = delete;
  Sweep& operator=(const Sweep&) = delete;

  ~Sweep() {
    for (const Address block : heap_.pinned_) heap_.release(block);
    heap_.pinned_.clear();
    heap_.harmless_end_ = heap_.unclaimed_.as<Address>();
    // A deep stack makes sweeps dear, so it makes them rare as well.
    constexpr std::int64_t kIntervalPerRoot = 8;
    const auto for_roots = static_cast<std::int64_t>(heap_.roots_seen_) * kIntervalPerRoot;
    heap_.set_budget(heap_.is_stressed_ ? -1 : kLeastSweepInterval + for_roots);
    heap_.is_collecting_ = false;
  }

  // Says whether it has finished. A pinned object leaves the list too, and comes back when it is
  // unpinned.
  bool free_unclaimed(Work work) {
    do {
      work = free_listed(work);
    } while (destroy_doomed_host_data());
    return !heap_.has_unclaimed();
  }

  // One step of the cycle collector, with the garbage that it lets go of.
  void collect_cycles(Work least) {
    const Work work = std::max(least, heap_.cycles_.take_work());
    heap_.cycles_.advance(work);
    free_unclaimed(work);
    heap_.cycles_.end_step();
  }

 private:
  Sweep(Heap& heap, BlockAllocator& blocks) : heap_(heap), blocks_(blocks) {}

  // These give the work that is left.

  [[gnu::flatten]] Work free_listed(Work work) {
    Scanner scanner(heap_);
    const Address* const begin = heap_.unclaimed_.as<Address>();
    Address* end = heap_.unclaimed_end_;
    const auto release = [&](Address, Address child) {
      Heap::release(scanner.block_of(child), scanner.state(child), end);
    };
    for (; end != begin && work > 0; --work) {
      const Address block = *--end;
      const std::uint32_t state = scanner.state(block) &= ~kUnclaimed;
      if (state >= kOneReference) continue;
      if ((state & kIsWatched) == 0 && scanner.try_children(block, work, release)) {
        blocks_.free(block);
      } else {
        heap_.unclaimed_end_ = end;
        work = take_apart(block, work);
        end = heap_.unclaimed_end_;
      }
    }
    heap_.unclaimed_end_ = end;
    return work;
  }

  [[gnu::noinline]] Work take_apart(Address block, Work work) {
    const Handles handles = heap_.handles_of(block);
    if (handles.count == 1) {
      release_children(block, handles, 0, work);
    } else if (handles.count != 0) {
      work = shorten(block, handles, work);
      if ((blocks_.state(block) & kUnclaimed) != 0) return work;
    }
    if ((blocks_.state(block) & kIsWatched) != 0) doom_host_data(block);
    blocks_.free(block);
    return work;
  }

  [[gnu::always_inline]] void release_children(Address block, const Handles& handles,
                                               std::uint32_t element, Work& work) {
    heap_.for_each_child(block, handles, element, work,
                         [&heap = heap_](Address, Address child) { heap.release(child); });
  }

  // An array that is too long for the work loses its end, and goes back into the list. A weak
  // reference must not find such a one.
  [[gnu::noinline]] Work shorten(Address block, Handles handles, Work work) {
    const bool is_watched = (blocks_.state(block) & kIsWatched) != 0;
    while (handles.count > 0 && (work > 0 || is_watched)) {
      release_children(block, handles, --handles.count, work);
    }
    if (handles.count == 0) return work;
    const TypeId type = heap_.header(object_in(block)).type;
    heap_.memory_.store(block, ObjectHeader{type, handles.count, handles.count * handles.stride});
    heap_.list_as_unclaimed(block, blocks_.state(block));
    return work;
  }

  // Its destructor may use the heap, so it has to wait until that is in order.
  [[gnu::noinline]] void doom_host_data(Address block) {
    const std::uint32_t index = heap_.host_index_of(block);
    std::vector<HostEntry>& entries = heap_.host_entries_;
    const bool has_entry = index < entries.size() && heap_.block_of(entries[index].object) == block;
    // An entity has no watcher.
    if (!has_entry || entries[index].data == nullptr || !entries[index].data->is_entity)
      drop_watcher(block);
    if (!has_entry) return;
    if (entries[index].data != nullptr) entries[index].data->detach();
    entries[index].object = 0;
    heap_.doomed_host_entries_.push_back(index);
  }

  [[gnu::noinline]] void drop_watcher(Address block) { heap_.watchers_.erase(block); }

  // Says whether there was any.
  bool destroy_doomed_host_data() {
    std::vector<std::uint32_t>& doomed = heap_.doomed_host_entries_;
    if (doomed.empty()) return false;
    for (std::size_t i = 0; i < doomed.size(); ++i) {  // NOLINT: a destructor can move the list.
      const std::unique_ptr<HostData> data = std::move(heap_.host_entries_[doomed[i]].data);
      heap_.free_host_entries_.push_back(doomed[i]);
    }
    doomed.clear();
    return true;
  }

  Heap& heap_;
  BlockAllocator& blocks_;
};

void Heap::pin(Word word) {
  ++roots_seen_;
  const Address block = blocks_.block_around(word & ~kMortal);
  if (block == 0) return;
  pinned_.push_back(block);
  retain(block);
}

void Heap::sweep() {
  if (is_collecting_ || !has_unclaimed()) return;
  try {
    Sweep(*this).free_unclaimed(kAllWork);
  } catch (const std::bad_alloc&) {
    // The roots could not be pinned, so the objects wait for the next sweep.
  }
  end_unpaced_sweep();
}

// Looks at the objects that have been listed since the last time. One that has been claimed leaves
// the list, so that it is looked at again if its count drops once more.
bool Heap::is_garbage_harmless() {
  while (harmless_end_ != nullptr && harmless_end_ != unclaimed_end_) {
    const Address block = *harmless_end_;
    std::uint32_t& state = blocks_.state(block);
    if (state >= kOneReference) {
      state &= ~kUnclaimed;
      *harmless_end_ = *--unclaimed_end_;
    } else if ((state & kIsWatched) == 0 && handles_of(block).count == 0) {
      ++harmless_end_;
    } else {
      return false;
    }
  }
  return harmless_end_ != nullptr;
}

void Heap::sweep_noticeable() {
  if (is_collecting_ || is_garbage_harmless()) return;
  const std::int64_t budget = budget_;
  bool has_finished = false;
  try {
    constexpr Work kStep = 1024;
    Sweep sweep(*this);
    has_finished = sweep.free_unclaimed(kStep);
    // The last go first, and once those that are watched have gone the rest may not have to.
    if (noticeable_count_ != 0 && !has_finished) {
      std::partition(unclaimed_.as<Address>(), unclaimed_end_,
                     [&](Address block) { return (blocks_.state(block) & kIsWatched) == 0; });
    }
    while (noticeable_count_ != 0 && !has_finished) has_finished = sweep.free_unclaimed(kStep);
  } catch (const std::bad_alloc&) {
    // The roots could not be pinned, so the objects wait for the next sweep.
  }
  if (!has_finished) budget_ = budget;
  end_unpaced_sweep();
}

void Heap::end_unpaced_sweep() {
  cycles_.note_shrinking();
  // A sweep refills the budget. With one after each short call, that would never run out.
  if (cycles_.is_due() && cycles_.growth() >= kLeastSweepInterval) set_budget(-1);
}

void Heap::collect() {
  if (is_collecting_) {
    // Nothing may be freed, but blocks that are free already may be waiting to be listed.
    Work work = kAllWork;
    blocks_.tidy(work);
    return;
  }
  Sweep sweep(*this);
  sweep.free_unclaimed(kAllWork);
  cycles_.begin();
  while (cycles_.is_running()) sweep.collect_cycles(kAllWork);
}

bool Heap::collect_ahead(Work work) {
  if (is_collecting_) return false;
  Sweep sweep(*this);
  // What is only pinned is in the list again at every step.
  if (!sweep.free_unclaimed(work + std::ssize(pinned_))) return true;
  if (!cycles_.is_running() && !cycles_.is_worth_beginning()) return false;
  if (!cycles_.is_running()) cycles_.begin();
  sweep.collect_cycles(work);
  return true;
}

void Heap::collect_as_needed() {
  const std::int64_t overdraft = -(budget_ + budget_bias_);
  if (overdraft <= 0 || is_collecting_) return;
  set_budget(kLeastSweepInterval);
  if (is_stressed_) return collect();
  if (!has_unclaimed() && !cycles_.is_due()) return;
  try {
    Sweep sweep(*this);
    // More than all that has been allocated can need, so what is left over shrinks.
    const auto roots = static_cast<std::int64_t>(roots_seen_);
    sweep.free_unclaimed((kLeastSweepInterval + overdraft) / 2 + roots * kWordSize);
    if (!cycles_.is_due()) return cycles_.end_step();
    if (!cycles_.is_running()) cycles_.begin();
    constexpr Work kLeastStep = Work{16} * 1024;
    sweep.collect_cycles(kLeastStep);
  } catch (const std::bad_alloc&) {
    // The garbage waits for the next sweep.
  }
}

}  // namespace ccs
