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
  // "host-exception". The function may call back into script. It may take the place of one of the
  // library's, but any other name can be bound only once.
  template <typename F>
  void bind(std::string_view declaration, F callable) {
    detail::bind_function(host(), nullptr, declaration,
                          detail::make_binding(host(), std::move(callable)));
  }

  template <typename E>
  void bind_enum(std::string_view name,
                 std::initializer_list<std::pair<std::string_view, E>> enumerators) {
    detail::Enumerators numbers;
    for (const auto& [text, value] : enumerators) {
      const auto number = static_cast<std::underlying_type_t<E>>(value);
      if (!detail::fits_script_int(number)) {
        detail::refuse_binding(text, "its value does not fit the script's int");
      }
      numbers.emplace_back(text, static_cast<std::int32_t>(number));
    }
    detail::bind_enum(host(), detail::kTypeKey<E>, name, numbers);
  }

  // `Base`, if given, must have been bound.
  template <typename T, typename Base = void>
  TypeBinder<T> bind_type(std::string_view name) {
    std::optional<detail::Base> base;
    if constexpr (!std::is_void_v<Base>) {
      base = {detail::kTypeKey<Base>,
              [](void* entity) -> void* { return static_cast<Base*>(static_cast<T*>(entity)); }};
    }
    detail::bind_type(host(), detail::kTypeKey<T>, name, base);
    return TypeBinder<T>(host());
  }

  // A global that starts as 0 or null.
  template <typename T>
  Variable<T> bind_variable(std::string_view name, Access access = Access::ReadWrite) {
    return Variable<T>(
        detail::bind_variable(host(), name, detail::Convert<T>::kType, access == Access::ReadOnly));
  }

  // Entities that come and go. These throw Error at the memory limit.

  // The engine owns the entity, and deletes it as its disposal. T may have `serialise()`.
  template <typename T, typename... Arguments>
  Ref<T> make(Arguments&&... arguments) {
    return detail::make<T>(host(), std::forward<Arguments>(arguments)...);
  }
  // An entity has one script object at a time. If it has one already, this gives that, or throws
  // std::invalid_argument if that is only of a base of T.
  template <typename T>
  Ref<T> manage(T& entity, Manager<std::type_identity_t<T>>& manager) {
    return Ref<T>(Object(detail::manage(host(), &entity, detail::kTypeKey<T>, manager)));
  }

 private:
  friend Self;

  Binder() = default;

  detail::Host& host() { return *static_cast<Self&>(*this).host_; }
};

}  // namespace ccs
