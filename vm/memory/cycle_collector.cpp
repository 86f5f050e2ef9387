#include "vm/memory/cycle_collector.h"

#include <algorithm>
#include <utility>

#include "vm/memory/heap.h"
#include "vm/memory/scanner.h"

namespace ccs {
namespace {

constexpr std::size_t kSmallHeap = std::size_t{4} << 20;  // It is not worth a collection.
constexpr Work kGreatestStep = Work{192} * 1024;

}  // namespace

bool CycleCollector::is_due() const {
  return is_running() || heap_.bytes_in_use() > std::max(kSmallHeap, survivors_ + survivors_ / 2);
}

bool CycleCollector::is_worth_beginning() const {
  return heap_.bytes_in_use() > std::max(kSmallHeap / 2, survivors_ + survivors_ / 4);
}

Work CycleCollector::growth() const {
  return static_cast<Work>(std::max(heap_.bytes_in_use(), after_last_step_) - after_last_step_);
}

// The debt of a large allocation is paid in several steps, unless that has let the heap run away.
Work CycleCollector::take_work() {
  grown_ += static_cast<std::size_t>(growth());
  debt_ += growth();
  const bool is_behind = grown_ > std::max(kSmallHeap, survivors_);
  const Work paid = is_behind ? debt_ : std::min(debt_, kGreatestStep);
  debt_ -= paid;
  return paid;
}

void CycleCollector::end_step() { after_last_step_ = heap_.bytes_in_use(); }

void CycleCollector::note_shrinking() {
  after_last_step_ = std::min(after_last_step_, heap_.bytes_in_use());
}

void CycleCollector::begin() {
  const Address end = heap_.blocks_.top();
  const std::size_t size = end / BlockAllocator::kGranule * sizeof(std::uint32_t);
  if (notes_ == nullptr || notes_->size() < size) {
    notes_ = std::make_unique<VirtualMemory>(size + size / 2);
  }
  end_ = end;
  untraced_ = 0;
  grown_ = 0;
  debt_ = 0;
  end_step();
  enter(Phase::Count);
}

void CycleCollector::enter(Phase phase) {
  phase_ = phase;
  cursor_ = heap_.pages_begin_;
  unfinished_ = {};
}

void CycleCollector::advance(Work work) {
  if (phase_ == Phase::Sweep) {
    heap_.blocks_.begin_tidying();
    enter(Phase::Tidy);
  }
  if (phase_ == Phase::Tidy && heap_.blocks_.tidy(work)) return finish();
  if (phase_ == Phase::Count && count(work)) enter(Phase::Subtract);
  if (phase_ == Phase::Subtract && subtract(work)) enter(Phase::Mark);
  if (phase_ == Phase::Mark && mark(work)) {
    // A weak reference must not bring back an object that is losing its handles.
    std::erase_if(heap_.watchers_, [&](const auto& watched) {
      return is_suspect_state(heap_.blocks_.state(watched.first));
    });
    enter(Phase::Clear);
  }
  if (phase_ == Phase::Clear && clear(work)) enter(Phase::Sweep);
}

// What has been allocated meanwhile may be garbage already.
void CycleCollector::finish() {
  survivors_ = heap_.bytes_in_use() - std::min(grown_, heap_.bytes_in_use());
  enter(Phase::Idle);
}

inline bool CycleCollector::is_suspect_state(std::uint32_t state) {
  return (state & (Heap::kInUse | Heap::kReached)) == Heap::kInUse;
}

// Before the subtraction it needs no tracing, as its references will stay in the counts.
void CycleCollector::reach(Address block) {
  heap_.blocks_.state(block) |= Heap::kReached;
  if (phase_ == Phase::Subtract || phase_ == Phase::Mark) {
    note_on(block) = std::exchange(untraced_, block);
  }
}

// What one phase does in one step. It is a local for the same reason as its scanner.
class CycleCollector::Pass {
 public:
  Pass(CycleCollector& collector, Work& work)
      : collector_(collector),
        heap_(collector.heap_),
        scanner_(heap_),
        notes_(&collector.note_on(0)),
        all_work_(work),
        work_(work) {}
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  ~Pass() { all_work_ = work_; }

