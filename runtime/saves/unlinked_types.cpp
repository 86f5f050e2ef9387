#include "runtime/saves/unlinked_types.h"

#include <functional>
#include <optional>

#include "runtime/saves/module_layouts.h"

namespace ccs::saves {

UnlinkedTypes::Key UnlinkedTypes::key_of(const Rtti& rtti, const Rtti::Type& type) {
  const bool has_location = type.location < rtti.locations.size();
  return {std::string(has_location ? rtti.names.at(rtti.locations[type.location].name) : ""),
          std::string(rtti.names.at(type.name))};
}

void UnlinkedTypes::remember(std::shared_ptr<const Rtti> rtti) {
  const Version version{++count_, std::move(rtti)};
  for (const Rtti::Type& type : version.rtti->types)
    versions_[key_of(*version.rtti, type)] = version;
}

void UnlinkedTypes::forget_types_of(const Module& module) {
  if (!module.script.rtti) return;
  for (const Rtti::Type& type : module.script.rtti->types)
    versions_.erase(key_of(*module.script.rtti, type));
}

UnlinkedRtti UnlinkedTypes::all() const {
  std::map<std::uint64_t, std::shared_ptr<const Rtti>, std::greater<>> by_age;
  for (const auto& [key, version] : versions_) by_age.emplace(version.number, version.rtti);
  UnlinkedRtti list;
  for (auto& [number, rtti] : by_age) list.push_back(std::move(rtti));
  return list;
}

void UnlinkedTypes::find_changed(const Module& module, TypeTable& heap_types,
                                 std::set<std::string>& names) const {
  if (!module.script.rtti) return;
  const Rtti& rtti = *module.script.rtti;
  Layouts layouts;
  ModuleLayouts now(rtti, nullptr, 0, layouts, heap_types);
  std::map<const Rtti*, std::optional<ModuleLayouts>> earlier;  // Nothing if it is the same.
  for (const Rtti::Type& type : rtti.types) {
    const auto known = versions_.find(key_of(rtti, type));
    if (known == versions_.end()) continue;
    const Rtti& old = *known->second.rtti;
    const auto [entry, is_new] = earlier.try_emplace(&old);
    std::optional<ModuleLayouts>& before = entry->second;
    if (is_new && old != rtti) before.emplace(old, nullptr, 0, layouts, heap_types);
    if (!before) continue;
    const std::string& name = known->first.second;
    const std::optional<LayoutId> was = before->find(name);
    const std::optional<LayoutId> is = now.find(name);
    if (was && is && !layouts.can_copy(*was, *is)) names.insert(name);
  }
}

}  // namespace ccs::saves
