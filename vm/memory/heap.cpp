#include "vm/memory/heap.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <climits>

#include "vm/base/fault.h"

namespace ccs {

Heap::Heap(const Arena& arena, const TypeTable& types, std::function<void()> pin_roots)
    : memory_(arena.memory()),
      pages_begin_(arena.pages_begin()),
      memory_limit_(arena.size()),
      types_(types),
      pin_roots_(std::move(pin_roots)),
      blocks_(arena),
      handle_places_(memory_.mask / CHAR_BIT + 1),
      unclaimed_(arena.size() / BlockAllocator::kGranule * sizeof(Address)),
      unclaimed_end_(unclaimed_.as<Address>()),
      host_indices_((memory_.mask / BlockAllocator::kGranule + 1) * sizeof(std::uint32_t)) {}

// Host data may give back memory or release objects as it goes, so it goes first.
Heap::~Heap() { drop_all_host_data(); }

[[gnu::always_inline]] inline Address Heap::allocate(ObjectHeader header, std::uint64_t size) {
  if (size >= memory_limit_) raise_out_of_memory(size);
  const auto block_size = static_cast<std::uint32_t>(sizeof header + size);
  budget_ -= block_size;
  if (budget_ < 0) [[unlikely]] {
    prepare_to_allocate(header.type, block_size);
  }
  Address block = blocks_.allocate(block_size);
  if (block == 0) [[unlikely]] {
    collect();
    block = blocks_.allocate(block_size);
    if (block == 0) raise_out_of_memory(size);
  }
  if (header.type == TypeId::String) {
    memory_.store(block + block_size - 1, '\0');
  } else {
    blocks_.clear(block, block_size);
  }
  memory_.store(block, header);
  *unclaimed_end_++ = block;
  blocks_.state(block) = kInUse | kUnclaimed | kReached;
  return object_in(block);
}

[[gnu::noinline]] void Heap::prepare_to_allocate(TypeId type, std::uint32_t bytes) {
  if (allocation_listener_) allocation_listener_(types_[type], bytes);
  collect_as_needed();
}

void Heap::listen_to_allocations(std::function<void(const ManagedType&, std::uint32_t)> listener) {
  constexpr std::int64_t kMoreThanAnyBudget = std::int64_t{1} << 48;
  const std::int64_t budget = budget_ + budget_bias_;
  allocation_listener_ = std::move(listener);
  budget_bias_ = allocation_listener_ ? kMoreThanAnyBudget : 0;
  set_budget(budget);
}

Address Heap::new_object(TypeId type, std::uint32_t size) {
  return allocate({type, 0, size}, size);
}

Address Heap::new_array(TypeId type, std::int32_t length, std::uint32_t element_size) {
  if (length < 0) {
    throw Fault{Problem::NegativeArraySize,
                fmt::format("an array cannot have {} elements", length)};
  }
  const std::uint64_t size = std::uint64_t{to_word(length)} * element_size;
  return allocate({type, to_word(length), static_cast<std::uint32_t>(size)}, size);
}

Address Heap::new_string(std::uint32_t length, std::size_t size) {
  return allocate({TypeId::String, length, static_cast<std::uint32_t>(size)}, size + 1);
}

Address Heap::new_host_object(TypeId type, std::unique_ptr<HostData> data, std::uint32_t size) {
  const Address object = allocate({type, 0, size}, size) | (size != 0 ? kMortal : 0);
  if (free_host_entries_.empty()) add_host_entry();
  const std::uint32_t index = free_host_entries_.back();
  free_host_entries_.pop_back();
  host_entries_[index].object = object;
  host_entries_[index].data.swap(data);
  host_index_of(object) = index;
  blocks_.state(object) |= kIsWatched;
  return object;
}

[[gnu::noinline]] void Heap::add_host_entry() {
  const std::size_t room = std::bit_ceil(host_entries_.size() + 1);
  free_host_entries_.reserve(room);
  doomed_host_entries_.reserve(room);
  host_entries_.emplace_back();
  free_host_entries_.push_back(static_cast<std::uint32_t>(host_entries_.size() - 1));
}

Address Heap::new_fixed_objects(TypeId type, std::uint32_t size,
                                std::vector<std::unique_ptr<HostData>> data) {
  const std::uint64_t total = std::max<std::uint64_t>(std::uint64_t{size} * data.size(), 1);
  const Address first =
      total < memory_limit_ ? blocks_.allocate_pages(static_cast<Word>(total)) : 0;
  if (first == 0) raise_out_of_memory(total);
  fixed_objects_.push_back({first, size, type, std::move(data)});
  blocks_.label_pages(first, static_cast<Word>(total), static_cast<Word>(fixed_objects_.size()));
  return first;
}

HostData* Heap::fixed_data(Address object) const {
  const std::uint32_t label = blocks_.label_at(object);
  if (label == 0) return nullptr;
  const FixedObjects& objects = fixed_objects_[label - 1];
  const std::uint32_t offset = object - objects.first;
  const std::uint32_t index = offset / objects.size;
  return offset % objects.size == 0 && index < objects.data.size() ? objects.data[index].get()
                                                                   : nullptr;
}

std::optional<TypeId> Heap::find_type(Address object) const {
  if (is_object(object) && types_.contains(header(object).type)) return header(object).type;
  if (fixed_data(object) == nullptr) return std::nullopt;
  return fixed_objects_[blocks_.label_at(object) - 1].type;
}

const ManagedType& Heap::type_of(Address object) const {
  const std::optional<TypeId> type = find_type(object);
  if (!type) raise_not_an_object(object);
  return types_[*type];
}

Address Heap::cast(Address object, TypeId type) const {
  const std::optional<TypeId> actual = find_type(object);
  return actual && types_.is_a(*actual, type) ? object : 0;
}

std::unique_ptr<HostData> Heap::kill(Address host_object) {
  if (!is_object(host_object) || host_data(host_object) == nullptr) return nullptr;
  blocks_.state(host_object) |= kDead;
  return std::move(host_entries_[host_index_of(host_object)].data);
}

void Heap::drop_all_host_data() {
  for (std::size_t index = 0; index < host_entries_.size(); ++index) {  // NOLINT: it can grow.
    const std::unique_ptr<HostData> data = std::move(host_entries_[index].data);
  }
  std::exchange(watchers_, {}).clear();
  for (FixedObjects& objects : fixed_objects_) objects.data.clear();
}

std::unique_ptr<HostData>& Heap::watcher_of(Address object) {
  if (!is_object(object)) raise_not_an_object(object);
  std::uint32_t& state = blocks_.state(object);
  if ((state & (kUnclaimed | kIsWatched)) == kUnclaimed) harmless_end_ = nullptr;
  state |= kIsWatched;
  return watchers_[block_of(object)];
}

[[gnu::noinline]] void Heap::retain_with_care(Address object) {
  if ((blocks_.state(object) & kInUse) != 0) {
    cycles_.reach(block_of(object));
    blocks_.state(object) += kOneReference;
  } else if (fixed_data(object) == nullptr) {
    raise_not_an_object(object);
  }
}

void Heap::store_handle(Address place, Address object) {
  place &= memory_.mask;
  if (place >= pages_begin_) {
    retain(object);
    release(memory_.load(place));
    if (blocks_.size_of(place) == 0) {
      handle_places_.as<std::uint8_t>()[place / CHAR_BIT] |=
          static_cast<std::uint8_t>(1U << place % CHAR_BIT);
    }
  }
  memory_.store(place, object);
}

void Heap::for_each_object(const std::function<void(const ManagedType&, std::uint32_t)>& visit) {
  blocks_.for_each_block([&](Address block) {
    visit(types_[find_type(object_in(block)).value_or(TypeId::UntypedObject)],
          blocks_.size_of(block));
  });
}

void Heap::for_each_address(const std::function<void(Address)>& visit) {
  blocks_.for_each_block([&](Address block) { visit(object_in(block)); });
}

Address Heap::object_around(Word word) const {
  if (const Address block = blocks_.block_around(word & ~kMortal); block != 0) {
    return object_in(block) | (word & kMortal);
  }
  const std::uint32_t label = blocks_.label_at(word);
  if (label == 0) return 0;
  const FixedObjects& objects = fixed_objects_[label - 1];
  const Address object = word - (word - objects.first) % objects.size;
  return fixed_data(object) != nullptr ? object : 0;
}

std::vector<Address> Heap::fixed_objects() const {
  std::vector<Address> all;
  for (const FixedObjects& objects : fixed_objects_) {
    for (Word i = 0; i < objects.data.size(); ++i) all.push_back(objects.first + i * objects.size);
  }
  return all;
}

std::vector<Address> Heap::watched_objects() const {
  std::vector<Address> all;
  for (const auto& [block, watcher] : watchers_) {
    if (watcher != nullptr) all.push_back(object_in(block));
  }
  return all;
}

std::vector<Address> Heap::handle_places_in(const Block& block) const {
  std::vector<Address> places;
  const auto size = static_cast<std::uint32_t>(block.bytes.size());
  for (Address group = block.address; group < block.address + size; group += CHAR_BIT) {
    std::uint8_t bits = handle_places_.as<std::uint8_t>()[group / CHAR_BIT];
    for (Address place = group; bits != 0; bits >>= 1, ++place) {
      if ((bits & 1) != 0) places.push_back(place);
    }
  }
  return places;
}

void Heap::charge(std::size_t bytes) {
  budget_ -= static_cast<std::int64_t>(bytes);
  if (budget_ < 0) collect_as_needed();
  if (blocks_.charge(bytes)) return;
  collect();
  if (!blocks_.charge(bytes)) raise_out_of_memory(bytes);
}

std::optional<DataSpace::Block> Heap::allocate_data(std::uint32_t size) {
  if (const std::optional<Block> block = allocate_data_without_collecting(size)) return block;
  collect();
  return allocate_data_without_collecting(size);
}

std::optional<DataSpace::Block> Heap::allocate_data_without_collecting(std::uint32_t size) {
  const Address address = blocks_.allocate_pages(size);
  if (address == 0) return std::nullopt;
  return Block{address, memory_.range(address, size)};
}

void Heap::free_data(const Block& block) {
  for (const Address place : handle_places_in(block)) {
    release(memory_.load(place));
    handle_places_.as<std::uint8_t>()[place / CHAR_BIT] = 0;
  }
  blocks_.free_pages(block.address, static_cast<std::uint32_t>(block.bytes.size()));
}

void Heap::raise_unusable(Address address) const {
  if (address == 0) raise_null_pointer();
  throw Fault{Problem::DestroyedObject,
              fmt::format("the {} has been destroyed", type_of(address).name)};
}

void Heap::raise_out_of_memory(std::uint64_t size) const {
  constexpr double kMegabyte = 1 << 20;
  throw Fault{Problem::OutOfMemory,
              fmt::format("{} more bytes would exceed the memory limit of {:g} MB", size,
                          memory_limit_ / kMegabyte)};
}

void Heap::raise_not_an_object(Address address) {
  throw Fault{Problem::InvalidAddress,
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
