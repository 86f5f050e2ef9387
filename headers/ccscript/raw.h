// The binding core: binds functions and types whose signatures are known only at run time.
//
// Engine::bind, native packages and the standard library are all built on this. Use it directly to
// bind from data, such as an API header, or for another programming language. docs/embedding.md has
// an example.
//
// Call these functions during set-up or inside a bound function. They fail by throwing: Error if a
// script or a limit is the cause, and std::invalid_argument for a mistake in a binding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "ccscript/diagnostic.h"
#include "ccscript/tasks.h"

namespace ccs {
class Engine;
}

namespace ccs::raw {

class Context;

// A script value: an int, the bits of a float, or the handle of an object, where 0 is null. The
// handle of an unreferenced object is valid only until the next object is allocated or released:
// see Rooted.
using Word = std::uint32_t;

// Identifies a bound type, enum or delegate type. It can be any address that is unique while the
// type is bound. The typed API uses kTypeKey<T> for T.
using TypeKey = const void*;
template <typename T>
inline constexpr char kTypeTag = 0;
template <typename T>
inline constexpr TypeKey kTypeKey = &kTypeTag<std::remove_cv_t<T>>;

struct Signature;

// The type of a value in script.
struct ScriptType {
  enum class Kind {
    Void,
    Bool,
    Char,
    Short,
    Int,
    Enum,
    Float,
    Text,      // A String, but `const string` as a parameter.
    String,    // A String also as a parameter, so it can be null.
    Entity,    // A pointer to a bound type.
    Anything,  // A pointer to any managed object.
    Delegate
  };

  Kind kind;
  TypeKey key = nullptr;         // For Enum, Entity and Delegate: the key that it was bound with.
  std::uint32_t dimensions = 0;  // 1 for a dynamic array of `kind`, 2 for an array of those.
  Signature (*delegate_signature)() = nullptr;  // For a Delegate whose key may be unbound.

  constexpr bool is_handle() const { return dimensions > 0 || kind > Kind::Float; }
  // The bytes that a value of this type takes as an array element or a field.
  constexpr std::uint32_t size() const {
    return dimensions > 0 ? 4 : kind == Kind::Char ? 1 : kind == Kind::Short ? 2 : 4;
  }
  bool operator==(const ScriptType&) const = default;
};

struct Signature {
  ScriptType result;
  std::vector<ScriptType> parameters{};  // Without the object of a method.
  bool is_variadic = false;
};

// Whether a function returns a copy. The compiler rejects a write to a copy, as it would be lost.
enum class ResultCopy {
  Never,
  Always,
  IfUnmanaged,  // The result is a copy if Context::object_unless_copied returns null for it.
};

// A function that script can call. Context::make_function makes one from any callable.
struct NativeFunction {
  // `code` gets `data`, the object of a method as `self`, and as many arguments as the signature
  // allows. It borrows the handles among them, and returns the function's result. It may throw only
  // Error or std::bad_alloc, either of which stops the script.
  Word (*code)(void* data, Word self, std::span<const Word> arguments);
  std::shared_ptr<void> data;
  Signature signature;
  bool is_method = false;
  bool may_suspend = false;  // `code` may call Context::suspend.
  ResultCopy copy = ResultCopy::Never;
  bool is_mutating = false;  // The method can change its entity.
  bool is_default = false;   // Another function of the same name may replace it.
};

// A number, or an array of numbers, that lies in the script object of each entity of a type, at
// Context::memory_at(object + offset).
struct Field {
  ScriptType type;
  std::uint32_t offset;
  std::uint32_t count = 0;  // 0 unless it is an array.
  bool is_readonly = false;
  TypeKey holder = nullptr;  // The C++ struct that has all the fields, for Ref::fields.
  std::uint32_t holder_size = 0;

  std::uint32_t end() const { return offset + type.size() * (count != 0 ? count : 1); }
};

// The type that a bound type extends, and the upcast of an entity to it.
struct Base {
  TypeKey key;
  void* (*from_derived)(void* entity) = nullptr;  // Null if the address stays the same.
};

using Enumerators = std::vector<std::pair<std::string_view, std::int32_t>>;

// Where the elements of a dynamic array lie in the script's memory.
struct Elements {
  Word first;
  std::size_t count;
};

// Disposes of entities and serialises them. ccs::Manager is its typed form, and has the rules.
class EntityManager {
 public:
  virtual std::string_view type_name() const { return {}; }
  // Whether disposal may be deferred when Object::destroy is called in a nested call.
  virtual bool can_wait() const { return false; }
  virtual void dispose_entity(void* entity) = 0;
  virtual std::string serialise_entity(const void* entity) const = 0;

