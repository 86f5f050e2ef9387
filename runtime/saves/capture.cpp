#include "runtime/saves/capture.h"

#include "ags/compat/objects/managed_objects.h"
#include "runtime/saves/format.h"
#include "runtime/saves/object_writer.h"
#include "runtime/saves/task_writer.h"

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
  snapshot.random_state = catalog.host().library.random_state();
}

UnlinkedRtti unlinked_types_of(const detail::Host& host) {
  return host.unlinked_types != nullptr ? host.unlinked_types->all() : UnlinkedRtti();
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

Snapshot capture_for_save(detail::Host& host, const HostState& state) {
  Snapshot snapshot;
  snapshot.unlinked = unlinked_types_of(host);
  Catalog catalog(host, modules_of(host.env.program), snapshot.layouts, snapshot.unlinked);
  ObjectWriter objects(catalog, snapshot, Purpose::Save);
  write_scripts_state(catalog, objects, snapshot);

  for (const std::vector<Address>& list :
       {host.env.heap.fixed_objects(), detail::ags_objects_with_references(host)}) {
    for (const Address object : list) {
      snapshot.permanent.push_back(objects.id_of(object, LayoutId::AnyHandle));
    }
  }
  for (const Object& object : state.objects) {
    const Address address = detail::object_of(host, object.anchor().get());
    snapshot.host_objects.push_back(objects.id_of(address, LayoutId::AnyHandle));
  }
  snapshot.host_bytes = state.bytes;
  objects.write_records();
  snapshot.layouts.require_no_omission();
  keep_only_needed_types(snapshot);
  return snapshot;
}

LiveSnapshot capture_for_reload(detail::Host& host, std::vector<const Module*> modules) {
  LiveSnapshot live;
  live.snapshot.unlinked = unlinked_types_of(host);
  Catalog catalog(host, std::move(modules), live.snapshot.layouts, live.snapshot.unlinked);
  ObjectWriter objects(catalog, live.snapshot, Purpose::Reload);
  write_scripts_state(catalog, objects, live.snapshot);
  for (const Address object : host.env.heap.watched_objects()) {
    if (detail::is_held_by_host(host, object))
      live.snapshot.host_objects.push_back(objects.id_of(object, LayoutId::AnyHandle));
  }
  objects.write_records();
  live.snapshot.layouts.require_no_omission();
  live.addresses = objects.addresses();
  return live;
}

}  // namespace ccs::saves
