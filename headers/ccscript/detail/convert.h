// How each C++ type crosses to script and back. docs/embedding.md has the table.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "ccscript/detail/calls.h"
#include "ccscript/detail/numbers.h"
#include "ccscript/object.h"

namespace ccs::detail {

using Kind = ScriptType::Kind;

// The manager of the entities that the engine owns. It has no state.
template <typename T>
class Owner final : public ccs::Manager<T> {
 public:
  static Owner& instance() {
    static Owner owner;
    return owner;
  }

  bool can_wait() const override { return true; }
  void dispose(T& entity) override { std::default_delete<T>()(&entity); }
  std::string serialise(const T& entity) const override {
    if constexpr (requires { entity.serialise(); }) return entity.serialise();
    return {};
  }
};

template <typename T, typename... Arguments>
Ref<T> make(Context& context, Arguments&&... arguments) {
  auto entity = std::make_unique<T>(std::forward<Arguments>(arguments)...);
  Ref<T> made{Object(context.manage(entity.get(), kTypeKey<T>, Owner<T>::instance()))};
  static_cast<void>(entity.release());
  return made;
}

// Whether nobody can tell where a T lies, or when it is deleted.
template <typename T>
inline constexpr bool kIsPlainValue =
    std::is_trivially_destructible_v<T>&& std::is_nothrow_move_constructible_v<T> &&
    sizeof(T) <= Context::kLargestValue && alignof(T) <= alignof(std::max_align_t) && !requires {
  T::operator new(sizeof(T));
};

// Any class without a rule of its own is an entity.
template <typename T>
struct Convert {
  static_assert(std::is_class_v<T>, "this type cannot cross to script");
  static constexpr ScriptType kType{Kind::Entity, kTypeKey<T>};
  using Entity = T;

  static T& from(Context& context, Word word) {
    return *static_cast<T*>(context.entity_at(word, kTypeKey<T>));
  }
  static Rooted to(Context& context, const T& entity) {
    return context.object_of(&entity, kTypeKey<T>);
  }
  static Rooted to(Context& context, T&& entity) {
    if (const Word value = to_plain_value(context, entity); value != 0) return {context, value};
    return {context, context.handle_of(make<T>(context, std::move(entity)).control_block().get())};
  }
  static Rooted to(Context& context, const T&& entity) { return to(context, T(entity)); }

  // Moves the entity into a new object, which is not rooted, unless it gives null.
  static Word to_plain_value([[maybe_unused]] Context& context, [[maybe_unused]] T& entity) {
    if constexpr (kIsPlainValue<T>) {
      const auto [place, object] = context.new_value(kTypeKey<T>, Owner<T>::instance());
      if (place != nullptr) ::new (place) T(std::move(entity));
      return object;
    }
    return 0;
  }
};

template <typename T>
using ConvertOf = Convert<std::decay_t<T>>;

template <>
struct Convert<void> {
  static constexpr ScriptType kType{Kind::Void};
  static void from(Context&, Word) {}
};

template <>
struct Convert<bool> {
  static constexpr ScriptType kType{Kind::Bool};
  static bool from(Context&, Word word) { return word != 0; }
  static Word to(Context&, bool value) { return value ? 1 : 0; }
};

template <std::integral T>
struct Convert<T> {
  static constexpr ScriptType kType{sizeof(T) == 1                          ? Kind::Char
                                    : sizeof(T) == 2 && std::is_signed_v<T> ? Kind::Short
                                                                            : Kind::Int};
  static T from(Context&, Word word) { return from_script_int<T>(static_cast<std::int32_t>(word)); }
  static Word to(Context&, T value) {
    if constexpr (std::same_as<T, signed char>) {
      if (value < 0) throw_outside(kScriptChar, +value, "the script's char");
    }
    if constexpr (sizeof(T) == 1) return static_cast<unsigned char>(value);
    return static_cast<Word>(to_script_int(value));
  }
};

template <typename T>
requires std::is_enum_v<T>
struct Convert<T> {
  static constexpr ScriptType kType{Kind::Enum, kTypeKey<T>};
  using Number = std::underlying_type_t<T>;

  static T from(Context&, Word word) {
    return static_cast<T>(from_script_int<Number>(static_cast<std::int32_t>(word)));
  }
  static Word to(Context&, T value) {
    return static_cast<Word>(to_script_int(static_cast<Number>(value)));
  }
};

template <std::floating_point T>
struct Convert<T> {
  static constexpr ScriptType kType{Kind::Float};
  static T from(Context&, Word word) { return std::bit_cast<float>(word); }
  static Word to(Context&, T value) { return std::bit_cast<Word>(to_script_float(value)); }
};

template <typename T>
requires std::same_as<T, std::string> || std::same_as<T, std::string_view>
struct Convert<T> {
  static constexpr ScriptType kType{Kind::Text};
  static T from(Context& context, Word word) { return T(context.text_at(word)); }
  static Rooted to(Context& context, std::string_view text) { return context.new_string(text); }
};

template <>
struct Convert<const char*> {
  static constexpr ScriptType kType{Kind::Text};
  static const char* from(Context& context, Word word) { return context.text_at(word).data(); }
  static Rooted to(Context& context, const char* text) {
    return text != nullptr ? context.new_string(text) : Rooted(context, 0);
  }
};

// A String or an array that may be null.
template <typename T>
struct Convert<std::optional<T>> {
  static_assert(Convert<T>::kType.is_handle(), "only a String or an array can be null");
  static constexpr ScriptType kType =
      Convert<T>::kType.kind == Kind::Text && Convert<T>::kType.dimensions == 0
          ? ScriptType{Kind::String}
          : Convert<T>::kType;