 protected:
  ~EntityManager() = default;
};

// The state that all the host's references to one object share, like the control block of a
// std::shared_ptr. It does not keep the object alive: wrap it in a ccs::Object for that. Object
// documents type_name, serialise and destroy.
class ControlBlock {
 public:
  // The object's handle, or 0 once the object or its engine is gone.
  virtual Word handle() const = 0;
  // An address that is the same for all control blocks of one object.
  virtual const void* identity() const { return this; }
  // retain adds a strong reference, and release drops one. Both do nothing once the object is gone.
  virtual void retain() = 0;
  virtual void release() = 0;

  virtual std::string type_name() const = 0;
  virtual std::string serialise() const = 0;
  virtual void destroy() = 0;

  // Returns the C++ entity, or null unless the object is a live entity of that type. require_entity
  // throws Error in place of returning null. fields is the untyped form of Ref::fields.
  virtual void* find_entity(TypeKey type) const = 0;
  virtual void* require_entity(TypeKey type) const = 0;
  virtual void* fields(TypeKey holder, std::size_t size) const = 0;

 protected:
  ~ControlBlock() = default;
};

// Shared by the handles into one engine or module, so that they can tell when it is gone.
struct Lifetime {
  Context* context;  // Null once the engine or module is gone.
};

[[noreturn]] inline void throw_stale_handle() {
  throw Error(
      {{Severity::Error, "stale-handle", "the handle is empty, or its module or engine is gone"}});
}

// A global in the script's memory.
struct Global {
  std::shared_ptr<const Lifetime> lifetime;
  Word address;

  // Throws the Error "stale-handle" once its module or engine is gone.
  Context& context() const {
    if (lifetime == nullptr || lifetime->context == nullptr) throw_stale_handle();
    return *lifetime->context;
  }
};

// A garbage collector root: keeps an object alive while others are allocated. Use it as a local
// variable; it must not outlive its engine. A bound function can return it as its Word.
class Rooted {
 public:
  Rooted(Context& context, Word object);
  Rooted(Rooted&& other) noexcept
      : context_(other.context_), object_(std::exchange(other.object_, 0)) {}
  Rooted& operator=(Rooted&&) = delete;
  ~Rooted();

  operator Word() const { return object_; }

 private:
  Context* context_;
  Word object_;
};

// An engine as bindings see it. Engine::context and Package::context return one, which is valid for
// the lifetime of that engine or package. binding.h has the rules for names and declarations.
class Context {
 public:
  // Binding.

  // Wraps a callable of type Word(Word self, std::span<const Word> arguments). An exception from it
  // becomes a script error: an Error keeps its id, and any other exception is "host-exception".
  // The result is not checked: see check_fits.
  template <typename F>
  NativeFunction make_function(Signature signature, F callable);

  // Binds a member of `type`, or a global function if `type` is null.
  virtual void bind_function(TypeKey type, std::string_view declaration,
                             NativeFunction function) = 0;
  // The attribute is indexed if the getter takes an int, and read-only without a setter.
  virtual void bind_attribute(TypeKey type, std::string_view name, NativeFunction getter,
                              std::optional<NativeFunction> setter) = 0;
  virtual void bind_enum(TypeKey key, std::string_view name, const Enumerators& enumerators) = 0;
  virtual void bind_type(TypeKey key, std::string_view name, std::optional<Base> base) = 0;
  virtual void bind_field(TypeKey type, std::string_view name, const Field& field) = 0;
  // The variable starts as 0 or null.
  virtual Global bind_variable(std::string_view name, ScriptType type, bool is_readonly) = 0;

  // Text and arrays.

  // Returns the text of a string, followed by a NUL. The view is valid for as long as the string
  // lives. Throws Error for null.
  virtual std::string_view text_at(Word text) = 0;
  virtual Rooted new_string(std::string_view text) = 0;
  // Fills the placeholders as String.Format does.
  virtual std::string format(std::string_view pattern, std::span<const Word> arguments) = 0;
  virtual Rooted new_array(ScriptType element, std::size_t count) = 0;
  // A null array has no elements. Throws Error if the array's elements differ from `element` in
  // size, or in whether they are handles.
  virtual Elements elements_of(Word array, ScriptType element) = 0;

