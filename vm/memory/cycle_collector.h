// Finds the objects that only refer to each other, in steps between which scripts run.
//
// Every object that can hold a handle begins as a suspect. Taking the references among suspects
// from their counts leaves those from globals and the host. What such references or the running
// frames lead to is reached. So is any suspect that gains a reference meanwhile, which is the only
// barrier that scripts pay for. The suspects that remain lose their handles, and a sweep frees
// them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "support/os/virtual_memory.h"
#include "vm/memory/block_allocator.h"

namespace ccs {

class Heap;

class CycleCollector {
 public:
  explicit CycleCollector(Heap& heap) : heap_(heap) {}

  // Pacing. A collection begins when the heap is half as large again as what survived the last, and
  // gets one unit of work for each further byte. So the heap stays within about twice what is live.

  bool is_running() const { return phase_ != Phase::Idle; }
  bool is_due() const;
  bool is_worth_beginning() const;
  // In bytes, since the last step.
  Work growth() const;
  // What the next step owes for that.
  Work take_work();
  void end_step();
  // After a sweep that is no step.
  void note_shrinking();

  // Abandons a collection that is running. It may throw std::bad_alloc.
  void begin();
  // The roots must be pinned. It stops early where a sweep has to follow.
  void advance(Work work);

  // For a suspect.
  void reach(Address block);

 private:
  enum class Phase : std::uint8_t { Idle, Count, Subtract, Mark, Clear, Sweep, Tidy };

  // Where a step has stopped in a long array.
  struct Position {
    Address block = 0;
    std::uint32_t element = 0;
  };

  class Pass;

  void enter(Phase phase);
  bool count(Work& work);
  bool subtract(Work& work);
  bool mark(Work& work);
  bool clear(Work& work);
  void finish();

  static bool is_suspect_state(std::uint32_t state);
  // A suspect's references from elsewhere. Once it is reached, the next block to be traced.
  std::uint32_t& note_on(Address block) const {
    return notes_->as<std::uint32_t>()[block / BlockAllocator::kGranule];
  }

  Heap& heap_;
  Phase phase_ = Phase::Idle;
  Address cursor_ = 0;
  Address end_ = 0;  // No suspect lies beyond this.
  Position unfinished_;
  Address untraced_ = 0;  // The first of a list.
  std::unique_ptr<VirtualMemory> notes_;

  std::size_t survivors_ = 0;  // In bytes, as are the next two.
  std::size_t after_last_step_ = 0;
  std::size_t grown_ = 0;  // During this collection.
  Work debt_ = 0;
};

}  // namespace ccs
