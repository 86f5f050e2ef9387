#include "runtime/saves/shared_structs.h"

#include <fmt/core.h>

#include <algorithm>

namespace ccs::saves {
namespace {

bool imports_from(const Module& user, const Module& owner) {
  return std::ranges::any_of(user.imports, [&](const Module::Import& import) {
    return import.symbol.owner != nullptr && import.symbol.owner->index == owner.index;
  });
}

// As they were.
std::vector<LayoutId> find_changed_structs(Catalog& catalog, const Module& version) {
  Environment& env = catalog.host().env;
  const std::optional<Rtti>& old_rtti = env.program.modules()[version.index]->script.rtti;
  ModuleLayouts* now = catalog.types_of(catalog.place_of(&version));
  if (!old_rtti || now == nullptr) return {};
  ModuleLayouts before(*old_rtti, kHost, catalog.layouts(), env.types);
  std::vector<LayoutId> changed;
  for (const Rtti::Type& type : old_rtti->types) {
    const std::optional<LayoutId> was = before.find(old_rtti->names.at(type.name));
    const std::optional<LayoutId> is = now->find(old_rtti->names.at(type.name));
    if (was && is && !catalog.layouts().are_alike(*was, *is)) changed.push_back(*was);
  }
  return changed;
}

}  // namespace

void check_shared_structs(Catalog& catalog, const Replacement& replacement) {
  Layouts& layouts = catalog.layouts();
  for (const auto& version : replacement.modules()) {
    const std::vector<LayoutId> changed = find_changed_structs(catalog, *version);
    for (const Module* other : catalog.modules()) {
      const bool stays = catalog.host().env.program.modules()[other->index].get() == other;
      ModuleLayouts* types = catalog.types_of(catalog.place_of(other));
      if (!stays || types == nullptr ||
          !(imports_from(*other, *version) || imports_from(*version, *other)))
        continue;
      for (const LayoutId was : changed) {
        const std::optional<LayoutId> its = types->find(layouts[was].name);
        if (!its || layouts[*its].location != layouts[was].location ||
            !layouts.are_alike(was, *its))
          continue;
        fail(Problem::StaleStruct,
             fmt::format(
                 "'{}' has changed, but {} was compiled with the old one: reload them together",
                 layouts[was].name, other->script.name),
             version->script.name);
      }
    }
  }
}

}  // namespace ccs::saves
