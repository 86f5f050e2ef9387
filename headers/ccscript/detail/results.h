// How the result of a bound function crosses to script, and whether script gets a copy of it. The
// generated header marks a copy, so that the compiler can refuse a write that would be lost.
#pragma once

#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "ccscript/detail/convert.h"

namespace ccs::detail {

// The entity class that a T is, or holds by value. It is void if there is none.
template <typename T>
struct HeldEntity : std::type_identity<void> {};
template <typename T>
requires requires { typename Convert<T>::Entity; }
struct HeldEntity<T> : std::type_identity<T> {};
template <typename T>
struct HeldEntity<std::optional<T>> : HeldEntity<T> {};
template <typename T>
struct HeldEntity<std::vector<T>> : HeldEntity<T> {};

// For a function that returns R. An array of shared objects counts as shared.
template <typename R>
constexpr ResultCopy copy_of_result() {
  using Entity = typename HeldEntity<std::decay_t<R>>::type;
  if constexpr (std::is_void_v<Entity>) {
    constexpr ScriptType kType = ConvertOf<R>::kType;
    return kType.dimensions > 0 && kType.kind < Kind::Entity ? ResultCopy::Always
                                                             : ResultCopy::Never;
  } else if constexpr (!std::is_lvalue_reference_v<R>) {
    return ResultCopy::Always;
  } else {
    // Copying a polymorphic class could cut off its derived part.
    return std::is_const_v<std::remove_reference_t<R>> && std::is_copy_constructible_v<Entity> &&
                   (!std::is_polymorphic_v<Entity> || std::is_final_v<Entity>)
               ? ResultCopy::IfUnmanaged
               : ResultCopy::Never;
  }
}

template <typename T>
struct ShareOrCopy {
  static Rooted to(Context& context, const T& entity) {
    if (Rooted shared = context.object_unless_copied(&entity, kTypeKey<T>); shared != 0)
      return shared;
    return Convert<T>::to(context, T(entity));
  }
};
template <typename T>
struct ShareOrCopy<std::optional<T>> {
  static Rooted to(Context& context, const std::optional<T>& value) {
    return value ? ShareOrCopy<T>::to(context, *value) : Rooted(context, 0);
  }
};
template <typename T>
struct ShareOrCopy<std::vector<T>> {
  static Rooted to(Context& context, const std::vector<T>& items) {
    return Convert<std::vector<T>>::fill(
        context, items, [&](const T& item) { return ShareOrCopy<T>::to(context, item); });
  }
};

// Script takes a result at once, so it needs no root.
template <typename T>
struct EntityByValue {
  static Word to(Context& context, T&& entity) {
    if (const Word value = Convert<T>::to_plain_value(context, entity); value != 0) return value;
    return Convert<T>::to(context, std::move(entity));
  }
};

template <typename R>
using ConvertResult = std::conditional_t<
    copy_of_result<R>() == ResultCopy::IfUnmanaged, ShareOrCopy<std::decay_t<R>>,
    std::conditional_t<std::is_same_v<R, typename HeldEntity<std::decay_t<R>>::type> &&
                           !std::is_void_v<R>,
                       EntityByValue<R>, ConvertOf<R>>>;

}  // namespace ccs::detail
