#include "vm/heap.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/fault.h"

namespace ccs {
namespace {

// Short-lived objects are reused while they are still in the processor's cache.
constexpr std::int64_t kLeastSweepInterval = std::int64_t{128} * 1024;
// A deep stack makes sweeps dear, so it makes them rare as well.
constexpr std::int64_t kSweepIntervalPerRoot = 8;
constexpr std::size_t kFirstCycleCollection = std::size_t{4} << 20;

}  // namespace

Heap::Heap(const Arena& arena, const TypeTable& types, std::function<void()> pin_roots)
    : memory_(arena.memory()),
      stack_end_(arena.pages_begin()),
      memory_limit_(arena.size()),
      types_(types),
      pin_roots_(std::move(pin_roots)),
      blocks_(arena),
      budget_(kLeastSweepInterval),
      next_cycle_collection_(kFirstCycleCollection) {}

// Host data may give back memory or release objects as it goes, so it goes first.
Heap::~Heap() {
  for (HostEntry& entry : host_entries_) entry.data.reset();
}

inline Address Heap::allocate(ObjectHeader header, std::uint64_t size) {
  if (size >= memory_limit_) raise_out_of_memory(size);
  const auto block_size = static_cast<std::uint32_t>(sizeof header + size);
  budget_ -= block_size;
  if (budget_ < 0) collect_as_needed();

  Address block = blocks_.allocate(block_size);
  if (block == 0) [[unlikely]] {
    collect();
    block = blocks_.allocate(block_size);
    if (block == 0) raise_out_of_memory(size);
  }
  memory_.store(block, header);
  unclaimed_.push_back(block);
  blocks_.state(block) = kInUse | kUnclaimed;
  return object_in(block);
}

Address Heap::new_object(TypeId type, std::uint32_t size) {
  return allocate({type, 0, size}, size);
}

Address Heap::new_array(TypeId type, std::int32_t length, std::uint32_t element_size) {
  if (length < 0) {
    throw Fault{FaultKind::NegativeArraySize,
                fmt::format("an array cannot have {} elements", length)};
  }
  const std::uint64_t size = std::uint64_t{to_word(length)} * element_size;
  return allocate({type, to_word(length), static_cast<std::uint32_t>(size)}, size);
}

Address Heap::new_string(std::uint32_t length, std::size_t size) {
  return allocate({TypeId::String, length, static_cast<std::uint32_t>(size)}, size + 1);
}

Address Heap::new_host_object(TypeId type, std::unique_ptr<HostData> data) {
  const Address object = allocate({}, 0);
  if (free_host_entries_.empty()) {
    free_host_entries_.push_back(static_cast<std::uint32_t>(host_entries_.size()));
    host_entries_.emplace_back();
  }
  const std::uint32_t index = free_host_entries_.back();
  free_host_entries_.pop_back();
  host_entries_[index] = {object, std::move(data)};
  memory_.store(block_of(object), ObjectHeader{type, index, 0});
  blocks_.state(object) |= kHasHostData;
  return object;
}

const ManagedType& Heap::type_of(Address object) const {
  const TypeId type = header(object).type;
  if (!is_object(object) || !types_.contains(type)) raise_not_an_object(object);
  return types_[type];
}

HostData* Heap::host_data(Address object) const {
  const std::uint32_t index = header(object).length;
  if (index >= host_entries_.size() || host_entries_[index].object != object) return nullptr;
  return host_entries_[index].data.get();
}

Address Heap::cast(Address object, TypeId type) const {
  const TypeId actual = header(object).type;
  return is_object(object) && types_.contains(actual) && types_.is_a(actual, type) ? object : 0;
}

template <typename Visitor>
void Heap::for_each_child(Address block, Visitor visit) const {
  const Address object = object_in(block);
  const ObjectHeader claimed = header(object);
  if (!types_.contains(claimed.type)) return;
  const ManagedType& type = types_[claimed.type];
  if (type.handles.empty()) return;

  const std::uint32_t size = std::min(claimed.size, block + blocks_.size_of(block) - object);
  const std::uint32_t stride = type.stride != 0 ? type.stride : std::max(size, 1U);
  for (Address element = object; object + size - element >= stride; element += stride) {
    for (const HandleRun& run : type.handles) {
      if (run.end() > stride) break;
      for (std::uint32_t i = 0; i < run.count; ++i) {
        if (const Address child = memory_.load(element + run.offset + i * kWordSize)) visit(child);
      }
    }
  }
}

void Heap::pin(Word word) {
  ++roots_seen_;
  const Address block = blocks_.block_around(word);
  if (block == 0 || (blocks_.state(block) & kMarked) != 0) return;
  pinned_.push_back(block);
  blocks_.state(block) |= kMarked;
}

void Heap::pin_roots() {
  roots_seen_ = 0;
  pin_roots_();
}

void Heap::unpin_roots() {
  for (const Address block : pinned_) {
    std::uint32_t& state = blocks_.state(block);
    state &= ~kMarked;
    if (state < kOneReference && (state & kUnclaimed) == 0) {
      unclaimed_.push_back(block);
      state |= kUnclaimed;
    }
  }
  pinned_.clear();
  const auto interval = static_cast<std::int64_t>(roots_seen_) * kSweepIntervalPerRoot;
  budget_ = is_stressed_ ? -1 : kLeastSweepInterval + interval;
}

void Heap::sweep() {
  if (unclaimed_.empty()) return;
  pin_roots();
  free_unclaimed();
  unpin_roots();
}

void Heap::collect() {
  pin_roots();
  free_unclaimed();
  free_cycles();
  free_unclaimed();  // What the host data of those cycles held.
  unpin_roots();
  blocks_.tidy();
  next_cycle_collection_ = std::max(kFirstCycleCollection, 2 * blocks_.bytes_in_use());
}

void Heap::collect_as_needed() {
  sweep();
  if (is_stressed_ || blocks_.bytes_in_use() > next_cycle_collection_) collect();
}

// A pinned object leaves the list too, and comes back when it is unpinned.
void Heap::free_unclaimed() {
  while (!unclaimed_.empty()) {
    const Address block = unclaimed_.back();
    unclaimed_.pop_back();
    std::uint32_t& state = blocks_.state(block);
    state &= ~kUnclaimed;
    if (state >= kOneReference || (state & kMarked) != 0) continue;
    for_each_child(block, [&](Address child) { release(child); });
    destroy(block);
  }
}

// With the references between objects taken away, the counts that are left come from globals and
// from the host. Whatever those objects and the pinned ones lead to is alive.
void Heap::free_cycles() {
  const auto for_each_live_child = [&](Address block, auto visit) {
    for_each_child(block, [&](Address child) {
      if (std::uint32_t& state = blocks_.state(child); (state & kInUse) != 0) visit(child, state);
    });
  };
  blocks_.for_each_block([&](Address block) {
    for_each_live_child(block, [](Address, std::uint32_t& state) { state -= kOneReference; });
  });

  std::vector<Address> reached = pinned_;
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
        reach(block_of(child), state);
      });
    }
  });

  blocks_.for_each_block([&](Address block) {
    if ((blocks_.state(block) & kMarked) == 0) return destroy(block);
    blocks_.state(block) &= ~kMarked;
  });
  for (const Address block : pinned_) blocks_.state(block) |= kMarked;
}

