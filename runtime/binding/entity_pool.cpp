#include "runtime/binding/entity_pool.h"

#include <cstdint>
#include <utility>

#include "runtime/binding/context.h"
#include "runtime/binding/faults.h"

namespace ccs {

void PooledEntity::operator delete(PooledEntity* record, std::destroying_delete_t) {
  EntityPool& pool = *record->pool_;
  record->detach();
  if (record->entity != record->value_.data())
    dispose(pool.context_, *record->manager_, record->entity);
  record->entity = std::exchange(pool.first_free_, record);
}

void PooledEntity::detach() {
  if (std::exchange(object_, 0) == 0) return;
  --pool_->size_;
  if (block_ != nullptr) std::exchange(block_, nullptr)->detach();
}

const std::shared_ptr<EngineControlBlock>& PooledEntity::control_block() {
  if (block_ == nullptr) {
    block_ = std::make_shared<EngineControlBlock>(pool_->context_, entity, *type, manager_);
    block_->object = object_;
  }
  return block_;
}

raw::Context::NewValue EntityPool::add(void* entity, const TypeDeclaration& type,
                                       raw::EntityManager& manager) {
  const TypeId heap_type = heap_type_of(context_, type, &manager);
  if (first_free_ == nullptr) grow();
  PooledEntity& record = *first_free_;
  first_free_ = static_cast<PooledEntity*>(std::exchange(record.entity, record.value_.data()));
  Heap& heap = context_.env.heap;
  heap.hasten_sweep(sizeof record);
  record.object_ = with_faults_as_errors([&] {
    return heap.new_host_object(heap_type, std::unique_ptr<HostData>(&record),
                                type.settled_fields_size);
  });
  ++size_;
  if (entity != nullptr) record.entity = entity;
  record.type = &type;
  record.manager_ = &manager;
  return {record.entity, record.object_};
}

[[gnu::noinline]] void EntityPool::grow() {
  constexpr std::size_t kFirstSize = 16;
  std::vector<PooledEntity>& slab = slabs_.emplace_back(kFirstSize << slabs_.size());
  for (auto record = slab.rbegin(); record != slab.rend(); ++record) {
    record->pool_ = this;
    record->entity = std::exchange(first_free_, &*record);
  }
}

Address EntityPool::find(const void* entity, const TypeDeclaration& type) const {
  for (const std::vector<PooledEntity>& slab : slabs_) {
    const std::uintptr_t index =
        (reinterpret_cast<std::uintptr_t>(entity) - reinterpret_cast<std::uintptr_t>(slab.data())) /
        sizeof(PooledEntity);
    if (index >= slab.size()) continue;
    return slab[index].entity == entity && slab[index].type == &type ? slab[index].object_ : 0;
  }
  return 0;
}

// The views of an entity with a base would all have to be found by their addresses.
[[gnu::flatten]] raw::Context::NewValue BindingContext::new_value(raw::TypeKey type,
                                                                  raw::EntityManager& manager) {
  const TypeDeclaration& declaration = declarations().type(type);
  return declaration.base == nullptr ? pool.add(nullptr, declaration, manager) : NewValue();
}

}  // namespace ccs
