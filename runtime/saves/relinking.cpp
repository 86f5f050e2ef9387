#include "runtime/saves/relinking.h"

#include <cstddef>
#include <memory>
#include <set>
#include <string>

#include "runtime/binding/faults.h"
#include "runtime/saves/capture.h"
#include "runtime/saves/restoration.h"
#include "runtime/saves/standstill.h"

namespace ccs::saves {
namespace {

bool has_objects_of(Heap& heap, const std::set<std::string>& types) {
  bool has_any = false;
  heap.for_each_object([&](const ManagedType& type, std::uint32_t) {
    has_any = has_any || types.contains(type.name.substr(0, type.name.find('[')));
  });
  return has_any;
}

// The new modules come last, and have no state yet. So the snapshot leaves them out, and describes
// the objects by the types that made them.
Diagnostics convert(detail::Host& host, std::size_t new_module_count) {
  require_idle(host, "convert the objects of a struct that has changed");
  return change_state(host, [&] {
    const std::vector<const Module*> modules = modules_of(host.env.program);
    LiveSnapshot live = capture_for_reload(
        host, {modules.begin(), modules.end() - static_cast<std::ptrdiff_t>(new_module_count)});
    Catalog catalog(host, modules, live.snapshot.layouts, live.snapshot.unlinked);
    const Renames none;
    Restoration restoration(live.snapshot, live.addresses, catalog, none);
    restoration.commit(std::nullopt);
    return restoration.losses().list();
  });
}

}  // namespace

Diagnostics unlink_and_keep_types(detail::Host& host, std::span<const Module* const> modules) {
  UnlinkedRtti types;
  for (const Module* module : modules) {
    // The objects of dialect 3 have no type but that of the variables which lead to them.
    if (module->script.rtti && module->script.version >= kAgs4ObjectVersion)
      types.push_back(std::make_shared<const Rtti>(*module->script.rtti));
  }
  Diagnostics errors = host.unlink(modules);
  if (errors.empty()) remember_unlinked_types(host, types);
  return errors;
}

Diagnostics convert_objects_for(detail::Host& host, std::span<const Module* const> modules) {
  if (host.unlinked_types == nullptr) return {};
  std::set<std::string> changed;
  for (const Module* module : modules)
    host.unlinked_types->find_changed(*module, host.env.types, changed);
  Diagnostics losses;
  if (!changed.empty() && has_objects_of(host.env.heap, changed)) {
    host.env.heap.collect();
    if (has_objects_of(host.env.heap, changed))
      losses = with_faults_as_errors([&] { return convert(host, modules.size()); });
  }
  for (const Module* module : modules) host.unlinked_types->forget_types_of(*module);
  return losses;
}

void remember_unlinked_types(detail::Host& host, const UnlinkedRtti& types) {
  for (auto rtti = types.rbegin(); rtti != types.rend(); ++rtti) {
    if (*rtti == nullptr) continue;
    if (host.unlinked_types == nullptr) host.unlinked_types = std::make_shared<UnlinkedTypes>();
    host.unlinked_types->remember(*rtti);
  }
}

}  // namespace ccs::saves
