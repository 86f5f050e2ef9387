// Makes the objects of a snapshot, beside those that the engine has. An object is made when a
// handle first asks for it, so what only dropped variables led to is never made.
//
// Nothing that was there before is changed until commit(). Without that, all that was made is
// garbage. In a reload, an object whose type is unchanged is kept, and only its handles may change.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ccscript/saves.h"
#include "runtime/saves/targets.h"

namespace ccs::saves {

// The objects in the heap that a snapshot was taken of. There are none for a restore.
struct Originals {
  std::span<const Address> addresses{};  // By id, less 1.
  // They have lived through reloads since, and so are newer than their records.
  bool are_up_to_date = false;
};

class ObjectBuilder {
 public:
  // Nothing may be freed for as long as this is in use.
  ObjectBuilder(const Snapshot& snapshot, Originals originals, Catalog& catalog,
                const Matching& matching, Converter& converter, Losses& losses);

  // Null if the object is lost, or cannot be held so. It is empty until fill_all().
  Address object_for(ObjectId id, const Holder& holder);
  // For a frame: where a place within an object that has been made has gone.
  std::optional<std::uint32_t> map_offset(ObjectId id, std::uint32_t offset);
  void fill_all();

  Address original_of(ObjectId id) const { return originals_.empty() ? 0 : originals_[id - 1]; }
  // Null unless object_for() has given it.
  Address made_object(ObjectId id) const { return made_[id - 1].object; }
  // The same, or else an original that needs no converting.
  Address surviving_object(ObjectId id) const;
  // Null unless the object is a struct or an array that was converted from its record.
  const Plan* plan_that_made(ObjectId id) const;
  // For an original that is up to date: its layout in the catalog, or that of its elements.
  std::optional<LayoutId> layout_of_survivor(ObjectId id);

  // Null for a destroyed entity too.
  Object reference_to(Address object) const;

  // Only the system's running out of memory can stop this.
  void commit();
  // Calls the host, so it comes when all else is in place.
  void connect_entities();

 private:
  struct Made {
    Address object = 0;
    std::uint32_t target = kNone;  // kNone until it has been tried.
  };
  struct Entity {
    ObjectId id;
    Object object;
    std::vector<std::uint8_t> fields;
    std::vector<Object> references{};
  };
  struct ResolvedCallee {
    std::optional<Word> index{};  // In the table of delegates. Nothing if the function is lost.
    LayoutId owner{};
    Subject subject{};
  };

  Address find_or_make(ObjectId id, const Holder& holder);
  bool fits(Address original, const Target& target) const;
  Address make_plain(ObjectId id, ByteSpan body, const Target& target);
  void fill_plain(ByteSpan body, const Target& target, Address object);
  void revise(ByteSpan body, const Target& target, Address object);

  // These are in host_objects.cpp.
  Address make_other(ObjectId id, ByteSpan body, const ObjectType& type);
  Address make_table(const TableBody& body, const ObjectType& type);
  Address make_file(ByteSpan body);
  Address make_delegate(ObjectId id, const DelegateBody& body);
  const ResolvedCallee& resolve(const Callee& callee);
  Address make_entity(ObjectId id, ByteSpan body, const ObjectType& type);
  Object find_fixed_entity(const std::string& name);
  Object unserialise(const EntityBody& body, const std::string& type);
  void find_references(std::size_t entity);

  const Snapshot& snapshot_;
  std::span<const Address> originals_;
  bool originals_are_up_to_date_;
  Catalog& catalog_;
  EngineState& state_;
  Heap& heap_;
  Memory memory_;
  const Matching& matching_;
  Converter& converter_;
  Losses& losses_;
  Targets targets_;
  std::vector<Made> made_;  // By id, less 1.
  std::vector<ObjectId> unfilled_;
  std::vector<std::pair<Address, Address>> revisions_;  // Handles in kept objects: place and value.
  std::vector<Entity> entities_;
  std::size_t entities_filled_ = 0;
  std::unordered_map<std::string, Address> fixed_entities_;
  std::map<const Callee*, ResolvedCallee> callees_;
  std::map<std::pair<LayoutId, LayoutId>, const Plan*> field_plans_;
};

}  // namespace ccs::saves
