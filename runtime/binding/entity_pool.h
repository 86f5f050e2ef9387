// Entities whose disposal the host cannot notice, such as a vector that a bound function returns by
// value. Making one allocates nothing outside the arena: its record is reused, it is not in the
// index, and it gets a control block only if the host asks for a reference. Until then it can wait
// for a sweep as long as any script object.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <vector>

#include "runtime/binding/entities.h"

namespace ccs {

class EntityPool;

class PooledEntity final : public EntityData {
 public:
  // The heap deletes its host data, and this goes back to its pool instead.
  static void operator delete(PooledEntity* record, std::destroying_delete_t);

  void detach() override;
  const std::shared_ptr<EngineControlBlock>& control_block() override;

 private:
  friend class EntityPool;

  Address object_ = 0;  // Null unless it is alive.
  EntityPool* pool_ = nullptr;
  raw::EntityManager* manager_ = nullptr;
  std::shared_ptr<EngineControlBlock> block_;
  alignas(std::max_align_t) std::array<std::byte, raw::Context::kLargestValue> value_;
};

class EntityPool {
 public:
  explicit EntityPool(BindingContext& context) : context_(context) {}

  std::size_t size() const { return size_; }

  // The object is not rooted. With a null `entity`, its record has room for one. Any other is the
  // manager's to dispose of once this has returned, and is never found by its address. Throws
  // Error at the memory limit.
  raw::Context::NewValue add(void* entity, const TypeDeclaration& type,
                             raw::EntityManager& manager);
  // The object of an entity that lies in its record, or null.
  Address find(const void* entity, const TypeDeclaration& type) const;

  // Calls visit(type, object), also for objects that only wait for a sweep.
  template <typename Visitor>
  void for_each(Visitor visit) const {
    for (const std::vector<PooledEntity>& slab : slabs_) {
      for (const PooledEntity& record : slab)
        if (record.object_ != 0) visit(*record.type, record.object_);
    }
  }

 private:
  friend class PooledEntity;

  void grow();

  BindingContext& context_;
  std::vector<std::vector<PooledEntity>> slabs_;  // Each twice as large as the one before.
  PooledEntity* first_free_ = nullptr;            // The `entity` of each is the next.
  std::size_t size_ = 0;
};

}  // namespace ccs
