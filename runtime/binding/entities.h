// The host's entities, and its references to them and to other objects.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "ccscript/object.h"
#include "runtime/binding/declarations.h"
#include "vm/base/word.h"
#include "vm/memory/heap.h"

namespace ccs {

class BindingContext;

// An engine's raw::ControlBlock. It outlives its object for as long as any reference is left.
class EngineControlBlock final : public raw::ControlBlock {
 public:
  EngineControlBlock(BindingContext& owner, Address handle);
  EngineControlBlock(BindingContext& owner, void* its_entity, const TypeDeclaration& its_type,
                     raw::EntityManager* its_manager);

  // For when the object has been freed or destroyed.
  void detach();

  Word handle() const override { return context != nullptr ? object : 0; }
  void retain() override;
  void release() override;
  std::string type_name() const override;
  std::string serialise() const override;
  void destroy() override;
  void* find_entity(raw::TypeKey key) const override;
  void* require_entity(raw::TypeKey key) const override;
  void* fields(raw::TypeKey holder, std::size_t size) const override;

  BindingContext* context;  // Null once the object has been freed or destroyed.
  Address object = 0;
  std::size_t strong_count = 0;  // While it is 0, the heap counts the object as noticeable.

  // Only for an entity.
  void* entity = nullptr;
  const TypeDeclaration* type = nullptr;
  raw::EntityManager* manager = nullptr;
  Address fixed_handle = 0;  // For a fixed entity, a word that holds its handle.

 private:
  BindingContext& live_context() const;
};

// What the heap holds of an entity.
class EntityData : public HostData {
 public:
  EntityData() : HostData(true) {}

  virtual const std::shared_ptr<EngineControlBlock>& control_block() = 0;

  void* entity = nullptr;
  const TypeDeclaration* type = nullptr;
};

// The type of the objects that the manager, which may be null, has of these entities. Their size is
// settled from then on.
TypeId heap_type_of(BindingContext& context, const TypeDeclaration& type,
                    const raw::EntityManager* manager);
void dispose(BindingContext& context, raw::EntityManager& manager, void* entity);

// The reference must not be null.
inline const EngineControlBlock& control_block_of(const Object& object) {
  return static_cast<const EngineControlBlock&>(*object.control_block());
}

// A name for an entity from raw::bind_entities. Throws std::invalid_argument.
void bind_entity_name(BindingContext& context, std::string_view name, const Object& entity);

// Neither the old type nor the new one may have fields.
void change_entity_type(BindingContext& context, Address object, raw::TypeKey type);

// Whether the host has a strong reference to a watched object, and not only weak ones.
bool is_held_by_host(BindingContext& context, Address object);
// Makes the host's references to an object that is no entity refer to another in its place.
void redirect_references(BindingContext& context, Address from, Address to);

}  // namespace ccs
