#include "runtime/saves/capture.h"

#include "runtime/saves/external_handles.h"
#include "runtime/saves/format.h"
#include "runtime/saves/object_writer.h"

namespace ccs::saves {
namespace {

// Variables come first, as they know most about the types of what they lead to.
void write_scripts_state(Catalog& catalog, ObjectWriter& objects, Snapshot& snapshot) {
  snapshot.data.extend(kHeaderSize);
  for (const Module* module : catalog.modules()) {
    snapshot.modules.push_back({module->script.name, fingerprint_of(*module), has_names(*module)});
  }
  for (const Global& global : catalog.globals()) {
    const std::uint32_t offset =
        global.module != kHost ? global.address - catalog.modules()[global.module]->data.address
                               : 0;
    snapshot.variables.push_back({global.module, global.name, global.layout, offset,
                                  objects.write_value(global.address, global.layout),
                                  global.is_constant});
  }
  catalog.describe_enums_used_as_numbers();
  objects.write_records();
  write_tasks(catalog, objects, snapshot);
  snapshot.random_state = catalog.engine_state().library.random_state();
}

UnlinkedRtti unlinked_types_of(const EngineState& state) {
  const auto* unlinked = state.extensions.find<UnlinkedTypes>();
  return unlinked != nullptr ? unlinked->all() : UnlinkedRtti();
}

std::vector<Address> externally_held(const EngineState& state) {
  const auto* handles = state.extensions.find<ExternalHandles>();
  return handles != nullptr ? handles->objects_with_references() : std::vector<Address>();
}

void keep_only_needed_types(Snapshot& snapshot) {
  UnlinkedRtti needed(snapshot.unlinked.size());
  for (const ObjectType& type : snapshot.types) {
    const std::uint32_t index = snapshot.layouts[type.layout].module - kFirstUnlinked;
    if (index < needed.size()) needed[index] = snapshot.unlinked[index];
  }
  snapshot.unlinked = std::move(needed);
}

}  // namespace

Snapshot capture_for_save(EngineState& state, const HostState& own) {
  Snapshot snapshot;
  snapshot.unlinked = unlinked_types_of(state);
  Catalog catalog(state, modules_of(state.env.program), snapshot.layouts, snapshot.unlinked);
  ObjectWriter objects(catalog, snapshot, Purpose::Save);
  write_scripts_state(catalog, objects, snapshot);

  for (const std::vector<Address>& list :
       {state.env.heap.fixed_objects(), externally_held(state)}) {
    for (const Address object : list) {
      snapshot.permanent.push_back(objects.id_of(object, LayoutId::AnyHandle));
    }
  }
  for (const Object& object : own.objects) {
    const Address address = state.context.handle_of(object.control_block().get());
    snapshot.host_objects.push_back(objects.id_of(address, LayoutId::AnyHandle));
  }
  snapshot.host_bytes = own.bytes;
  objects.write_records();
  snapshot.layouts.require_no_omission();
  keep_only_needed_types(snapshot);
  return snapshot;
}

LiveSnapshot capture_for_reload(EngineState& state, std::vector<const Module*> modules) {
  LiveSnapshot live;
  live.snapshot.unlinked = unlinked_types_of(state);
  Catalog catalog(state, std::move(modules), live.snapshot.layouts, live.snapshot.unlinked);
  ObjectWriter objects(catalog, live.snapshot, Purpose::Reload);
  write_scripts_state(catalog, objects, live.snapshot);
  for (const Address object : state.env.heap.watched_objects()) {
    if (is_held_by_host(state.context, object))
      live.snapshot.host_objects.push_back(objects.id_of(object, LayoutId::AnyHandle));
  }
  objects.write_records();
  live.snapshot.layouts.require_no_omission();
  live.addresses = objects.addresses();
  return live;
}

}  // namespace ccs::saves
