#include "runtime/binding/entities.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "runtime/binding/bound_names.h"
#include "runtime/binding/context.h"
#include "runtime/binding/faults.h"

namespace ccs {
namespace {

// Calls visit(entity, type) for the entity as its own type and as each base, until that says true.
template <typename Visitor>
void for_each_view(void* entity, const TypeDeclaration* type, Visitor visit) {
  while (type != nullptr && !visit(entity, *type) && type->base != nullptr) {
    if (type->to_base != nullptr) entity = type->to_base(entity);
    type = type->base;
  }
}

void* view_as(raw::TypeKey key, void* entity, const TypeDeclaration* type) {
  void* found = nullptr;
  for_each_view(entity, type, [&](void* view, const TypeDeclaration& own) {
    if (own.key == key || std::ranges::find(own.aliases, key) != own.aliases.end()) found = view;
    return found != nullptr;
  });
  return found;
}

// An entity that has a control block from the start, and is in the index.
class ManagedEntity final : public EntityData {
 public:
  ManagedEntity(BindingContext& context, void* its_entity, const TypeDeclaration& its_type,
                raw::EntityManager* manager)
      : block(std::make_shared<EngineControlBlock>(context, its_entity, its_type, manager)),
        context_(context) {
    entity = its_entity;
    type = &its_type;
  }
  ManagedEntity(const ManagedEntity&) = delete;
  ManagedEntity& operator=(const ManagedEntity&) = delete;

  ~ManagedEntity() override {
    detach();
    const bool is_disposable = block->object != 0 && block->fixed_handle == 0;
    if (block->manager != nullptr && is_disposable) dispose(context_, *block->manager, entity);
  }

  void attach(Address object) const {
    block->object = object;
    for_each_view(entity, type, [&](void* view, const TypeDeclaration& own) {
      context_.entities.set({view, own.key}, object);
      return false;
    });
  }

  void detach() override {
    if (block->context == nullptr) return;
    block->detach();
    leave_index();
  }

  void leave_index() const {
    for_each_view(entity, type, [&](void* view, const TypeDeclaration& own) {
      context_.entities.erase({view, own.key});
      return false;
    });
  }

  const std::shared_ptr<EngineControlBlock>& control_block() override { return block; }

  const std::shared_ptr<EngineControlBlock> block;

 private:
  BindingContext& context_;
};

// The heap's hold on the block of an object that is no entity.
class Watcher final : public HostData {
 public:
  Watcher(BindingContext& context, Address object)
      : block(std::make_shared<EngineControlBlock>(context, object)) {}
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() override { block->detach(); }

