// Builds the state of a snapshot beside an engine's own, and then puts it in that one's place. A
// restore and a reload are both this. Nothing may be freed for as long as it exists.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "ccscript/saves.h"
#include "runtime/saves/object_builder.h"
#include "runtime/saves/remnant.h"
#include "runtime/saves/task_builder.h"

namespace ccs::saves {

class Restoration {
 public:
  // For a reload, `originals` are the snapshot's objects, and the catalog's modules stand for the
  // snapshot's in order. Throws Error or a Fault, and changes nothing that scripts can see.
  Restoration(const Snapshot& snapshot, std::optional<std::span<const Address>> originals,
              Catalog& catalog, const RestoreOptions& options);

  RestoreReport report() const;
  const Losses& losses() const { return losses_; }

  // Only the system's running out of memory can stop this.
  void commit(std::optional<Replacement> replacement);
  // Calls the host, so it comes when all else is in place.
  void connect_entities() { objects_.connect_entities(); }
  // For after a reload.
  Leftovers leftovers() const;

 private:
  // What a module's globals, or a bound variable, will be. Its handles are still null.
  struct Image {
    Address address;
    std::vector<std::uint8_t> bytes;
  };

  void build_variables(bool keeps_unsaved);
  void begin_with_present_values(const Module& module, Image& image);
  const Plan& build_variable(const SavedVariable& saved, const Destination& destination);
  void write_variables();

  const Snapshot& snapshot_;
  Catalog& catalog_;
  EngineState& state_;
  bool is_reload_;
  Losses losses_;
  Matching matching_;
  Converter converter_;
  ObjectBuilder objects_;
  std::vector<Image> images_;                         // Those of the modules come first.
  std::vector<std::pair<Address, Address>> handles_;  // Place and value.
  std::map<Address, Address> kept_handles_;           // Those that the save has not replaced.
  std::vector<const Plan*> plans_;  // By saved variable. Null for one that was not converted.
  std::vector<Address> bound_handles_;
  std::vector<Address> host_objects_;
  BuiltTasks tasks_;
};

}  // namespace ccs::saves