  // Script memory. `address` must be that of an array element or a Global.

  virtual void* memory_at(Word address) = 0;
  virtual Word load(Word address, ScriptType type) = 0;
  // store and assign write a value, and update the reference counts if it is a handle. Outside a
  // call, assign also disposes at once of any entity that only the old value referred to.
  virtual void store(Word address, ScriptType type, Word value) = 0;
  virtual void assign(Word address, ScriptType type, Word value) = 0;

  // Objects and entities.

  // Returns the entity's script object, which is created if needed. The manager must outlive that
  // object.
  virtual std::shared_ptr<ControlBlock> manage(void* entity, TypeKey type,
                                               EntityManager& manager) = 0;
  // Returns the C++ entity. Throws Error if the object is null, destroyed or not of that type.
  virtual void* entity_at(Word object, TypeKey type) = 0;
  // Returns the entity's script object. Throws the Error "unmanaged-entity" if it has none.
  virtual Rooted object_of(const void* entity, TypeKey type) = 0;
  // As object_of, but returns null for an entity without a script object, so that the caller can
  // pass a copy. It still throws if the type has fixed entities, whose identity matters.
  virtual Rooted object_unless_copied(const void* entity, TypeKey type) = 0;
  // Returns the object's control block, or null for a null handle. Unless `type` is null, throws
  // Error if the object is not an entity of that type.
  virtual std::shared_ptr<ControlBlock> control_block(Word object, TypeKey type) = 0;
  // Returns the block's handle, or 0 if the block is null or its object is gone. Throws Error if
  // the object belongs to another engine.
  virtual Word handle_of(const ControlBlock* block) = 0;
  // retain adds a reference to an object and release drops one, as Rooted does. Null is allowed.
  virtual void retain(Word object) = 0;
  virtual void release(Word object) = 0;

  // As Caller::suspend, for a function with `may_suspend`. `result` is that function's result type.
  virtual TaskId suspend(const ScriptType& result) = 0;

 protected:
  ~Context() = default;

 private:
  // Rethrows the current exception as one that NativeFunction::code may throw.
  virtual void rethrow_as_script_error() = 0;

 public:
  // A quicker way to an entity that needs no destructor, and has at most kLargestValue bytes: the
  // context owns its memory, and never asks `manager` to dispose of it. Returns a new object that
  // is not rooted, and the memory in which the entity must be constructed at once. That is null if
  // the context does not offer this for the type: use `manage` then.
  static constexpr std::size_t kLargestValue = 64;
  struct NewValue {
    void* entity;
    Word object;
  };
  virtual NewValue new_value(TypeKey /*type*/, EntityManager& /*manager*/) { return {}; }
};

// The following are for the host only: a package cannot use them.

// Supplies one import, named exactly as objects have it, such as "Character::Say^101". It takes the
// place of the library's function of that name. Engine::script_header does not declare it.
void bind_import(Engine& engine, const std::string& name, NativeFunction function);
// As Engine::bind_array. `manager` may be null.
std::vector<std::shared_ptr<ControlBlock>> bind_entities(Engine& engine, std::string_view name,
                                                         TypeKey type,
                                                         std::span<void* const> entities,
                                                         EntityManager* manager);
// Declares a delegate type. Bind it before any signature that uses its key.
void bind_delegate(Engine& engine, TypeKey key, std::string_view name, Signature signature);
// Throws the Error "out-of-range" if `type` is bool, char or short and cannot hold the value.
void check_fits(Word value, ScriptType type);

inline Rooted::Rooted(Context& context, Word object) : context_(&context), object_(object) {
  if (object_ != 0) context.retain(object_);
}

inline Rooted::~Rooted() {
  if (object_ != 0) context_->release(object_);
}

template <typename F>
NativeFunction Context::make_function(Signature signature, F callable) {
  using Closure = std::pair<Context&, F>;
  const auto code = [](void* data, Word self, std::span<const Word> arguments) -> Word {
    Closure& closure = *static_cast<Closure*>(data);
    try {
      return closure.second(self, arguments);
    } catch (...) {
      closure.first.rethrow_as_script_error();
      throw;
    }
  };
  return {code, std::make_shared<Closure>(*this, std::move(callable)), std::move(signature)};
}

}  // namespace ccs::raw
