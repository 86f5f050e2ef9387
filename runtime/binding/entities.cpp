// The host's entities, and its references to them and to other objects.
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <typeinfo>

#include "runtime/binding/bound_names.h"
#include "runtime/binding/faults.h"
#include "runtime/engine/engine_state.h"

namespace ccs {
namespace detail {
namespace {

// Calls visit(entity, type) for the entity as its own type and as each base, until that says true.
template <typename Visitor>
void for_each_view(void* entity, const TypeDeclaration* type, Visitor visit) {
  while (type != nullptr && !visit(entity, *type) && type->base != nullptr) {
    entity = type->to_base(entity);
    type = type->base;
  }
}

void* view_as(const Anchor& anchor, TypeKey key) {
  void* found = nullptr;
  for_each_view(anchor.entity, anchor.type, [&](void* entity, const TypeDeclaration& type) {
    if (type.key == key || std::ranges::count(type.aliases, key) != 0) found = entity;
    return found != nullptr;
  });
  return found;
}

// The heap's end of an anchor: the host data of an entity, or the watcher of another object.
class Mooring final : public HostData {
 public:
  explicit Mooring(const Anchor& initial)
      : anchor(std::make_shared<Anchor>(initial)), host_(*initial.host) {}
  Mooring(const Mooring&) = delete;
  Mooring& operator=(const Mooring&) = delete;

  ~Mooring() override {
    detach();
    const bool is_disposable = anchor->object != 0 && anchor->fixed_handle == 0;
    if (anchor->manager != nullptr && is_disposable)
      host_.dispose(*anchor->manager, anchor->entity);
  }

  void attach(Address object) const {
    anchor->object = object;
    for_each_view(anchor->entity, anchor->type, [&](void* entity, const TypeDeclaration& type) {
      host_.objects_by_entity[{entity, type.key}] = object;
      return false;
    });
  }

  void detach() override {
    if (std::exchange(anchor->host, nullptr) == nullptr) return;
    for_each_view(anchor->entity, anchor->type, [&](void* entity, const TypeDeclaration& type) {
      host_.objects_by_entity.erase({entity, type.key});
      return false;
    });
  }

  const std::shared_ptr<Anchor> anchor;

