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

// One manager can serve many entities, and an entity can be its own. It must outlive its work.
template <typename T>
class Manager : public detail::Manager {
 public:
  // What TypeName and the statistics say. If empty, the name under which T was bound.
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
  explicit Object(std::shared_ptr<detail::Anchor> anchor);
  Object(const Object& other) : Object(other.anchor_) {}
  Object(Object&&) noexcept = default;
  Object& operator=(Object other) noexcept {
    anchor_.swap(other.anchor_);
    return *this;
  }
  ~Object();

  // False for null, for an entity that was destroyed, and once the engine is gone.
  explicit operator bool() const;
  bool operator==(const Object& other) const { return *this ? anchor_ == other.anchor_ : !other; }

  // Empty if this is false. For a script's struct, it needs the rtti of dialect 4.
  std::string type_name() const;
  // What the manager makes of the entity. Throws Error if there is no entity.
  std::string serialise() const;

  // Disposes of the entity now. For script, the next use of it is the error "destroyed-object".
  // Does nothing for a fixed entity, and for what is no entity. In a callback, an outer function
  // may still have the entity as a T&, so one from Engine::make is only deleted after that call.
  void destroy() const;

  const std::shared_ptr<detail::Anchor>& anchor() const { return anchor_; }

 protected:
  void* find_entity(detail::TypeKey type) const;
  void* require_entity(detail::TypeKey type) const;
  void* require_fields(detail::TypeKey holder, std::size_t size) const;

 private:
  std::shared_ptr<detail::Anchor> anchor_;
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

  // Null if this is false.
  T* get() const { return static_cast<T*>(find_entity(detail::kTypeKey<T>)); }

  // These throw Error if this is false.
  T& operator*() const { return *static_cast<T*>(require_entity(detail::kTypeKey<T>)); }
  T* operator->() const { return &**this; }

  // The struct whose members were given to TypeBinder::field. It lies in the script's memory,
  // starts as zeros, and stays where it is for as long as the object lives.
  template <typename Fields>
  Fields& fields() const {
    return *static_cast<Fields*>(require_fields(detail::kTypeKey<Fields>, sizeof(Fields)));
  }
};

// A reference that does not keep its object alive. `Strong` is Object or a Ref.
template <typename Strong>
class Weak {
 public:
  Weak() = default;
  Weak(const Strong& strong) : anchor_(strong.anchor()) {}

  // Null once the object is gone.
  Strong lock() const {
    Object object(anchor_);
    return object ? Strong(std::move(object)) : Strong();
  }

 private:
  std::shared_ptr<detail::Anchor> anchor_;
};

template <typename T>
using WeakRef = Weak<Ref<T>>;

}  // namespace ccs