  static std::optional<T> from(Context& context, Word word) {
    return word != 0 ? std::optional<T>(Convert<T>::from(context, word)) : std::nullopt;
  }
  static Rooted to(Context& context, const std::optional<T>& value) {
    return value ? Rooted(context, Convert<T>::to(context, *value)) : Rooted(context, 0);
  }
  static Rooted to(Context& context, std::optional<T>&& value) {
    return value ? Rooted(context, Convert<T>::to(context, *std::move(value))) : Rooted(context, 0);
  }
};

template <typename T>
requires std::is_class_v<T>
struct Convert<T*> {
  static constexpr ScriptType kType{Kind::Entity, kTypeKey<T>};
  static T* from(Context& context, Word word) {
    return word != 0 ? static_cast<T*>(context.entity_at(word, kTypeKey<T>)) : nullptr;
  }
  static Rooted to(Context& context, const T* entity) {
    return entity != nullptr ? context.object_of(entity, kTypeKey<T>) : Rooted(context, 0);
  }
};

template <>
struct Convert<Object> {
  static constexpr ScriptType kType{Kind::Anything};
  static Object from(Context& context, Word word) {
    return Object(context.control_block(word, nullptr));
  }
  static Word to(Context& context, const Object& object) {
    return context.handle_of(object.control_block().get());
  }
};

template <typename T>
struct Convert<Ref<T>> : Convert<Object> {
  static constexpr ScriptType kType{Kind::Entity, kTypeKey<T>};
  static Ref<T> from(Context& context, Word word) {
    return Ref<T>(Object(context.control_block(word, kTypeKey<T>)));
  }
};

template <typename Element>
inline constexpr ScriptType kArrayOf{Convert<Element>::kType.kind, Convert<Element>::kType.key,
                                     Convert<Element>::kType.dimensions + 1,
                                     Convert<Element>::kType.delegate_signature};

// A copy. Null is empty.
template <typename T>
struct Convert<std::vector<T>> {
  static constexpr ScriptType kType = kArrayOf<T>;
  static constexpr ScriptType kElement = Convert<T>::kType;

  static std::vector<T> from(Context& context, Word word) {
    const auto [first, count] = context.elements_of(word, kElement);
    std::vector<T> items;
    items.reserve(count);
    for (Word place = first; items.size() < count; place += kElement.size()) {
      items.push_back(Convert<T>::from(context, context.load(place, kElement)));
    }
    return items;
  }
  template <typename Items>
  static Rooted to(Context& context, const Items& items) {
    return fill(context, items, [&](const auto& item) { return Convert<T>::to(context, item); });
  }
  static Rooted to(Context& context, std::vector<T>&& items) {
    return fill(context, items,
                [&](auto& item) { return Convert<T>::to(context, std::move(item)); });
  }

  template <typename Items, typename ToScript>
  static Rooted fill(Context& context, Items& items, ToScript to_script) {
    Rooted array = context.new_array(kElement, items.size());
    Word place = array;
    for (auto&& item : items) {
      context.store(std::exchange(place, place + kElement.size()), kElement, to_script(item));
    }
    return array;
  }
};

// Whether the host and script can share a T in memory, and read the same number from it.
template <typename T>
inline constexpr bool kIsSharable =
    !ConvertOf<T>::kType.is_handle() && sizeof(T) == ConvertOf<T>::kType.size() &&
    !std::same_as<std::remove_cv_t<T>, signed char>;

// From script, the elements themselves. To script, a copy.
template <typename T>
struct Convert<std::span<T>> : Convert<std::vector<std::remove_const_t<T>>> {
  static std::span<T> from(Context& context, Word word) {
    constexpr ScriptType kElement = ConvertOf<T>::kType;
    static_assert(std::is_arithmetic_v<T> && kIsSharable<T>,
                  "a span is of char, unsigned char, short, int or float");
    const auto [first, count] = context.elements_of(word, kElement);
    return {static_cast<T*>(context.memory_at(first)), count};
  }
};

template <typename R>
Progress<R> progress_as(Context& context, const RawProgress& raw) {
  Progress<R> progress;
  progress.task = raw.task;
  progress.is_preempted = raw.is_preempted != 0;
  if constexpr (!std::is_void_v<R>) {
    if (progress.is_finished()) progress.result = Convert<R>::from(context, raw.result);
  }
  return progress;
}

// Whether a value of this type points into the script's memory, and is valid only during a call.
template <typename T>
inline constexpr bool kBorrows = std::same_as<T, std::string_view> || std::same_as<T, const char*>;
template <typename T>
inline constexpr bool kBorrows<std::span<T>> = true;
template <typename T>
inline constexpr bool kBorrows<std::optional<T>> = kBorrows<T>;
template <typename T>
inline constexpr bool kBorrows<std::vector<T>> = kBorrows<T>;
template <typename T>
requires std::is_class_v<T>
inline constexpr bool kBorrows<T*> = true;

}  // namespace ccs::detail
