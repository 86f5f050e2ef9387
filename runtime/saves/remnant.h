// What one reload has dropped: pieces of state and waiting tasks, with the part of that reload's
// snapshot which they need.
//
// Objects that live on are referred to weakly, so a remnant keeps no game world alive. If such an
// object has been freed by the time a piece returns, it is made again as it was at the reload.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <unordered_map>
#include <vector>

#include "runtime/saves/pieces.h"

namespace ccs::saves {

// What is left over once a snapshot has been made the engine's state.
struct Leftovers {
  const Snapshot& snapshot;
  std::uint32_t layout_count;  // Of the snapshot's own, which come before those of a catalog.
  std::vector<std::uint32_t> modules;  // The Module::index of each of the snapshot's.
  const ObjectBuilder& objects;
  Pieces pieces;
  std::vector<const SavedTask*> tasks;

  bool empty() const { return pieces.list.empty() && tasks.empty(); }
};

// Where an object is. Remnants that have the same object share this, so that they make it again
// only once.
using Whereabouts = std::shared_ptr<Weak<Object>>;

struct Remnant {
  // `find_known` gives what other remnants have for an object, or null. Nothing may be freed
  // meanwhile.
  static Remnant of(Leftovers leftovers, const std::function<Whereabouts(ObjectId)>& find_known);

  // By id, less 1: where each object is now. Null for those that exist only as records.
  std::vector<Address> addresses() const;

  Snapshot snapshot;
  std::vector<std::uint32_t> modules;
  Pieces pieces;
  std::unordered_map<ObjectId, Whereabouts> objects{};
  std::vector<Object> kept_alive{};  // Texts, tables and entities, whose records have no contents.
};

}  // namespace ccs::saves
