// The bindings that an Engine and a native Package have in common. binding.h has the rules.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "ccscript/binding.h"
#include "ccscript/handles.h"
#include "ccscript/object.h"

namespace ccs {

template <typename Self>
class Binder {
 public:
  // An exception from the function becomes a script error. An Error keeps its id, and any other is
  // "host-exception". The function may call back into script. It may replace a library function,
  // but any other name can be bound only once.
  template <typename F>
  void bind(std::string_view declaration, F callable) {
    context().bind_function(nullptr, declaration,
                            detail::make_native(context(), std::move(callable)));
  }

  template <typename E>
  void bind_enum(std::string_view name,
                 std::initializer_list<std::pair<std::string_view, E>> enumerators) {
    raw::Enumerators numbers;
    for (const auto& [text, value] : enumerators) {
      const auto number = static_cast<std::underlying_type_t<E>>(value);
      if (!detail::fits_script_int(number)) {
        detail::refuse_binding(text, "its value does not fit the script's int");
      }
      numbers.emplace_back(text, static_cast<std::int32_t>(number));
    }
    context().bind_enum(raw::kTypeKey<E>, name, numbers);
  }

  // `Base`, if given, must have been bound.
  template <typename T, typename Base = void>
  TypeBinder<T> bind_type(std::string_view name) {
    std::optional<raw::Base> base;
    if constexpr (!std::is_void_v<Base>) {
      base = {raw::kTypeKey<Base>,
              [](void* entity) -> void* { return static_cast<Base*>(static_cast<T*>(entity)); }};
    }
    context().bind_type(raw::kTypeKey<T>, name, base);
    return TypeBinder<T>(context());
  }

  // A global that starts as 0 or null.
  template <typename T>
  Variable<T> bind_variable(std::string_view name, Access access = Access::ReadWrite) {
    return Variable<T>(
        context().bind_variable(name, detail::Convert<T>::kType, access == Access::ReadOnly));
  }

  // Entities that come and go. make and manage throw Error at the memory limit.

  // Constructs an entity, which the engine owns and deletes on disposal. T may have `serialise()`.
  template <typename T, typename... Arguments>
  Ref<T> make(Arguments&&... arguments) {
    return detail::make<T>(context(), std::forward<Arguments>(arguments)...);
  }
  // Gives a script object to an entity that `manager` disposes of. If the entity already has one,
  // returns that, or throws std::invalid_argument if it was managed only as a base of T.
  template <typename T>
  Ref<T> manage(T& entity, Manager<std::type_identity_t<T>>& manager) {
    return Ref<T>(Object(context().manage(&entity, raw::kTypeKey<T>, manager)));
  }

  // The untyped binding core, for signatures that are known only at run time: see raw.h.
  raw::Context& context() const { return *context_; }

 private:
  friend Self;

  explicit Binder(raw::Context* context) : context_(context) {}

  raw::Context* context_;
};

}  // namespace ccs
