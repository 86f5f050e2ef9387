// Managed objects, with deferred reference counting.
//
// Only handles in globals, in objects and in the host's hands are counted. Locals, arguments and
// temporaries are not, so passing a pointer around is free. An object at count 0 is listed as
// unclaimed instead of being freed. Every so often a sweep pins whatever the running frames point
// into, and frees the other unclaimed objects, and then their children in turn. When the heap has
// doubled, cycles are collected too.
//
// An object's header lies in the arena just before it, where the engines can read it quickly and
// a damaged script can overwrite it. Counts and flags lie outside, and can be trusted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "linker/program.h"
#include "linker/type_table.h"
#include "vm/arena.h"
#include "vm/block_allocator.h"

namespace ccs {

struct ObjectHeader {
  TypeId type;
  std::uint32_t length;  // The elements of an array, or the characters of a String.
  std::uint32_t size;    // In bytes.

  // The header of null is all zeros.
  [[gnu::always_inline]] static ObjectHeader of(Memory memory, Address object) {
    return read_unaligned<ObjectHeader>(memory.at(object) - sizeof(ObjectHeader));
  }
};

// The part of an object that lives outside the arena, such as the entries of a Dictionary.
class HostData {
 public:
  virtual ~HostData() = default;
};

class Heap final : public DataSpace {
 public:
  // `pin_roots` is asked to call pin() on every word that a running frame holds.
  Heap(const Arena& arena, const TypeTable& types, std::function<void()> pin_roots);
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  // New objects are zeroed, and have count 0. Each of these may collect, or raise a fault.
  Address new_object(TypeId type, std::uint32_t size);
  Address new_array(TypeId type, std::int32_t length, std::uint32_t element_size);
  // Has room for a NUL after `size` bytes.
  Address new_string(std::uint32_t length, std::size_t size);
  Address new_host_object(TypeId type, std::unique_ptr<HostData> data);

  bool is_object(Address address) const {
    return (blocks_.state(address) & kInUse) != 0 && address == object_in(block_of(address));
  }
  ObjectHeader header(Address object) const { return ObjectHeader::of(memory_, object); }
  const ManagedType& type_of(Address object) const;
  // Null unless this is a host object.
  HostData* host_data(Address object) const;

  // The object, or null if it is not of the type.
  Address cast(Address object, TypeId type) const;

  void retain(Address object) {
    if (object == 0) return;
    std::uint32_t& state = blocks_.state(object);
    if ((state & kInUse) == 0) raise_not_an_object(object);
    state += kOneReference;
  }
  void release(Address object) {
    std::uint32_t& state = blocks_.state(object);
    if ((state & kInUse) == 0 || state < kOneReference) return;
    state -= kOneReference;
    if (state < kOneReference && (state & kUnclaimed) == 0) {
      unclaimed_.push_back(block_of(object));
      state |= kUnclaimed;
    }
  }
  void store_handle(Address place, Address object) {
    if (place >= stack_end_) {
      retain(object);
      release(memory_.load(place));
    }
    memory_.store(place, object);
  }

  // Keeps what the word may point into alive during the current collection.
  void pin(Word word);

  // Frees what has no count and is not pinned.
  void sweep();
  // Frees cycles as well.
  void collect();
  // For tests: a missed root then shows at once.
  void collect_at_every_allocation() {
    is_stressed_ = true;
    budget_ = -1;
  }

  std::size_t count_objects();

  // For memory that the host holds on a script's behalf. Charging may collect, or raise a fault.
  void charge(std::size_t bytes);
  void refund(std::size_t bytes) { blocks_.refund(bytes); }

  std::optional<Block> allocate_data(std::uint32_t size) override;
  void free_data(const Block& block) override;
  std::uint32_t stack_base() const override { return Arena::stack_begin(); }

  [[noreturn]] void raise_out_of_memory(std::uint64_t size) const;

 private:
  // The state of an object's block: these flags, and above them the count.
  static constexpr std::uint32_t kInUse = BlockAllocator::kInUse, kUnclaimed = 2, kMarked = 4,
                                 kHasHostData = 8, kOneReference = 16;

  struct HostEntry {
    Address object = 0;
    std::unique_ptr<HostData> data;
  };

  Address block_of(Address object) const {
    return object & memory_.mask & ~(BlockAllocator::kGranule - 1);
  }
  static Address object_in(Address block) { return block + Address{sizeof(ObjectHeader)}; }

  Address allocate(ObjectHeader header, std::uint64_t size);
  void collect_as_needed();
  void free_unclaimed();
  void free_cycles();
  void destroy(Address block);
  void pin_roots();
  void unpin_roots();

  template <typename Visitor>
  void for_each_child(Address block, Visitor visit) const;

  [[noreturn]] static void raise_not_an_object(Address address);

  Memory memory_;
  Address stack_end_;
  std::uint32_t memory_limit_;
  const TypeTable& types_;
  std::function<void()> pin_roots_;
  BlockAllocator blocks_;

  std::vector<Address> unclaimed_;  // Blocks whose count was 0 at some time since the last sweep.
  std::vector<Address> pinned_;
  std::size_t roots_seen_ = 0;
  std::int64_t budget_;  // The bytes that can be allocated before the next sweep.
  std::size_t next_cycle_collection_;
  bool is_stressed_ = false;

  std::vector<HostEntry> host_entries_;  // A host object has its index as its length.
  std::vector<std::uint32_t> free_host_entries_;
};

// Keeps an object alive while host code allocates more.
class Retained {
 public:
  Retained(Heap& heap, Address object) : heap_(heap), object_(object) { heap.retain(object); }
  Retained(const Retained&) = delete;
  Retained& operator=(const Retained&) = delete;
  ~Retained() { heap_.release(object_); }

  Address address() const { return object_; }

 private:
  Heap& heap_;
  Address object_;
};

// Reports an access `offset` bytes into the array, which lies outside it.
[[noreturn]] void raise_outside_array(Memory memory, Address array, std::int64_t offset);

}  // namespace ccs
