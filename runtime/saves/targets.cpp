#include "runtime/saves/targets.h"

#include <fmt/core.h>

#include <algorithm>

namespace ccs::saves {
namespace {

using enum Layout::Kind;
using Kind = ObjectType::Kind;

constexpr std::string_view kRootType = "Anything";

}  // namespace

Targets::Targets(const Snapshot& snapshot, Catalog& catalog, const Matching& matching,
                 Converter& converter, Losses& losses)
    : snapshot_(snapshot),
      catalog_(catalog),
      layouts_(catalog.layouts()),
      matching_(matching),
      converter_(converter),
      losses_(losses),
      recent_(snapshot.types.size()) {}

const Target* Targets::look_up(std::uint32_t type, const Holder& holder) {
  const std::tuple key{type, holder.from, holder.to};
  if (const auto known = by_holder_.find(key); known != by_holder_.end()) return known->second;
  const ObjectType& saved = snapshot_.types[type];
  const std::optional<LayoutId> layout = layout_for(saved, holder);
  if (!layout) {
    losses_.add_missing(*holder.subject, Problem::StateDropped,
                        fmt::format("{} held a '{}', and that type no longer exists",
                                    holder.subject->words, saved.spell(layouts_)));
    return nullptr;
  }
  if (layouts_[holder.to].element == LayoutId::AnyHandle && may_have_changed(saved)) {
    losses_.add_for(
        *holder.subject, Problem::StateNotConverted,
        fmt::format("{} held an object of AGS 3, which does not say what its type is, and "
                    "a type that it may have has changed",
                    holder.subject->words));
    return nullptr;
  }
  const bool is_unchanged = layouts_.are_alike(saved.layout, *layout);
  if (!check({.saved = &saved, .layout = *layout, .is_unchanged = is_unchanged}, holder))
    return nullptr;
  const Target*& target = by_layout_[{type, *layout}];
  if (target == nullptr) target = &make(type, *layout, holder);
  return by_holder_[key] = target;
}

bool Targets::may_have_changed(const ObjectType& type) {
  return std::ranges::any_of(type.candidates, [&](LayoutId candidate) {
    const std::optional<LayoutId> now = matching_.type(candidate);
    return now && !layouts_.can_copy(candidate, *now);
  });
}

std::optional<LayoutId> Targets::layout_for(const ObjectType& type, const Holder& holder) {
  const Layout& was = layouts_[type.layout];
  if (!type.has_layout() || was.is(Opaque)) return type.layout;
  if (type.kind == Kind::Struct) {
    expect(was.is(Struct), "an object is of a type that is no struct");
    if (const std::optional<LayoutId> found = matching_.type(type.layout)) return found;
    return matching_.is_verbatim(was.module) ? std::optional(type.layout) : std::nullopt;
  }
  const std::optional<LayoutId> element = element_for(layouts_.innermost(type.layout), holder);
  if (!element || !was.is(DynamicArray)) return element;
  if (*element == was.element) return type.layout;
  ModuleLayouts* types = catalog_.describer_of(*element);
  return types != nullptr ? types->dynamic_array_of(*element) : holder.to;
}

std::optional<LayoutId> Targets::element_for(LayoutId saved, const Holder& holder) {
  const Layout& was = layouts_[saved];
  const Layout& named = was.is(Pointer) ? layouts_[was.element] : was;
  std::optional<LayoutId> own = matching_.type(saved);
  const bool cannot_change =
      !named.is(Struct) || named.module == kHost || matching_.is_verbatim(named.module);
  if (!own && cannot_change) own = saved;
  if (!layouts_[holder.to].is(DynamicArray)) return own;

  const LayoutId wanted = layouts_[holder.to].element;
  const Layout& is = layouts_[wanted];
  if (own && is.is_of_unlinked_module()) return own;
  if ((was.is_enum() || was.may_be_float_truth) && is.is_enum()) return wanted;
  if (own && is_assignable(*own, wanted)) return own;
  const bool converts = (was.is_number() && is.is_number()) ||
                        (was.is(Pointer) && is.is(Pointer)) ||
                        (was.is(Struct) && is.is(Struct) && was.name == is.name);
  return converts ? wanted : own;
}

const Target& Targets::make(std::uint32_t type, LayoutId layout, const Holder& holder) {
  const ObjectType& saved = snapshot_.types[type];
  Target& target =
      targets_.emplace_back(Target{&saved, static_cast<Word>(targets_.size()), layout});
  if (!saved.has_layout()) return target;
  target.is_unchanged = layouts_.are_alike(saved.layout, layout);
  target.can_copy = layouts_.can_copy(saved.layout, layout);
  target.has_handles = layouts_[layout].handle_count != 0;
  target.type = heap_type(target);
  const std::string_view part = saved.kind == Kind::Array ? "an element of" : "the object in";
  target.plan =
      &converter_.plan(saved.layout, layout,
                       {fmt::format("{} {}", part, holder.subject->words), holder.subject->module});
  return target;
}

TypeId Targets::heap_type(const Target& target) {
  const ObjectType& saved = *target.saved;
  const Layout& layout = layouts_[target.layout];
  const bool is_array = saved.kind == Kind::Array;
  TypeTable& table = catalog_.engine_state().env.types;
  if (layout.is(Opaque)) {
    std::vector<HandleRun> handles;
    for (const Layout::Field& field : layout.fields) {
      handles.push_back({field.offset, layouts_[field.layout].handle_count});
    }
    return table.find_or_add(saved.lineage, is_array ? std::max(layout.size, 1U) : 0,
                             std::move(handles));
  }

  // What dialect 3 has made stays without a type, unless the module has moved on to dialect 4.
  const LayoutId innermost = layouts_.innermost(target.layout);
  const std::uint32_t module = layouts_[innermost].module;
  ModuleLayouts* types = catalog_.describer_of(innermost);
  const bool needs_type = target.has_handles && !layout.is_handle();
  if (types != nullptr && (saved.is_typed || needs_type ||
                           (!target.is_unchanged && module < catalog_.modules().size() &&
                            catalog_.modules()[module]->script.version >= kAgs4ObjectVersion))) {
    const std::optional<TypeId> type =
        is_array ? types->array_type(innermost, saved.nesting) : types->object_type(innermost);
    if (type) return *type;
  }
  expect(!needs_type, "an object holds handles that its type does not have");
  return !is_array            ? TypeId::UntypedObject
         : target.has_handles ? TypeId::HandleArray
                              : TypeId::PlainArray;
}

bool Targets::check(const Target& target, const Holder& holder) {
  if (accepts(target, holder)) return true;
  const std::string& signature = layouts_[layouts_[holder.to].element].signature;
  losses_.add_for(
      *holder.subject, Problem::StateNotConverted,
      fmt::format("{} is now '{}', and cannot hold its '{}'", holder.subject->words,
                  layouts_.spell(holder.to) + signature, target.saved->spell(layouts_)));
  return false;
}

bool Targets::accepts(const Target& target, const Holder& holder) {
  const Layout& slot = layouts_[holder.to];
  const Layout& wanted = layouts_[slot.element];
  if (slot.element == LayoutId::AnyHandle || (slot.is(Pointer) && wanted.name == kRootType))
    return true;
  const ObjectType& saved = *target.saved;
  const bool is_same_slot = layouts_.are_alike(holder.from, holder.to);
  if (!saved.has_layout() || layouts_[target.layout].is(Opaque)) {
    // Nothing converts an opaque object, so all that the handle shows of it must be as it was.
    if (is_same_slot && wanted.signature != layouts_[layouts_[holder.from].element].signature)
      return false;
    if (is_same_slot) {
      return !saved.has_layout() || wanted.size == 0 ||
             !layouts_.find_difference(holder.from, holder.to);
    }
    return slot.is(Pointer) && (!saved.has_layout() || wanted.size == 0) &&
           std::ranges::count(saved.lineage, wanted.name, ObjectType::name_in) != 0;
  }
  if (saved.kind == Kind::Struct)
    return slot.is(Pointer) && layouts_[target.layout].is_a(wanted.name);
  // The host makes arrays of arrays of Strings whose elements pass for Strings.
  if (slot.is(Pointer)) return is_same_slot && target.is_unchanged;
  return is_assignable(layouts_.innermost(target.layout), slot.element);
}

bool Targets::is_assignable(LayoutId element, LayoutId wanted) {
  if (!layouts_[element].is(Pointer) || !layouts_[wanted].is(Pointer)) {
    return layouts_.are_alike(element, wanted);
  }
  const std::string& name = layouts_[layouts_[wanted].element].name;
  return name.empty() || name == kRootType || layouts_[layouts_[element].element].is_a(name);
}

}  // namespace ccs::saves