  // Each says whether the phase has ended.

  bool count() {
    return walk([&](Address block) {
      std::uint32_t& state = scanner_.state(block);
      if (heap_.handles_of(block).count == 0) {
        state |= Heap::kReached;
      } else {
        state &= ~Heap::kReached;
        note_on(block) = state / Heap::kOneReference;
      }
      return true;
    });
  }

  // A suspect has gained no reference since it was counted, so each one that is found was counted.
  bool subtract() {
    return walk([&](Address block) {
      return !is_suspect(block) || scan(block, [&](Address, Address child) {
        if (is_suspect(child)) --note_on(scanner_.block_of(child));
      });
    });
  }

  bool mark() {
    return trace() && walk([&](Address block) {
             if (!is_suspect(block) || note_on(block) == 0) return true;
             collector_.reach(block);
             return trace();
           });
  }

  bool clear() {
    const auto let_go = [&](Address place, Address child) {
      heap_.memory_.store(place, Address{0});
      heap_.release(child);
    };
    return walk([&](Address block) {
      if (!is_suspect(block)) return true;
      if (!scan(block, let_go)) return false;
      scanner_.state(block) |= Heap::kReached;
      --work_;  // For the sweep.
      return true;
    });
  }

 private:
  bool is_suspect(Address address) const { return is_suspect_state(scanner_.state(address)); }
  std::uint32_t& note_on(Address block) const { return notes_[block / BlockAllocator::kGranule]; }

  template <typename Visitor>
  bool walk(Visitor visit) {
    return heap_.blocks_.walk(collector_.cursor_, collector_.end_, work_, visit);
  }

  // Says whether it has finished with the block.
  template <typename Visitor>
  bool scan(Address block, Visitor visit) {
    Position& unfinished = collector_.unfinished_;
    if (unfinished.block == 0 && scanner_.try_children(block, work_, visit)) return true;
    const Heap::Handles handles = heap_.handles_of(block);
    std::uint32_t element = unfinished.block == block ? unfinished.element : 0;
    unfinished.block = 0;
    while (element < handles.count) {
      heap_.for_each_child(block, handles, element++, work_, visit);
      if (work_ > 0 || element == handles.count) continue;
      unfinished = {block, element};
      return false;
    }
    return true;
  }

  // A sweep may have freed a block of the list. Whatever lies there now can be traced without harm.
  bool trace() {
    Position& unfinished = collector_.unfinished_;
    Address untraced = collector_.untraced_;
    for (; (unfinished.block != 0 || untraced != 0) && work_ > 0; --work_) {
      const Address block =
          unfinished.block != 0 ? unfinished.block : std::exchange(untraced, note_on(untraced));
      if ((scanner_.state(block) & Heap::kInUse) == 0) {
        unfinished = {};
        continue;
      }
      scan(block, [&](Address, Address child) {
        if (!is_suspect(child)) return;
        scanner_.state(child) |= Heap::kReached;
        const Address reached = scanner_.block_of(child);
        note_on(reached) = std::exchange(untraced, reached);
      });
    }
    collector_.untraced_ = untraced;
    return unfinished.block == 0 && untraced == 0;
  }

  CycleCollector& collector_;
  Heap& heap_;
  Heap::Scanner scanner_;
  std::uint32_t* notes_;
  Work& all_work_;
  Work work_;
};

[[gnu::flatten]] bool CycleCollector::count(Work& work) { return Pass(*this, work).count(); }
[[gnu::flatten]] bool CycleCollector::subtract(Work& work) { return Pass(*this, work).subtract(); }
[[gnu::flatten]] bool CycleCollector::mark(Work& work) { return Pass(*this, work).mark(); }
[[gnu::flatten]] bool CycleCollector::clear(Work& work) { return Pass(*this, work).clear(); }

}  // namespace ccs
