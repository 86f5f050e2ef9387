// Managed objects, with deferred reference counting.
//
// Only handles in globals, in objects and in the host's hands are counted. Locals, arguments and
// temporaries are not, so passing a pointer around is free. An object at count 0 is listed as
// unclaimed instead of being freed. Every so often a sweep pins whatever the running frames point
// into, and frees the other unclaimed objects, and then their children in turn. heap.cpp makes
// objects, sweep.cpp frees them, and cycle_collector.h finds those that only refer to each other.
//
// An object's header lies in the arena just before it, where the tiers can read it quickly and
// a damaged script can overwrite it. Counts and flags lie outside, and can be trusted.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "linker/program.h"
#include "linker/type_table.h"
#include "vm/memory/arena.h"
#include "vm/memory/block_allocator.h"
#include "vm/memory/cycle_collector.h"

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

// The part of an object that lives outside the arena, such as the entries of a Dictionary. Its
// destructor may release and make objects, but must not run script.
class HostData {
 public:
  explicit HostData(bool of_entity = false) : is_entity(of_entity) {}
  virtual ~HostData() = default;

  // The object has been freed, and the destructor will follow. This must not use the heap.
  virtual void detach() {}

  const bool is_entity;  // Every call of a bound method asks, so it must be quicker than typeid.
};

class Heap final : public DataSpace {
 public:
  // The address of a host object with fields has this bit, which masking drops. It makes the
  // address negative, so one comparison finds both null and the objects that can be dead.
  static constexpr Address kMortal = 1U << 31;

  // `pin_roots` is asked to call pin() on every word that a running frame holds.
  Heap(const Arena& arena, const TypeTable& types, std::function<void()> pin_roots);
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  // New objects are zeroed, and have count 0. Each of these may collect, or raise a fault.
  Address new_object(TypeId type, std::uint32_t size);
  Address new_array(TypeId type, std::int32_t length, std::uint32_t element_size);
  // Only the NUL after its `size` bytes is written.
  Address new_string(std::uint32_t length, std::size_t size);
  Address new_host_object(TypeId type, std::unique_ptr<HostData> data, std::uint32_t size = 0);

  // Host objects that are never freed. They have no headers, and lie side by side as an array of
  // structs does. Gives the address of the first.
  Address new_fixed_objects(TypeId type, std::uint32_t size,
                            std::vector<std::unique_ptr<HostData>> data);

  // Not true of fixed objects.
  bool is_object(Address address) const {
    return (blocks_.state(address) & kInUse) != 0 &&
           (address & ~kMortal) == object_in(block_of(address));
  }
  ObjectHeader header(Address object) const { return ObjectHeader::of(memory_, object); }
  const ManagedType& type_of(Address object) const;
  // The object, or null if it is not of the type.
  Address cast(Address object, TypeId type) const;

  // Null unless this is a host object that is not dead.
  HostData* host_data(Address object) const {
    const std::uint32_t index = host_index_of(object);
    const bool has_entry = index < host_entries_.size() && host_entries_[index].object == object;
    return has_entry ? host_entries_[index].data.get() : fixed_data(object);
  }
  // Gives away the host data. The object stays, dead, for as long as anything refers to it.
  std::unique_ptr<HostData> kill(Address host_object);
  [[gnu::always_inline]] bool is_dead(Address address) const {
    return (blocks_.state(address) & (kInUse | kDead)) == (kInUse | kDead);
  }
  // What CHECKNULL refuses, and how.
  [[gnu::always_inline]] bool is_unusable(Address address) const {
    return as_int(address) <= 0 && (address == 0 || is_dead(address));
  }
  [[noreturn]] void raise_unusable(Address address) const;

  // Data that is destroyed along with any object but a fixed one. It must not use the heap.
  std::unique_ptr<HostData>& watcher_of(Address object);

  void retain(Address object) {
    std::uint32_t& state = blocks_.state(object);
    if ((state & kReached) != 0) {
      state += kOneReference;
    } else if (object != 0) {
      retain_with_care(object);
    }
  }
  void release(Address object) { release(block_of(object), blocks_.state(object), unclaimed_end_); }
  void store_handle(Address place, Address object);
  bool is_referenced(Address object) const { return blocks_.state(object) >= kOneReference; }

  // Keeps what the word may point into alive during the current collection.
  void pin(Word word);

  // Frees what has no count and is not pinned. Destructors call this, so it never throws. If a step
  // of the cycle collector is due, the next allocation takes it.
  void sweep();
  // Frees cycles as well, all at once.
  void collect();
  // Does some of the work that later allocations would do. Says whether there is more.
  bool collect_ahead(Work work);
  // Does what the allocations so far have made due. Allocating calls this, except during a Pause.
  void collect_as_needed();
  // Makes the next sweep come as if this many more bytes had been allocated.
  void hasten_sweep(std::size_t bytes) { budget_ -= static_cast<std::int64_t>(bytes); }