inline void Heap::destroy(Address block) {
  if ((blocks_.state(block) & kHasHostData) != 0 && host_data(object_in(block)) != nullptr) {
    const std::uint32_t index = header(object_in(block)).length;
    host_entries_[index] = {};
    free_host_entries_.push_back(index);
  }
  blocks_.free(block);
}

std::size_t Heap::count_objects() {
  std::size_t count = 0;
  blocks_.for_each_block([&](Address) { ++count; });
  return count;
}

void Heap::charge(std::size_t bytes) {
  budget_ -= static_cast<std::int64_t>(bytes);
  if (budget_ < 0) collect_as_needed();
  if (blocks_.charge(bytes)) return;
  collect();
  if (!blocks_.charge(bytes)) raise_out_of_memory(bytes);
}

std::optional<DataSpace::Block> Heap::allocate_data(std::uint32_t size) {
  const Address address = blocks_.allocate_pages(size);
  if (address == 0) return std::nullopt;
  return Block{address, memory_.range(address, size)};
}

void Heap::free_data(const Block& block) {
  blocks_.free_pages(block.address, static_cast<std::uint32_t>(block.bytes.size()));
}

void Heap::raise_out_of_memory(std::uint64_t size) const {
  constexpr double kMegabyte = 1 << 20;
  throw Fault{FaultKind::OutOfMemory,
              fmt::format("{} more bytes would exceed the memory limit of {:g} MB", size,
                          memory_limit_ / kMegabyte)};
}

void Heap::raise_not_an_object(Address address) {
  throw Fault{FaultKind::InvalidAddress,
              fmt::format("address {:#x} is not that of a managed object", address)};
}

void raise_outside_array(Memory memory, Address array, std::int64_t offset) {
  if (array == 0) raise_null_pointer();
  const ObjectHeader header = ObjectHeader::of(memory, array);
  const std::int64_t element_size = std::max(header.size / std::max(header.length, 1U), 1U);
  const std::int64_t rounding = offset < 0 ? element_size - 1 : 0;
  raise_index_out_of_range((offset - rounding) / element_size, header.length);
}

}  // namespace ccs