 private:
  Host& host_;
};

const Mooring* as_mooring(const HostData* data) {
  return data != nullptr && typeid(*data) == typeid(Mooring) ? static_cast<const Mooring*>(data)
                                                             : nullptr;
}

[[noreturn]] void throw_unusable(Host& host, Address object, TypeKey wanted) {
  const Heap& heap = host.env.heap;
  const std::string actual = with_faults_as_errors([&] {
    if (object == 0 || heap.is_dead(object)) heap.raise_unusable(object);
    return heap.type_of(object).name;
  });
  throw_error(Problem::WrongType, fmt::format("the host expects a {}, but this is a {}",
                                              host.declarations.type(wanted).name, actual));
}

TypeId heap_type_of(Host& host, const TypeDeclaration& type, const Manager* manager) {
  type.is_in_use = true;
  TypeTable& types = host.env.types;
  const TypeId bound = types.host_type(type.name);
  const std::string_view name = manager != nullptr ? manager->type_name() : "";
  return name.empty() || name == type.name ? bound : types.host_type(name, bound);
}

// An entity may stand for a bitmap, or for one of a few channels. So it brings the next sweep
// nearer than its small object would, and a long call leaves only a few waiting for their disposal.
void hasten_sweep(Heap& heap) {
  constexpr std::size_t kNominalSize = 16 << 10;
  heap.charge(kNominalSize);
  heap.refund(kNominalSize);
}

void require_unmanaged(const Host& host, void* entity, const TypeDeclaration& own_type) {
  for_each_view(entity, &own_type, [&](void* view, const TypeDeclaration& type) {
    if (!host.objects_by_entity.contains({view, type.key})) return false;
    throw std::invalid_argument(
        fmt::format("this {} has a script object already, as a {}", own_type.name, type.name));
  });
}

const Anchor& require_anchor(const Anchor* anchor) {
  if (anchor == nullptr || anchor->host == nullptr) {
    throw_error(Problem::StaleHandle, "the reference is null, or its object is gone");
  }
  return *anchor;
}

}  // namespace

void* entity_at(Host& host, Word object, TypeKey type) {
  const Mooring* mooring = as_mooring(host.env.heap.host_data(object));
  void* entity = mooring != nullptr ? view_as(*mooring->anchor, type) : nullptr;
  if (entity == nullptr) throw_unusable(host, object, type);
  return entity;
}

void* find_entity(const Anchor* anchor, TypeKey type) {
  return anchor != nullptr && anchor->host != nullptr ? view_as(*anchor, type) : nullptr;
}

void* fields_of(const Anchor* anchor, TypeKey holder, std::size_t size) {
  for (const TypeDeclaration* type = require_anchor(anchor).type; type != nullptr;
       type = type->base) {
    for (const auto& [name, field] : type->fields) {
      if (field.holder == holder && field.holder_size == size) {
        return anchor->host->env.memory.at(anchor->object);
      }
    }
  }
  const std::string name =
      with_faults_as_errors([&] { return anchor->host->env.heap.type_of(anchor->object).name; });
  throw_error(Problem::WrongType, "these are not the fields of a " + name);
}

Held object_of(Host& host, const void* entity, TypeKey type) {
  const auto found = host.objects_by_entity.find({entity, host.declarations.type(type).key});
  if (found == host.objects_by_entity.end()) {
    throw_error(Problem::UnmanagedEntity,
                fmt::format("the host passes a {} that it has not given to the engine",
                            host.declarations.type(type).name));
  }
  return {host, found->second};
}

Held object_unless_copied(Host& host, const void* entity, TypeKey type) {
  const TypeDeclaration& declaration = host.declarations.type(type);
  const bool is_copied = !declaration.has_fixed_entities &&
                         !host.objects_by_entity.contains({entity, declaration.key});
  return is_copied ? Held(host, 0) : object_of(host, entity, type);
}

Word object_of(Host& host, const Anchor* anchor) {
  if (anchor == nullptr || anchor->host == nullptr) return 0;
  if (anchor->host != &host) {
    throw_error(Problem::UnmanagedEntity, "the object is of another engine");
  }
  return anchor->object;
}

std::shared_ptr<Anchor> anchor_at(Host& host, Word object, TypeKey type) {
  if (object == 0) return nullptr;
  if (type != nullptr) entity_at(host, object, type);
  Heap& heap = host.env.heap;
  if (const Mooring* mooring = as_mooring(heap.host_data(object))) return mooring->anchor;

  return with_faults_as_errors([&] {
    if (heap.is_dead(object)) heap.raise_unusable(object);
    std::unique_ptr<HostData>& watcher = heap.watcher_of(object);
    if (watcher == nullptr) watcher = std::make_unique<Mooring>(Anchor{&host, object});
    return as_mooring(watcher.get())->anchor;
  });
}

bool is_held_by_host(Host& host, Address object) {
  return as_mooring(host.env.heap.watcher_of(object).get())->anchor->strong_count != 0;
}

void redirect_references(Host& host, Address from, Address to) {
  Heap& heap = host.env.heap;
  std::unique_ptr<HostData> watcher = std::move(heap.watcher_of(from));
  Anchor& anchor = *as_mooring(watcher.get())->anchor;
  anchor.object = to;
  for (std::size_t i = 0; i < anchor.strong_count; ++i) {
    heap.retain(to);
    heap.release(from);
  }
  heap.watcher_of(to) = std::move(watcher);
}

std::shared_ptr<Anchor> manage(Host& host, void* entity, TypeKey type, Manager& manager) {
  const TypeDeclaration& declaration = host.declarations.type(type);
  if (const auto known = host.objects_by_entity.find({entity, declaration.key});
      known != host.objects_by_entity.end()) {
    return anchor_at(host, known->second, nullptr);
  }
  require_unmanaged(host, entity, declaration);
  auto owned = std::make_unique<Mooring>(Anchor{&host, 0, entity, &declaration, &manager});
  const Mooring& mooring = *owned;
  const Address object = with_faults_as_errors([&] {
    hasten_sweep(host.env.heap);
    return host.env.heap.new_host_object(heap_type_of(host, declaration, &manager),
                                         std::move(owned), declaration.fields_size());
  });
  try {
    mooring.attach(object);
  } catch (const std::bad_alloc&) {
    mooring.anchor->manager = nullptr;  // The entity is still the caller's.
    host.env.heap.kill(object);
    throw;
  }
  return mooring.anchor;
}

// AGS 3's objects import the structs themselves, and AGS 4's an array of handles.
std::vector<std::shared_ptr<Anchor>> bind_entities(Host& host, std::string_view name, TypeKey type,
                                                   std::span<void* const> entities,
                                                   Manager* manager) {
  const TypeDeclaration& declaration = host.declarations.type(type);
  if (!name.empty()) require_free_name(host, checked_name(name));
  if (entities.empty()) return {};
  const Address handles = host.allocate_global(static_cast<Word>(entities.size()) * kWordSize);
  std::vector<std::unique_ptr<HostData>> moorings;
  std::vector<std::shared_ptr<Anchor>> anchors;
  for (void* entity : entities) require_unmanaged(host, entity, declaration);
  for (void* entity : entities) {
    const Address handle = handles + static_cast<Word>(anchors.size()) * kWordSize;
    auto mooring =
        std::make_unique<Mooring>(Anchor{&host, 0, entity, &declaration, manager, handle});
    anchors.push_back(mooring->anchor);
    moorings.push_back(std::move(mooring));
  }

  Heap& heap = host.env.heap;
  const std::uint32_t size = declaration.declared_size();
  const Address first = with_faults_as_errors([&] {
    return heap.new_fixed_objects(heap_type_of(host, declaration, manager), size,
                                  std::move(moorings));
  });
  for (Word i = 0; i < anchors.size(); ++i) {
    as_mooring(heap.host_data(first + i * size))->attach(first + i * size);
    host.env.memory.store(anchors[i]->fixed_handle, anchors[i]->object);
  }
  for (const TypeDeclaration* own = &declaration; own != nullptr; own = own->base) {
    own->has_fixed_entities = true;
  }
  if (!name.empty()) {
    host.env.program.define(
        std::string(name), {.kind = Symbol::Kind::Variable, .value = handles, .ags3_value = first});
    host.declarations.variables.push_back(
        {std::string(name), {ScriptType::Kind::Entity, type}, true, entities.size()});
  }
  return anchors;
}

void bind_entity_name(Host& host, std::string_view name, const Anchor* anchor) {
  if (anchor == nullptr || anchor->host != &host || anchor->fixed_handle == 0) {
    throw std::invalid_argument(fmt::format("'{}' is not an entity from bind_array", name));
  }
  require_free_name(host, name);
  host.declarations.variables.push_back(
      {checked_name(name), {ScriptType::Kind::Entity, anchor->type->key}, true, 0});
  host.env.program.define(std::string(name), {.kind = Symbol::Kind::Variable,
                                              .value = anchor->fixed_handle,
                                              .ags3_value = anchor->object});
}

}  // namespace detail

Object::Object(std::shared_ptr<detail::Anchor> anchor) : anchor_(std::move(anchor)) {
  if (!*this) return;
  ++anchor_->strong_count;
  anchor_->host->env.heap.retain(anchor_->object);
}

Object::~Object() {
  if (!*this) return;
  detail::Host& host = *anchor_->host;
  --anchor_->strong_count;
  host.env.heap.release(anchor_->object);
  host.dispose_of_the_unreferenced();
}

Object::operator bool() const { return anchor_ != nullptr && anchor_->host != nullptr; }

std::string Object::type_name() const {
  if (!*this) return {};
  return with_faults_as_errors(
      [&] { return anchor_->host->env.heap.type_of(anchor_->object).name; });
}

std::string Object::serialise() const {
  const detail::Anchor& anchor = detail::require_anchor(anchor_.get());
  if (anchor.entity == nullptr) {
    throw_error(Problem::WrongType, "only an entity can be serialised");
  }
  return anchor.manager != nullptr ? anchor.manager->serialise_entity(anchor.entity) : "";
}

// The references of the host turn null, so they give up their counts here.
void Object::destroy() const {
  if (!*this || anchor_->entity == nullptr || anchor_->fixed_handle != 0) return;
  const std::shared_ptr<detail::Anchor> anchor = anchor_;  // The entity may own this reference.
  detail::Host& host = *anchor->host;
  if (host.call_depth > 1 && anchor->manager->can_wait()) {
    detail::Manager* manager = std::exchange(anchor->manager, nullptr);
    host.kept_until_return.emplace_back(
        anchor->entity, [&host, manager](void* entity) { host.dispose(*manager, entity); });
  }
  Heap& heap = host.env.heap;
  for (; anchor->strong_count > 0; --anchor->strong_count) heap.release(anchor->object);
  heap.kill(anchor->object);
  host.dispose_of_the_unreferenced();
}

void* Object::find_entity(detail::TypeKey type) const {
  return detail::find_entity(anchor_.get(), type);
}

void* Object::require_entity(detail::TypeKey type) const {
  const detail::Anchor& anchor = detail::require_anchor(anchor_.get());
  void* entity = detail::view_as(anchor, type);
  if (entity == nullptr) detail::throw_unusable(*anchor.host, anchor.object, type);
  return entity;
}

void* Object::require_fields(detail::TypeKey holder, std::size_t size) const {
  return detail::fields_of(anchor_.get(), holder, size);
}

}  // namespace ccs