  // An object is noticeable if the host could tell when it is freed, and does not itself hold it.
  // Whoever makes such objects counts them here.
  void add_noticeable() { ++noticeable_count_; }
  void remove_noticeable() { --noticeable_count_; }
  bool may_free_noticeable() const {
    return noticeable_count_ != 0 && harmless_end_ != unclaimed_end_;
  }
  // As sweep(), but leaves to later allocations what it can without the host noticing.
  void sweep_noticeable();

  // For tests: a missed root then shows at once.
  void collect_at_every_allocation() {
    is_stressed_ = true;
    set_budget(-1);
  }
  // The listener hears of each object before it is made, with its header, where a sweep could run
  // too. It may be empty.
  void listen_to_allocations(std::function<void(const ManagedType&, std::uint32_t)> listener);
  // For shutting down. The objects stay, dead.
  void drop_all_host_data();

  // Gives the type of each object but the fixed ones, and the bytes that it takes in the arena.
  void for_each_object(const std::function<void(const ManagedType&, std::uint32_t)>& visit);

  void for_each_address(const std::function<void(Address)>& visit);

  // For saves.

  // Nothing is freed while one of these exists, so new objects need no roots.
  class Pause {
   public:
    explicit Pause(Heap& heap) : heap_(heap), was_collecting_(heap.is_collecting_) {
      heap.is_collecting_ = true;
    }
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause() { heap_.is_collecting_ = was_collecting_; }

   private:
    Heap& heap_;
    bool was_collecting_;
  };

  std::size_t bytes_in_use() const { return blocks_.bytes_in_use(); }
  // The size that an object can have at most, whatever its header says.
  std::uint32_t capacity_of(Address object) const {
    return blocks_.size_of(block_of(object)) - std::uint32_t{sizeof(ObjectHeader)};
  }
  // The object, fixed or not, that a word points into, or null.
  Address object_around(Word word) const;
  // In the order in which they were made.
  std::vector<Address> fixed_objects() const;
  // Those that have a watcher.
  std::vector<Address> watched_objects() const;
  // Where handles have been stored in a block of data, in order.
  std::vector<Address> handle_places_in(const Block& block) const;

  // For memory that the host holds on a script's behalf. Charging may collect, or raise a fault.
  void charge(std::size_t bytes);
  bool charge_if_there_is_room(std::size_t bytes) { return blocks_.charge(bytes); }
  void refund(std::size_t bytes) { blocks_.refund(bytes); }

  std::optional<Block> allocate_data(std::uint32_t size) override;
  // For use between a caller and its callee, where the arguments would not be found as roots.
  std::optional<Block> allocate_data_without_collecting(std::uint32_t size);
  // Releases the handles that were stored in the block.
  void free_data(const Block& block) override;
  std::uint32_t stack_base() const override { return Arena::stack_begin(); }

  [[noreturn]] void raise_out_of_memory(std::uint64_t size) const;

 private:
  // Native code does the common cases of allocate() and store_handle() by itself.
  friend struct jit::HeapLayout;
  friend class CycleCollector;

  // The state of an object's block: these flags, and above them the count.
  static constexpr std::uint32_t kInUse = BlockAllocator::kInUse;
  static constexpr std::uint32_t kUnclaimed = 2;
  // Only the cycle collector's suspects lack this, and so do free blocks.
  static constexpr std::uint32_t kReached = 4;
  static constexpr std::uint32_t kIsWatched = 8;  // It has host data or a watcher.
  static constexpr std::uint32_t kDead = 16;
  static constexpr std::uint32_t kOneReference = 32;

  // Short-lived objects are reused while they are still in the processor's cache.
  static constexpr std::int64_t kLeastSweepInterval = std::int64_t{128} * 1024;

  struct HostEntry {
    Address object = 0;
    std::unique_ptr<HostData> data;
  };
  struct FixedObjects {
    Address first;
    std::uint32_t size;
    TypeId type;
    std::vector<std::unique_ptr<HostData>> data;
  };
  class Scanner;
  class Sweep;

  Address block_of(Address object) const {
    return object & memory_.mask & ~(BlockAllocator::kGranule - 1);
  }
  static Address object_in(Address block) { return block + Address{sizeof(ObjectHeader)}; }

