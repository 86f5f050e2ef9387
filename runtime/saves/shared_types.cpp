#include "runtime/saves/shared_types.h"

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
  Environment& env = catalog.engine_state().env;
  const Module& old = *env.program.modules()[version.index];
  const std::optional<Rtti>& old_rtti = old.script.rtti;
  ModuleLayouts* now = catalog.types_of(catalog.place_of(&version));
  if (!old_rtti || now == nullptr) return {};
  ModuleLayouts before(*old_rtti, &old, kHost, catalog.layouts(), env.types);
  std::vector<LayoutId> changed;
  for (const Rtti::Type& type : old_rtti->types) {
    const std::optional<LayoutId> was = before.find(old_rtti->names.at(type.name));
    const std::optional<LayoutId> is = now->find(old_rtti->names.at(type.name));
    if (was && is && !catalog.layouts().can_copy(*was, *is)) changed.push_back(*was);
  }
  return changed;
}

// An array may have grown. Without names there is nothing to compare.
bool keeps_its_type(Catalog& before, Catalog& after, const Module::Import& import) {
  const std::uint32_t owner = after.place_of(import.symbol.owner);
  const std::string name(SymbolName(import.name).bare);
  if (import.symbol.kind == Symbol::Kind::ScriptFunction) {
    const Function* was = before.find_function(owner, name);
    const Function* is = after.find_function(owner, name);
    return was == nullptr || is == nullptr || signature_of(*was) == signature_of(*is);
  }
  const std::uint32_t old_index = before.find_global(owner, name);
  const std::uint32_t index = after.find_global(owner, name);
  if (old_index == kNone || index == kNone) return true;
  Layouts& layouts = after.layouts();
  const LayoutId was = before.globals()[old_index].layout;
  const LayoutId is = after.globals()[index].layout;
  const bool has_grown =
      layouts[was].is(Layout::Kind::FixedArray) && layouts[is].count > layouts[was].count;
  return has_grown ? layouts.can_copy(layouts[was].element, layouts[is].element)
                   : layouts.can_copy(was, is);
}

void check_imports(Catalog& after) {
  Catalog before(after.engine_state(), modules_of(after.engine_state().env.program),
                 after.layouts());
  const auto stays = [&](const Module* module) {
    return module == nullptr || after.modules()[after.place_of(module)] == module;
  };
  for (const Module* user : before.modules()) {
    for (const Module::Import& import : user->imports) {
      if (!stays(user) || stays(import.symbol.owner) || keeps_its_type(before, after, import))
        continue;
      throw_error(
          Problem::StaleImport,
          fmt::format("the type of '{}' has changed, but {} imports it with the old one: reload "
                      "them together",
                      SymbolName(import.name).bare, user->script.name),
          import.symbol.owner->script.name);
    }
  }
}

void check_structs(Catalog& catalog, const Replacement& replacement) {
  Layouts& layouts = catalog.layouts();
  for (const auto& version : replacement.modules()) {
    const std::vector<LayoutId> changed = find_changed_structs(catalog, *version);
    for (const Module* other : catalog.modules()) {
      const bool stays = catalog.engine_state().env.program.modules()[other->index].get() == other;
      ModuleLayouts* types = catalog.types_of(catalog.place_of(other));
      if (!stays || types == nullptr ||
          !(imports_from(*other, *version) || imports_from(*version, *other)))
        continue;
      for (const LayoutId was : changed) {
        const std::optional<LayoutId> its = types->find(layouts[was].name);
        if (!its || layouts[*its].location != layouts[was].location || !layouts.can_copy(was, *its))
          continue;
        throw_error(
            Problem::StaleStruct,
            fmt::format(
                "'{}' has changed, but {} was compiled with the old one: reload them together",
                layouts[was].name, other->script.name),
            version->script.name);
      }
    }
  }
}

}  // namespace

void check_shared_types(Catalog& catalog, const Replacement& replacement) {
  check_structs(catalog, replacement);
  check_imports(catalog);
}

}  // namespace ccs::saves
