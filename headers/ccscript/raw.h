// The plain functions beneath the templates of the embedding API. Nothing in ccs::detail is for
// hosts to use, and any of it may change. These functions report by throwing Error.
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

#include "ccscript/tasks.h"

namespace ccs::detail {

class Host;     // All that an Engine owns.
struct Anchor;  // What the host's references to one object share.
struct Link;    // Says whether an engine, or a module of it, still exists.

// A script value: a number, or the handle of an object.
using Word = std::uint32_t;

using TypeKey = const void*;
template <typename T>
inline constexpr char kTypeTag = 0;
template <typename T>
inline constexpr TypeKey kTypeKey = &kTypeTag<std::remove_cv_t<T>>;

// The script type that a C++ type crosses as.
struct ScriptType {
  enum class Kind {
    Void,
    Bool,
    Char,
    Short,
    Int,
    Enum,
    Float,
    Text,
    String,
    Entity,
    Anything,
    Delegate
  };

  Kind kind;
  TypeKey key = nullptr;  // Of an enum, an entity or a delegate.
  std::uint32_t dimensions = 0;

  constexpr bool is_handle() const { return dimensions > 0 || kind > Kind::Float; }
  constexpr std::uint32_t size() const {
    return dimensions > 0 ? 4 : kind == Kind::Char ? 1 : kind == Kind::Short ? 2 : 4;
  }
};

struct Signature {
  ScriptType result;
  std::vector<ScriptType> parameters;
  bool is_variadic = false;
};

// Values.

// Keeps an object alive while more values are converted.
class Held {
 public:
  Held(Host& host, Word object);
  Held(Held&& other) noexcept : host_(other.host_), object_(std::exchange(other.object_, 0)) {}
  Held& operator=(Held&&) = delete;
  ~Held();

  operator Word() const { return object_; }

 private:
  Host* host_;
  Word object_;
};

std::string_view text_at(Host& host, Word text);
Held new_string(Host& host, std::string_view text);
std::string format_words(Host& host, std::string_view format, std::span<const Word> arguments);

struct Elements {
  Word first;
  std::size_t count;
};
Held new_array(Host& host, ScriptType element, std::size_t count);
Elements elements_of(Host& host, Word array, ScriptType element);

void* memory_at(Host& host, Word address);
Word load(Host& host, Word address, ScriptType type);
void store(Host& host, Word address, ScriptType type, Word value);
// Stores, and disposes of what only the old value held.
void assign(Host& host, Word address, ScriptType type, Word value);

// Entities.

class Manager {
 public:
  virtual std::string_view type_name() const { return {}; }
  // Whether disposal may come later than Object::destroy.
  virtual bool can_wait() const { return false; }
  virtual void dispose_entity(void* entity) = 0;
  virtual std::string serialise_entity(const void* entity) const = 0;

 protected:
  ~Manager() = default;
};

// The entity of an object that is neither null nor destroyed, as the type asked for.
void* entity_at(Host& host, Word object, TypeKey type);
Held object_of(Host& host, const void* entity, TypeKey type);
// The same, but null where a copy may stand for an entity that has no script object. It may unless
// the type has fixed entities, whose identity matters.
Held object_unless_copied(Host& host, const void* entity, TypeKey type);

// Gives the object that the entity has already, if it has one.
std::shared_ptr<Anchor> manage(Host& host, void* entity, TypeKey type, Manager& manager);
// Null for null. With a type, the object must be an entity of it.
std::shared_ptr<Anchor> anchor_at(Host& host, Word object, TypeKey type);
Word object_of(Host& host, const Anchor* anchor);

// Declarations. A mistake in one is std::invalid_argument.

// Whether a change to what a function returns reaches the host.
enum class ResultCopy {
  Never,
  Always,
  IfUnmanaged,  // See object_unless_copied.
};

struct Binding {
  Word (*code)(void* context, Word self, std::span<const Word> arguments);
  std::shared_ptr<void> context;
  Signature signature;  // Without the object of a method.
  bool is_method;
  bool may_suspend = false;
  ResultCopy copy = ResultCopy::Never;
  bool is_mutating = false;  // It is a method that can change its entity.
  bool is_default = false;   // It gives way to the host's own function of the same name.
};

struct Field {
  ScriptType type;
  std::uint32_t offset;
  std::uint32_t count;  // 0 unless it is an array.
  bool is_readonly;
  TypeKey holder;  // The struct that has it, and its size.
  std::uint32_t holder_size;
};

struct Base {
  TypeKey key;
  void* (*from_derived)(void*);
};

using Enumerators = std::vector<std::pair<std::string_view, std::int32_t>>;

void bind_enum(Host& host, TypeKey key, std::string_view name, const Enumerators& enumerators);
void bind_type(Host& host, TypeKey key, std::string_view name, std::optional<Base> base);
void bind_field(Host& host, TypeKey owner, std::string_view name, const Field& field);
// A function without an owner is global.
void bind_function(Host& host, TypeKey owner, std::string_view declaration, Binding binding);
void bind_attribute(Host& host, TypeKey owner, std::string_view name, Binding getter,
                    std::optional<Binding> setter);
std::vector<std::shared_ptr<Anchor>> bind_entities(Host& host, std::string_view name, TypeKey type,
                                                   std::span<void* const> entities,
                                                   Manager* manager);
void bind_entity_name(Host& host, std::string_view name, const Anchor* anchor);

// Called in a catch block of a bound function, with which it stops the script.
[[noreturn]] void rethrow_as_script_error();

// Functions and variables.

struct Target {
  static constexpr Word kCallsDelegate = ~Word{0};  // As the id of a method.

  std::shared_ptr<const Link> link;
  Word id;                            // Of a function, or the address of a variable.
  bool is_method = false;             // Its first argument is its object.
  bool has_narrow_parameter = false;  // A char or a short, which an argument may not fit.
};

Host& host_of(const Link* link);
Target bind_variable(Host& host, std::string_view name, ScriptType type, bool is_readonly);
// Without a module, it is among the public ones.
Target find_variable(Host& host, std::optional<std::uint32_t> module, std::string_view name,
                     ScriptType type);
Target find_function(Host& host, std::uint32_t module, std::string_view name,
                     const Signature& signature);
Target find_method(Host& host, std::uint32_t module, std::string_view name,
                   const Signature& signature);

// Spans a call and its conversions. What loses its last reference meanwhile can wait for its end.
class CallScope {
 public:
  explicit CallScope(const Link* link);
  explicit CallScope(Host& host);
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope();

  Host& host() const { return host_; }

 private:
  Host& host_;
};

Word call(Host& host, const Target& function, std::span<const Word> arguments);

// Tasks.

// Bit k of `handles` says that argument k is one.
RawProgress start(Host& host, const Target& function, std::span<const Word> arguments,
                  std::uint64_t handles);
// A value of type Void is 0 or null, and suits any task. So does a `result` of Void.
RawProgress resume(Host& host, TaskId task, Word value, const ScriptType& type,
                   const ScriptType& result);
// Only in a binding that may suspend. `result` is what that returns.
TaskId suspend(Host& host, const ScriptType& result);

}  // namespace ccs::detail