  // The handles of an object lie in `count` elements of `stride` bytes. A struct is one element.
  struct Handles {
    std::span<const HandleRun> runs{};
    std::uint32_t stride = 0;
    std::uint32_t count = 0;
  };
  [[gnu::always_inline]] Handles handles_of(Address block) const {
    const ObjectHeader claimed = header(object_in(block));
    if (!types_.contains(claimed.type)) return {};
    const ManagedType& type = types_[claimed.type];
    if (type.handles.empty()) return {};
    const std::uint32_t size =
        std::min(claimed.size, blocks_.size_of(block) - Word{sizeof claimed});
    return type.stride == 0 ? Handles{type.handles, size, 1}
                            : Handles{type.handles, type.stride, size / type.stride};
  }
  // Calls visit(place, child) for the children in one element.
  template <typename Visitor>
  [[gnu::always_inline]] void for_each_child(Address block, const Handles& handles,
                                             std::uint32_t element, Work& work,
                                             Visitor visit) const {
    // Copies, as the compiler cannot know that a visitor leaves the originals alone.
    const Memory memory = memory_;
    const Address start = object_in(block) + element * handles.stride;
    for (const HandleRun run : handles.runs) {
      if (run.end() > handles.stride) break;
      work -= run.count;
      const Address end = start + static_cast<Address>(run.end());
      for (Address place = start + run.offset; place != end; place += kWordSize) {
        if (const Address child = memory.load(place); child != 0) visit(place, child);
      }
    }
  }

  void retain_with_care(Address object);
  bool is_garbage_harmless();
  void end_unpaced_sweep();
  bool has_unclaimed() const { return unclaimed_end_ != unclaimed_.as<Address>(); }
  void list_as_unclaimed(Address block, std::uint32_t& state) {
    list_as_unclaimed(block, state, unclaimed_end_);
  }
  static void list_as_unclaimed(Address block, std::uint32_t& state, Address*& list_end) {
    if ((state & kUnclaimed) != 0) return;
    *list_end++ = block;
    state |= kUnclaimed;
  }
  static void release(Address block, std::uint32_t& state, Address*& list_end) {
    if ((state & kInUse) == 0 || state < kOneReference) return;
    state -= kOneReference;
    if (state < kOneReference) list_as_unclaimed(block, state, list_end);
  }

  std::uint32_t& host_index_of(Address object) const {
    return host_indices_.as<std::uint32_t>()[block_of(object) / BlockAllocator::kGranule];
  }

  Address allocate(ObjectHeader header, std::uint64_t size);
  void prepare_to_allocate(TypeId type, std::uint32_t bytes);
  void set_budget(std::int64_t bytes) { budget_ = bytes - budget_bias_; }
  void add_host_entry();
  HostData* fixed_data(Address object) const;
  std::optional<TypeId> find_type(Address object) const;
  [[noreturn]] static void raise_not_an_object(Address address);

  Memory memory_;
  Address pages_begin_;  // Handles below this lie on the stack.
  std::uint32_t memory_limit_;
  const TypeTable& types_;
  std::function<void()> pin_roots_;
  BlockAllocator blocks_;
  // A bit for each byte of the arena, set where a handle was stored outside an object. Objects
  // from AGS 3.6 do not say which of their globals are pointers.
  VirtualMemory handle_places_;

  // Blocks whose count was 0 at some time since the last sweep. There is room for every block.
  VirtualMemory unclaimed_;
  Address* unclaimed_end_;
  // Up to here they have no host data, watcher or handles. Null if that may have changed.
  Address* harmless_end_ = unclaimed_end_;
  std::vector<Address> pinned_;  // Each has one more count for that.
  std::size_t roots_seen_ = 0;
  std::int64_t budget_ = kLeastSweepInterval;  // The bytes to allocate before the next sweep.
  // While there is a listener, this much is missing from the budget. So every allocation takes the
  // slow path, and the fast one has nothing more to check.
  std::int64_t budget_bias_ = 0;
  CycleCollector cycles_{*this};
  bool is_collecting_ = false;
  bool is_stressed_ = false;

  std::vector<HostEntry> host_entries_;
  VirtualMemory host_indices_;  // By block. It means nothing unless that entry names the object.
  // These two have room for every entry, so that freeing needs no memory.
  std::vector<std::uint32_t> free_host_entries_;
  std::vector<std::uint32_t> doomed_host_entries_;
  std::vector<FixedObjects> fixed_objects_;  // Their pages have the index, plus 1, as their label.
  std::unordered_map<Address, std::unique_ptr<HostData>> watchers_;  // By block.
  std::size_t noticeable_count_ = 0;
  std::function<void(const ManagedType&, std::uint32_t)> allocation_listener_;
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