  const std::shared_ptr<EngineControlBlock> block;
};

EntityData* as_entity(HostData* data) {
  return data != nullptr && data->is_entity ? static_cast<EntityData*>(data) : nullptr;
}

const std::shared_ptr<EngineControlBlock>& block_of(const HostData& watcher) {
  return static_cast<const Watcher&>(watcher).block;
}

[[noreturn]] void throw_unusable(BindingContext& context, Address object, raw::TypeKey wanted) {
  const Heap& heap = context.env.heap;
  const std::string actual = with_faults_as_errors([&] {
    if (object == 0 || heap.is_dead(object)) heap.raise_unusable(object);
    return heap.type_of(object).name;
  });
  throw_error(Problem::WrongType, fmt::format("the host expects a {}, but this is a {}",
                                              context.declarations().type(wanted).name, actual));
}

// Out of line, so that the common case needs no frame.
[[gnu::noinline]] void* find_view(BindingContext& context, Word object, raw::TypeKey type) {
  const EntityData* data = as_entity(context.env.heap.host_data(object));
  void* entity = data != nullptr ? view_as(type, data->entity, data->type) : nullptr;
  if (entity == nullptr) throw_unusable(context, object, type);
  return entity;
}

[[gnu::noinline]] TypeId find_heap_type(TypeTable& types, const TypeDeclaration& type,
                                        std::string_view name) {
  if (!type.heap_type) {
    type.heap_type = types.host_type(type.name);
    type.settled_fields_size = type.fields_size();
    type.is_in_use = true;
  }
  return name.empty() || name == type.name ? *type.heap_type
                                           : types.host_type(name, type.heap_type);
}

void require_unmanaged(const BindingContext& context, void* entity,
                       const TypeDeclaration& own_type) {
  if (entity == nullptr) throw std::invalid_argument("the entity is null");
  for_each_view(entity, &own_type, [&](void* view, const TypeDeclaration& type) {
    if (context.find_object(view, type) == 0) return false;
    throw std::invalid_argument(
        fmt::format("this {} has a script object already, as a {}", own_type.name, type.name));
  });
}

}  // namespace

TypeId heap_type_of(BindingContext& context, const TypeDeclaration& type,
                    const raw::EntityManager* manager) {
  const std::string_view name = manager != nullptr ? manager->type_name() : std::string_view();
  return type.heap_type && name.empty() ? *type.heap_type
                                        : find_heap_type(context.env.types, type, name);
}

void dispose(BindingContext& context, raw::EntityManager& manager, void* entity) {
  ++context.calls.refusals;
  manager.dispose_entity(entity);
  --context.calls.refusals;
}

void* BindingContext::entity_at(Word object, raw::TypeKey type) {
  const EntityData* data = as_entity(env.heap.host_data(object));
  // A base without a conversion has the same address.
  for (const TypeDeclaration* own = data != nullptr ? data->type : nullptr; own != nullptr;
       own = own->base) {
    if (own->key == type) return data->entity;
    if (own->to_base != nullptr) break;
  }
  return find_view(*this, object, type);
}

raw::Rooted BindingContext::object_of(const void* entity, raw::TypeKey type) {
  Address object = entities.find({entity, type});
  if (object == 0) object = find_object(entity, declarations().type(type));
  if (object == 0) {
    throw_error(Problem::UnmanagedEntity,
                fmt::format("the host passes a {} that it has not given to the engine",
                            declarations().type(type).name));
  }
  return {*this, object};
}

raw::Rooted BindingContext::object_unless_copied(const void* entity, raw::TypeKey type) {
  const TypeDeclaration& declaration = declarations().type(type);
  if (declaration.has_fixed_entities) return object_of(entity, type);
  return {*this, find_object(entity, declaration)};
}

Word BindingContext::handle_of(const raw::ControlBlock* block) {
  const auto* own = static_cast<const EngineControlBlock*>(block);
  if (own == nullptr || own->context == nullptr) return 0;
  if (own->context != this)
    throw_error(Problem::UnmanagedEntity, "the object is of another engine");
  return own->object;
}

std::shared_ptr<raw::ControlBlock> BindingContext::control_block(Word object, raw::TypeKey type) {
  if (object == 0) return nullptr;
  if (type != nullptr) entity_at(object, type);
  Heap& heap = env.heap;
  if (EntityData* data = as_entity(heap.host_data(object))) return data->control_block();

  return with_faults_as_errors([&] {
    if (heap.is_dead(object)) heap.raise_unusable(object);
    std::unique_ptr<HostData>& watcher = heap.watcher_of(object);
    if (watcher == nullptr) watcher = std::make_unique<Watcher>(*this, object);
    return block_of(*watcher);
  });
}

bool is_held_by_host(BindingContext& context, Address object) {
  return block_of(*context.env.heap.watcher_of(object))->strong_count != 0;
}

void redirect_references(BindingContext& context, Address from, Address to) {
  Heap& heap = context.env.heap;
  std::unique_ptr<HostData> watcher = std::move(heap.watcher_of(from));
  EngineControlBlock& block = *block_of(*watcher);
  block.object = to;
  for (std::size_t i = 0; i < block.strong_count; ++i) {
    heap.retain(to);
    heap.release(from);
  }
  heap.watcher_of(to) = std::move(watcher);
}

std::shared_ptr<raw::ControlBlock> BindingContext::manage(void* entity, raw::TypeKey type,
                                                          raw::EntityManager& manager) {
  const TypeDeclaration& declaration = declarations().type(type);
  if (const Address known = find_object(entity, declaration); known != 0)
    return control_block(known, nullptr);
  require_unmanaged(*this, entity, declaration);
  auto owned = std::make_unique<ManagedEntity>(*this, entity, declaration, &manager);
  const ManagedEntity& owner = *owned;
  const TypeId heap_type = heap_type_of(*this, declaration, &manager);
  // It may stand for a bitmap, or for one of a few channels. So it brings the next sweep nearer
  // than its small object would, and a long call leaves only a few waiting for their disposal.
  constexpr std::size_t kNominalSize = 16 << 10;
  env.heap.hasten_sweep(kNominalSize);
  const Address object = with_faults_as_errors([&] {
    return env.heap.new_host_object(heap_type, std::move(owned), declaration.settled_fields_size);
  });
  try {
    owner.attach(object);
  } catch (const std::bad_alloc&) {
    owner.block->manager = nullptr;  // The entity is still the caller's.
    env.heap.kill(object);
    throw;
  }
  return owner.block;
}

void change_entity_type(BindingContext& context, Address object, raw::TypeKey type) {
  auto& owner = static_cast<ManagedEntity&>(*context.env.heap.host_data(object));
  const TypeDeclaration& declaration = context.declarations().type(type);
  ObjectHeader header = context.env.heap.header(object);
  header.type = heap_type_of(context, declaration, owner.block->manager);
  write_unaligned(context.env.memory.at(object) - sizeof header, header);
  owner.leave_index();
  owner.type = owner.block->type = &declaration;
  owner.attach(object);
}

// AGS 3's objects import the structs themselves, and AGS 4's an array of handles.
std::vector<std::shared_ptr<raw::ControlBlock>> raw::bind_entities(Engine& engine,
                                                                   std::string_view name,
                                                                   TypeKey type,
                                                                   std::span<void* const> entities,
                                                                   EntityManager* manager) {
  BindingContext& context = BindingContext::of(engine.context());
  const TypeDeclaration& declaration = context.declarations().type(type);
  if (!name.empty()) require_free_name(context, checked_name(name));
  if (entities.empty()) return {};
  const Address handles =
      context.bindings.allocate_global(static_cast<Word>(entities.size()) * kWordSize);
  std::vector<std::unique_ptr<HostData>> owners;
  std::vector<std::shared_ptr<EngineControlBlock>> blocks;
  for (void* entity : entities) require_unmanaged(context, entity, declaration);
  for (void* entity : entities) {
    const Address handle = handles + static_cast<Word>(blocks.size()) * kWordSize;
    auto owner = std::make_unique<ManagedEntity>(context, entity, declaration, manager);
    owner->block->fixed_handle = handle;
    owner->block->retain();  // For good.
    blocks.push_back(owner->block);
    owners.push_back(std::move(owner));
  }

  Heap& heap = context.env.heap;
  const std::uint32_t size = declaration.declared_size();
  const Address first = with_faults_as_errors([&] {
    return heap.new_fixed_objects(heap_type_of(context, declaration, manager), size,
                                  std::move(owners));
  });
  for (Word i = 0; i < blocks.size(); ++i) {
    static_cast<ManagedEntity*>(heap.host_data(first + i * size))->attach(first + i * size);
    context.env.memory.store(blocks[i]->fixed_handle, blocks[i]->object);
  }
  for (const TypeDeclaration* own = &declaration; own != nullptr; own = own->base) {
    own->has_fixed_entities = true;
  }
  if (!name.empty()) {
    context.env.program.define(
        std::string(name), {.kind = Symbol::Kind::Variable, .value = handles, .ags3_value = first});
    context.bindings.declarations.variables.push_back(
        {std::string(name), {raw::ScriptType::Kind::Entity, type}, true, entities.size()});
  }
  return {blocks.begin(), blocks.end()};
}

void bind_entity_name(BindingContext& context, std::string_view name, const Object& entity) {
  if (!entity || control_block_of(entity).context != &context ||
      control_block_of(entity).fixed_handle == 0) {
    throw std::invalid_argument(fmt::format("'{}' is not an entity from bind_array", name));
  }
  const EngineControlBlock& block = control_block_of(entity);
  require_free_name(context, name);
  context.bindings.declarations.variables.push_back(
      {checked_name(name), {raw::ScriptType::Kind::Entity, block.type->key}, true, 0});
  context.env.program.define(
      std::string(name),
      {.kind = Symbol::Kind::Variable, .value = block.fixed_handle, .ags3_value = block.object});
}

EngineControlBlock::EngineControlBlock(BindingContext& owner, Address handle)
    : context(&owner), object(handle) {
  owner.env.heap.add_noticeable();
}

EngineControlBlock::EngineControlBlock(BindingContext& owner, void* its_entity,
                                       const TypeDeclaration& its_type,
                                       raw::EntityManager* its_manager)
    : context(&owner), entity(its_entity), type(&its_type), manager(its_manager) {
  owner.env.heap.add_noticeable();
}

void EngineControlBlock::detach() {
  if (strong_count == 0) context->env.heap.remove_noticeable();
  context = nullptr;
}

BindingContext& EngineControlBlock::live_context() const {
  if (context != nullptr) return *context;
  throw_error(Problem::StaleHandle, "the reference is null, or its object is gone");
}

void EngineControlBlock::retain() {
  if (context == nullptr) return;
  if (strong_count++ == 0) context->env.heap.remove_noticeable();
  if (fixed_handle == 0) context->env.heap.retain(object);
}

void EngineControlBlock::release() {
  if (context == nullptr) return;
  BindingContext& owner = *context;
  if (--strong_count == 0) owner.env.heap.add_noticeable();
  owner.env.heap.release(object);
  owner.dispose_of_the_unreferenced();
}

std::string EngineControlBlock::type_name() const {
  if (context == nullptr) return {};
  return with_faults_as_errors([&] { return context->env.heap.type_of(object).name; });
}

std::string EngineControlBlock::serialise() const {
  live_context();
  if (entity == nullptr) throw_error(Problem::WrongType, "only an entity can be serialised");
  return manager != nullptr ? manager->serialise_entity(entity) : "";
}

// The references of the host turn null, so they give up their counts here.
void EngineControlBlock::destroy() {
  if (context == nullptr || entity == nullptr || fixed_handle != 0) return;
  BindingContext& owner = *context;
  Heap& heap = owner.env.heap;
  // Whatever can fail comes first.
  std::shared_ptr<std::unique_ptr<HostData>> kept;
  if (owner.calls.depth > 1 && manager->can_wait()) {
    kept = std::make_shared<std::unique_ptr<HostData>>();
    owner.calls.kept_until_return.push_back(kept);
  }
  for (std::size_t i = 0; i < strong_count; ++i) heap.release(object);
  if (std::unique_ptr<HostData> data = heap.kill(object); data != nullptr && kept != nullptr) {
    data->detach();
    *kept = std::move(data);
  }
  owner.dispose_of_the_unreferenced();
}

void* EngineControlBlock::find_entity(raw::TypeKey key) const {
  return context != nullptr ? view_as(key, entity, type) : nullptr;
}

void* EngineControlBlock::require_entity(raw::TypeKey key) const {
  void* found = find_entity(key);
  if (found == nullptr) throw_unusable(live_context(), object, key);
  return found;
}

void* EngineControlBlock::fields(raw::TypeKey holder, std::size_t size) const {
  const Memory memory = live_context().env.memory;
  for (const TypeDeclaration* own = type; own != nullptr; own = own->base) {
    for (const auto& [name, field] : own->fields) {
      if (field.holder == holder && field.holder_size == size) return memory.at(object);
    }
  }
  throw_error(Problem::WrongType, "these are not the fields of a " + type_name());
}

}  // namespace ccs
