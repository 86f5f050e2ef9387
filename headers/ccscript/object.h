// How a host holds managed objects.
//
// An entity is a C++ object of a type given to Engine::bind_type. Script refers to it through a
// script object, which is reference-counted, and a manager says what becomes of the entity when
// that goes. No reference here can dangle: once its object or its engine is gone, it is null.
// References belong to the thread that uses their engine.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "ccscript/raw.h"

namespace ccs {

// One manager can serve many entities, and an entity can be its own. It must outlive the script
// objects of its entities.
template <typename T>
class Manager : public raw::EntityManager {
 public:
  // The name that TypeName and Engine::heap_usage report. If empty, the name under which T was
  // bound.
  std::string_view type_name() const override { return {}; }

  // Called once: when nothing refers to the entity any more, at Object::destroy, or when the engine
  // ends. Never called for a fixed entity. It may use references, but must not call script or
  // throw.
  virtual void dispose(T& entity) = 0;

  // The bytes from which the entity can be made again.
  virtual std::string serialise(const T& /*entity*/) const { return {}; }

 protected:
  virtual ~Manager() = default;

 private:
  void dispose_entity(void* entity) final { dispose(*static_cast<T*>(entity)); }
  std::string serialise_entity(const void* entity) const final {
    return serialise(*static_cast<const T*>(entity));
  }
};

// A strong reference to any managed object: an entity, a script's own struct, an array or a String.
class Object {
 public:
  Object() = default;
  Object(std::nullptr_t) {}
  explicit Object(std::shared_ptr<raw::ControlBlock> block) : block_(std::move(block)) {
    if (block_ != nullptr) block_->retain();
  }
  Object(const Object& other) : Object(other.block_) {}
  Object(Object&&) noexcept = default;
  Object& operator=(Object other) noexcept {
    block_.swap(other.block_);
    return *this;
  }
  ~Object() {
    if (block_ != nullptr) block_->release();
  }

  // False for null, for an entity that was destroyed, and once the engine is gone.
  explicit operator bool() const { return block_ != nullptr && block_->handle() != 0; }
  bool operator==(const Object& other) const {
    return *this ? other && block_->identity() == other.block_->identity() : !other;
  }

  // The object's type name, or empty if the reference is null. For a script's struct, it needs the
  // rtti of dialect 4.
  std::string type_name() const { return *this ? block_->type_name() : std::string(); }
  // Returns the bytes from Manager::serialise. Throws Error unless the object is a live entity.
  std::string serialise() const { return live_block().serialise(); }

  // Disposes of the entity now. For script, the next use of it is the error "destroyed-object".
  // Does nothing for a fixed entity, or for an object that is not an entity. In a callback, an
  // outer function may still have the entity as a T&, so one from Engine::make is only deleted
  // after that call.
  void destroy() const {
    // A copy, as the entity may own this reference.
    if (const std::shared_ptr<raw::ControlBlock> block = block_) block->destroy();
  }

  const std::shared_ptr<raw::ControlBlock>& control_block() const { return block_; }

 protected:
  const raw::ControlBlock& live_block() const {
    if (*this) return *block_;
    throw Error(
        {{Severity::Error, "stale-handle", "the reference is null, or its object is gone"}});
  }

 private:
  std::shared_ptr<raw::ControlBlock> block_;
};

// A strong reference to an entity of type T.
template <typename T>
class Ref : public Object {
 public:
  Ref() = default;
  Ref(std::nullptr_t) {}
  template <typename Derived>
  requires std::is_base_of_v<T, Derived> Ref(const Ref<Derived>& other) : Object(other) {}
  // Null unless the object is an entity of type T.
  explicit Ref(Object object) : Object(std::move(object)) {
    if (get() == nullptr) Object::operator=(nullptr);
  }

  // Returns the entity, or null if the reference is null or its object is gone.
  T* get() const {
    return control_block() != nullptr
               ? static_cast<T*>(control_block()->find_entity(raw::kTypeKey<T>))
               : nullptr;
  }

  // * and -> throw the Error "stale-handle" if the reference is null or its object is gone.
  T& operator*() const { return *static_cast<T*>(live_block().require_entity(raw::kTypeKey<T>)); }
  T* operator->() const { return &**this; }

  // The struct whose members were given to TypeBinder::field. It lies in the script's memory,
  // starts as zeros, and stays where it is for as long as the object lives.
  template <typename Fields>
  Fields& fields() const {
    return *static_cast<Fields*>(live_block().fields(raw::kTypeKey<Fields>, sizeof(Fields)));
  }
};

// A reference that does not keep its object alive. `Strong` is Object or a Ref.
template <typename Strong>
class Weak {
 public:
  Weak() = default;
  Weak(const Strong& strong) : block_(strong.control_block()) {}

  // Returns a strong reference, or null once the object is gone.
  Strong lock() const {
    Object object(block_);
    return object ? Strong(std::move(object)) : Strong();
  }

 private:
  std::shared_ptr<raw::ControlBlock> block_;
};

template <typename T>
using WeakRef = Weak<Ref<T>>;

}  // namespace ccs
