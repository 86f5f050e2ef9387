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
Diagnostics convert(EngineState& state, std::size_t new_module_count) {
  require_idle(state, "convert the objects of a struct that has changed");
  return change_state(state, [&] {
    const std::vector<const Module*> modules = modules_of(state.env.program);
    LiveSnapshot live = capture_for_reload(
        state, {modules.begin(), modules.end() - static_cast<std::ptrdiff_t>(new_module_count)});
    Catalog catalog(state, modules, live.snapshot.layouts, live.snapshot.unlinked);
    const RestoreOptions none;
    Restoration restoration(live.snapshot, live.addresses, catalog, none);
    restoration.commit(std::nullopt);
    return restoration.losses().list();
  });
}

}  // namespace

Diagnostics unlink_and_keep_types(EngineState& state, std::span<const Module* const> modules) {
  UnlinkedRtti types;
  for (const Module* module : modules) {
    // The objects of dialect 3 have no type but that of the variables which lead to them.
    if (module->script.rtti && module->script.version >= kAgs4ObjectVersion)
      types.push_back(std::make_shared<const Rtti>(*module->script.rtti));
  }
  Diagnostics errors = state.context.modules.unlink(modules);
  if (errors.empty()) remember_unlinked_types(state, types);
  return errors;
}

Diagnostics convert_objects_for(EngineState& state, std::span<const Module* const> modules) {
  auto* unlinked = state.extensions.find<UnlinkedTypes>();
  if (unlinked == nullptr) return {};
  std::set<std::string> changed;
  for (const Module* module : modules) unlinked->find_changed(*module, state.env.types, changed);
  Diagnostics losses;
  if (!changed.empty() && has_objects_of(state.env.heap, changed)) {
    state.env.heap.collect();
    if (has_objects_of(state.env.heap, changed))
      losses = with_faults_as_errors([&] { return convert(state, modules.size()); });
  }
  for (const Module* module : modules) unlinked->forget_types_of(*module);
  return losses;
}

void remember_unlinked_types(EngineState& state, const UnlinkedRtti& types) {
  for (auto rtti = types.rbegin(); rtti != types.rend(); ++rtti) {
    if (*rtti == nullptr) continue;
    state.extensions.get<UnlinkedTypes>(Extensions::End::AfterObjects).remember(*rtti);
  }
}

}  // namespace ccs::saves
