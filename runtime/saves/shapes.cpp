#include "runtime/saves/shapes.h"

#include <set>

#include "support/name_notes.h"

namespace ccs::saves {

using enum Layout::Kind;

bool Shapes::is_better(std::uint32_t type, std::uint32_t than) const {
  const Layout& one = layouts_[types_[type].layout];
  const Layout& other = layouts_[types_[than].layout];
  if (one.is(Opaque) || other.is(Opaque)) return !one.is(Opaque);
  const auto named = [&](const Layout& layout) -> const Layout& {
    return layout.is(Pointer) ? layouts_[layout.element] : layout;
  };
  return named(one).name != named(other).name && named(one).is_a(named(other).name);
}

const Shape& Shapes::find(Key key) {
  const auto [entry, is_new] = shapes_.try_emplace(key);
  Shape& shape = entry->second;
  if (!is_new) return shape;

  const ManagedType& known = env_.types[key.type];
  shape.is_array = key.type == TypeId::PlainArray || known.element || known.stride != 0;
  std::optional<ObjectType> type;
  if (is_untyped(key.type)) {
    type = infer_from_slot(key);
  } else {
    // Unrelated modules may each have a struct of this name.
    if (layouts_[key.slot].module < kFirstUnlinked) type = look_up(key, layouts_[key.slot].module);
    for (std::uint32_t module = 0; !type && module < catalog_.modules().size(); ++module) {
      type = look_up(key, module);
    }
    for (std::uint32_t i = 0; !type && i < catalog_.unlinked_count(); ++i) {
      type = look_up(key, kFirstUnlinked + i);
    }
  }
  shape.type = static_cast<std::uint32_t>(types_.size());
  types_.push_back(type ? *std::move(type) : opaque(key, shape.is_array));
  if (key.size != 0) shape.slots = layouts_.slots_of(types_.back().layout);
  return shape;
}

std::optional<ObjectType> Shapes::infer_from_slot(Key key) const {
  const Layout& slot = layouts_[key.slot];
  const Layout& element = layouts_[slot.element];
  if (slot.element == LayoutId::AnyHandle) return std::nullopt;
  if (key.type == TypeId::UntypedObject) {
    if (!slot.is(Pointer) || element.size > key.size || element.handle_count != 0) return {};
    return ObjectType{ObjectType::Kind::Struct, slot.element};
  }
  if (!slot.is(DynamicArray)) return std::nullopt;
  const bool holds_handles = key.type == TypeId::HandleArray;
  const LayoutId held = holds_handles && !element.is_handle() ? key.slot : slot.element;
  if (key.size != 0 && key.size != layouts_[held].size) return std::nullopt;
  if (!holds_handles && element.handle_count != 0) return std::nullopt;
  return ObjectType{ObjectType::Kind::Array, held, held == key.slot ? 1U : 0U};
}

std::optional<ObjectType> Shapes::look_up(Key key, std::uint32_t module) {
  ModuleLayouts* types = catalog_.types_of(module);
  if (types == nullptr) return std::nullopt;
  const ManagedType* innermost = &env_.types[key.type];
  std::uint32_t arrays = 0;
  for (; innermost->element && arrays < Layouts::kDeepest; ++arrays) {
    innermost = &env_.types[*innermost->element];
  }
  if (arrays == 0) {
    const std::optional<LayoutId> body = types->find(innermost->name);
    if (!body || layouts_[*body].size != key.size || types->object_type(*body) != key.type)
      return {};
    return ObjectType{ObjectType::Kind::Struct, *body, 0, true};
  }
  std::optional<LayoutId> element = types->find_element(innermost->name);
  if (!element || types->array_type(*element, arrays - 1) != key.type) return std::nullopt;
  if (arrays > 1) element = types->dynamic_array_of(*element);
  if (key.size != 0 && key.size != layouts_[*element].size) return std::nullopt;
  return ObjectType{ObjectType::Kind::Array, *element, arrays - 1, true};
}

ObjectType Shapes::opaque(Key key, bool is_array) {
  const ManagedType& known = env_.types[key.type];
  const std::uint32_t size = is_array && key.size == 0 ? known.stride : key.size;
  ObjectType type{.kind = is_array ? ObjectType::Kind::Array : ObjectType::Kind::Struct,
                  .layout = layouts_.add_opaque(size, known.handles),
                  .lineage = env_.types.lineage_of(key.type)};
  if (key.type == TypeId::UntypedObject) type.candidates = untyped_structs_of_size(size);
  if (key.type == TypeId::PlainArray && size == kWordSize)
    type.candidates = enums_of_untyped_arrays();
  return type;
}

// Such an array has come from a variable, or as the result of a function.
std::vector<LayoutId> Shapes::enums_of_untyped_arrays() {
  std::set<LayoutId> found;
  for (std::uint32_t module = 0; module < catalog_.modules().size(); ++module) {
    const Script& script = catalog_.modules()[module]->script;
    if (!script.rtti || !script.sctoc || script.version >= kAgs4ObjectVersion) continue;
    const auto consider = [&](const NameTable& names, std::uint32_t name, std::uint32_t flags) {
      if (flags != (Rtti::Field::kPointer | Rtti::Field::kArray)) return;
      if (const std::uint32_t id = notes::declared_type_id(names, name, 0); id != 0)
        found.insert(catalog_.types_of(module)->element_with_id(id));
    };
    const ScriptToc& toc = *script.sctoc;
    for (const auto& function : toc.functions)
      consider(toc.names, function.name, function.return_field_flags);
    for (const auto& global : toc.globals) consider(toc.names, global.name, global.field_flags);
    for (const auto& local : toc.locals) consider(toc.names, local.name, local.field_flags);
    for (const auto& field : script.rtti->fields)
      consider(script.rtti->names, field.name, field.flags);
  }
  return {found.begin(), found.end()};
}

std::vector<LayoutId> Shapes::untyped_structs_of_size(std::uint32_t size) {
  std::vector<LayoutId> found;
  for (std::uint32_t module = 0; size != 0 && module < catalog_.modules().size(); ++module) {
    const Script& script = catalog_.modules()[module]->script;
    if (!script.rtti || script.version >= kAgs4ObjectVersion) continue;
    for (const Rtti::Type& type : script.rtti->types) {
      if (type.size != size || type.flags != (Rtti::Type::kStruct | Rtti::Type::kManaged)) continue;
      found.push_back(layouts_[catalog_.types_of(module)->element_with_id(type.id)].element);
    }
  }
  return found;
}

}  // namespace ccs::saves
