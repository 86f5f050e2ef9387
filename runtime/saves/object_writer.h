// Numbers the objects that it is shown and all that they lead to, and writes a record for each.
//
// It is one pass, breadth first: an object gets its id when it is first seen, from a side table
// with a word for each granule of the arena, and its record is its bytes with ids for handles.
#pragma once

#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/saves/catalog.h"
#include "runtime/saves/shapes.h"
#include "support/os/virtual_memory.h"

namespace ccs::saves {

// A reload leaves what is the host's or the library's where it is, and so needs no record of it.
enum class Purpose { Save, Reload };

class ObjectWriter {
 public:
  // Nothing may be freed for as long as this is in use.
  ObjectWriter(Catalog& catalog, Snapshot& snapshot, Purpose purpose);

  // 0 for what is no object. `slot` is the layout of the handle.
  [[gnu::always_inline]] ObjectId id_of(Address object, LayoutId slot) {
    if (object == 0) return 0;
    if (!heap_.is_object(object)) [[unlikely]] {
      return id_of_fixed(object);
    }
    ObjectId& id = ids_.as<ObjectId>()[(object & memory_.mask) / BlockAllocator::kGranule];
    if (id == 0) return id = add(object, slot);
    if (found_[id - 1].slot != slot && is_untyped(heap_.header(object).type)) {
      second_opinions_.emplace_back(id, slot);
    }
    return id;
  }
  // A String serves wherever a literal does, so a literal is saved as one.
  ObjectId id_of_literal(Address text);

  // Whether it is an entity that the host leaves out of saves.
  bool is_excluded(Address object) const;

  // Copies bytes into the snapshot, and gives their position. They must not come between objects.
  std::uint32_t write_value(Address address, LayoutId layout);
  // Of all that have been given an id so far.
  void write_records();

  // By id, less 1. Null for a literal.
  std::vector<Address> addresses() const;

 private:
  struct Found {
    Address object;
    LayoutId slot;
  };

  static constexpr LayoutId kLiteral{kNone};
  static constexpr std::uint32_t kStringType = 0, kDelegateType = 1;

  ObjectId add(Address object, LayoutId slot) {
    found_.push_back({object, slot});
    return static_cast<ObjectId>(found_.size());
  }
  ObjectId id_of_fixed(Address object);

  void write_record(Found found);
  std::uint32_t write_body(Found found);
  std::uint32_t write_plain_body(Found found, ObjectHeader header);
  std::uint32_t write_host_body(Address object);
  std::uint32_t write_delegate(Address delegate);
  std::uint32_t write_entity(Address object);
  void translate(std::uint8_t* bytes, const std::vector<Slot>& slots);
  void reconsider(ObjectId id, LayoutId slot);
  std::uint32_t host_type(ObjectType::Kind kind, Address object, LayoutId layout = {});

  Catalog& catalog_;
  EngineState& state_;
  Heap& heap_;
  Memory memory_;
  Snapshot& snapshot_;
  Purpose purpose_;
  Shapes shapes_;
  VirtualMemory ids_;
  std::vector<Found> found_;
  std::unordered_map<Address, ObjectId> other_ids_;  // Of fixed entities and literals.
  std::unordered_map<Address, std::string> fixed_names_;
  // An untyped object was met again, by a handle that may say more of it.
  std::vector<std::pair<ObjectId, LayoutId>> second_opinions_;
  std::map<std::tuple<ObjectType::Kind, TypeId, LayoutId>, std::uint32_t> host_types_;
  // By the index in a delegate: that among the callees, and the type of the object.
  std::unordered_map<Word, std::pair<std::uint32_t, LayoutId>> callees_;
};

// Adds the waiting tasks to a snapshot. The objects that only tasks hold get their ids, but no
// records yet.
void write_tasks(Catalog& catalog, ObjectWriter& objects, Snapshot& snapshot);

}  // namespace ccs::saves
