// Binds C++ functions and types for script, from their C++ signatures; docs/embedding.md lists the
// types.
//
// A declaration is a name, or a name with the names and defaults of the parameters, which the
// generated header then uses: "Walk(x, y, blocking = true)". Binding throws std::invalid_argument
// for an invalid declaration, a name that is already bound, or a type that has not been bound.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "ccscript/detail/convert.h"
#include "ccscript/detail/results.h"

namespace ccs {

// As the last parameter of a bound function, makes it variadic. Valid only during the call.
class Varargs {
 public:
  Varargs(raw::Context& context, std::span<const raw::Word> words)
      : context_(&context), words_(words) {}

  std::size_t size() const { return words_.size(); }
  std::span<const raw::Word> words() const { return words_; }

  // Returns an argument as a T. Values carry no type, so the caller must know it: a wrong T is
  // memory-safe, but gives a meaningless value. Throws std::out_of_range if index >= size().
  template <typename T>
  decltype(auto) get(std::size_t index) const {
    if (index >= size()) throw std::out_of_range("too few arguments");
    return detail::ConvertOf<T>::from(*context_, words_[index]);
  }

  // Fills the placeholders with these arguments, as String.Format does.
  std::string format(std::string_view text) const { return context_->format(text, words_); }

 private:
  raw::Context* context_;
  std::span<const raw::Word> words_;
};

// A bound function that takes a Caller& first, or after its object, may suspend its script. Script
// does not see this parameter. It is valid only during the call.
class Caller {
 public:
  Caller(raw::Context& context, const raw::ScriptType& result)
      : context_(context), result_(result) {}
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;

  // Suspends the script once the bound function returns. The script then gets the function's result
  // from Engine::resume instead. Throws the Error "cannot-suspend" unless the innermost call from
  // the host is a task.
  TaskId suspend() { return context_.suspend(result_); }

 private:
  raw::Context& context_;
  const raw::ScriptType& result_;
};

namespace detail {

// The signature of a callable, with the object of a member function as its first parameter.
template <typename F>
struct SignatureOf : SignatureOf<decltype(std::function(std::declval<F>()))> {};
template <typename R, typename... Ps>
struct SignatureOf<std::function<R(Ps...)>> {
  using Type = R(Ps...);
};
template <typename R, typename C, typename... Ps, bool IsNoexcept>
struct SignatureOf<R (C::*)(Ps...) noexcept(IsNoexcept)> {
  using Type = R(C&, Ps...);
};
template <typename R, typename C, typename... Ps, bool IsNoexcept>
struct SignatureOf<R (C::*)(Ps...) const noexcept(IsNoexcept)> {
  using Type = R(const C&, Ps...);
};

template <typename R, typename... Ps>
Signature signature_of() {
  Signature signature{ConvertOf<R>::kType, {}};
  const auto add = [&]<typename P>(std::type_identity<P>) {
    if constexpr (std::same_as<P, Varargs>) {
      signature.is_variadic = true;
    } else if constexpr (!std::same_as<P, Caller>) {
      signature.parameters.push_back(Convert<P>::kType);
    }
  };
  (add(std::type_identity<std::decay_t<Ps>>()), ...);
  static_cast<void>(add);
  return signature;
}

[[noreturn]] inline void refuse_binding(std::string_view name, std::string_view problem) {
  throw std::invalid_argument("cannot bind '" + std::string(name) + "': " + std::string(problem));
}

// What the first parameter of a method says about its object.
template <typename Self, typename Signature>
struct ObjectParameter {
  static constexpr bool kIsValid = false;
  static constexpr bool kIsMutable = false;
};
template <typename Self, typename R, typename P, typename... Ps>
struct ObjectParameter<Self, R(P, Ps...)> {
 private:
  template <typename Given>
  struct ClassOf : std::remove_cv<std::remove_pointer_t<Given>> {};
  template <typename Class>
  struct ClassOf<Ref<Class>> : std::type_identity<Class> {};

  using Plain = std::decay_t<P>;
  using Class = typename ClassOf<Plain>::type;
  using Referred = std::conditional_t<std::is_pointer_v<Plain>, std::remove_pointer_t<Plain>,
                                      std::remove_reference_t<P>>;

 public:
  static constexpr bool kIsValid = std::is_base_of_v<Class, Self> ||
                                   std::is_base_of_v<Self, Class> || std::same_as<Plain, Object>;
  static constexpr bool kIsMutable =
      std::is_base_of_v<Object, Plain> ||
      ((std::is_pointer_v<Plain> || std::is_reference_v<P>)&&!std::is_const_v<Referred>);
};

// Turns the words of a call into the arguments of a C++ function, and its result into a word.
// `Self` is the bound type for a method, and else void.
template <typename Self, typename Signature>
class Glue;

template <typename Self, typename R, typename... Ps>
class Glue<Self, R(Ps...)> {
 public:
  // Fills in all but the code and its data.
  static void describe(NativeFunction& function) {
    static_assert(sizeof...(Ps) >= kObjects, "a method takes its object as its first parameter");
    function.signature = signature_of<R, Ps...>();
    function.may_suspend = kCallers != 0;
    function.copy = copy_of_result<R>();
    if constexpr (kObjects != 0) {
      function.is_method = true;
      function.signature.parameters.erase(function.signature.parameters.begin());
      function.is_mutating = ObjectParameter<Self, R(Ps...)>::kIsMutable;
    }
  }

  template <typename F>
  static Word call(Context& context, F& callable, Word self, std::span<const Word> arguments) {
    return call(context, callable, self, arguments, std::index_sequence_for<Ps...>());
  }

 private:
  static constexpr std::size_t kObjects = std::is_void_v<Self> ? 0 : 1;
  static constexpr std::size_t kCallers = (0 + ... + std::same_as<std::decay_t<Ps>, Caller>);

  template <typename F, std::size_t... Is>
  static Word call(Context& context, F& callable, [[maybe_unused]] Word self,
                   [[maybe_unused]] std::span<const Word> arguments, std::index_sequence<Is...>) {
    [[maybe_unused]] Caller caller(context, ConvertOf<R>::kType);
    if constexpr (std::is_void_v<R>) {
      std::invoke(callable, parameter<std::decay_t<Ps>, Is>(context, self, caller, arguments)...);
      return 0;
    } else {
      return ConvertResult<R>::to(
          context, std::invoke(callable, parameter<std::decay_t<Ps>, Is>(context, self, caller,
                                                                         arguments)...));
    }
  }

  // The linker has checked how many arguments there are.
  template <typename P, std::size_t Index>
  static decltype(auto) parameter(Context& context, Word self, Caller& caller,
                                  std::span<const Word> arguments) {
    if constexpr (Index < kObjects) {
      // A member may come from a base class that script knows nothing of.
      using Own = std::conditional_t<std::is_pointer_v<P>, Self*, Self>;
      constexpr bool kIsBase = std::is_base_of_v<std::remove_pointer_t<P>, Self>;
      return Convert<std::conditional_t<kIsBase, Own, P>>::from(context, self);
    } else if constexpr (std::same_as<P, Caller>) {
      static_assert(Index == kObjects, "Caller comes before the parameters that script passes");
      return caller;
    } else if constexpr (std::same_as<P, Varargs>) {
      static_assert(Index + 1 == sizeof...(Ps), "Varargs is the last parameter");
      return Varargs(context, arguments.subspan(Index - kObjects - kCallers));
    } else {
      return Convert<P>::from(context, arguments[Index - kObjects - kCallers]);
    }
  }
};

template <typename Self = void, typename F>
NativeFunction make_native(Context& context, F callable) {
  using Own = Glue<Self, typename SignatureOf<F>::Type>;
  NativeFunction function =
      context.make_function({}, [&context, callable = std::move(callable)](
                                    Word self, std::span<const Word> arguments) mutable {
        return Own::call(context, callable, self, arguments);
      });
  Own::describe(function);
  return function;
}

}  // namespace detail

// Whether script may assign to a field or a variable.
enum class Access { ReadWrite, ReadOnly };

// Binds the members of a type. Engine::bind_type returns one. A method or an accessor is a member
// function, or any callable that takes a T& or a Ref<T> first.
template <typename T>
class TypeBinder {
 public:
  explicit TypeBinder(raw::Context& context) : context_(context) {}

  template <typename F>
  TypeBinder& method(std::string_view declaration, F callable) {
    context_.bind_function(kKey, declaration, make_native<T>(declaration, std::move(callable)));
    return *this;
  }
  template <typename F>
  TypeBinder& static_method(std::string_view declaration, F callable) {
    context_.bind_function(kKey, declaration, detail::make_native(context_, std::move(callable)));
    return *this;
  }

  // Binds an attribute. It is read-only without a setter, and indexed if the getter takes an int.
  template <typename Getter, typename... Setter>
  requires(!std::is_member_object_pointer_v<Getter>) TypeBinder& attribute(std::string_view name,
                                                                           Getter getter,
                                                                           Setter... setter) {
    return add_attribute<T>(name, std::move(getter), std::move(setter)...);
  }
  template <typename Getter, typename... Setter>
  TypeBinder& static_attribute(std::string_view name, Getter getter, Setter... setter) {
    return add_attribute<void>(name, std::move(getter), std::move(setter)...);
  }
  // An attribute that reads and writes a data member. A member of a bound class type is read as a
  // copy. A member that would point into the script's memory, such as a string_view, is read-only.
  template <typename Member, typename Owner>
  requires(!std::is_function_v<Member>) TypeBinder& attribute(std::string_view name,
                                                              Member Owner::*member,
                                                              Access access = Access::ReadWrite) {
    const auto get = [member](const T& self) -> const Member& { return self.*member; };
    constexpr bool kWouldDangle =
        detail::kBorrows<Member> && detail::ConvertOf<Member>::kType.kind != detail::Kind::Entity;
    if constexpr (std::is_move_assignable_v<Member> && !kWouldDangle) {
      const auto set = [member](T& self, Member value) { self.*member = std::move(value); };
      if (access == Access::ReadWrite) return attribute(name, get, set);
    }
    return attribute(name, get);
  }

  // A number, or a C array of numbers, that script reads and writes directly. `Fields` is a plain
  // struct, which each script object of this type holds: see Ref::fields. Bind all of a type's
  // fields before creating its first entity.
  template <typename Member, typename Fields>
  TypeBinder& field(std::string_view name, Member Fields::*member,
                    Access access = Access::ReadWrite) {
    using Element = std::remove_extent_t<Member>;
    constexpr raw::ScriptType kType = detail::Convert<Element>::kType;
    static_assert(std::is_trivially_copyable_v<Fields> && alignof(Fields) <= alignof(int));
    static_assert(
        detail::kIsSharable<Element>,
        "a field is a char, an unsigned char, a short, an int, a float or an enum of 4 bytes");
    if (std::is_base_of_v<Fields, T>) {
      detail::refuse_binding(
          name, "script would not see the entity's own member as a field. Bind it as an attribute");
    }
    const Fields probe{};
    const auto offset =
        reinterpret_cast<const char*>(&(probe.*member)) - reinterpret_cast<const char*>(&probe);
    context_.bind_field(kKey, name,
                        {kType, static_cast<std::uint32_t>(offset), std::extent_v<Member>,
                         access == Access::ReadOnly, raw::kTypeKey<Fields>, sizeof(Fields)});
    return *this;
  }

 private:
  static constexpr raw::TypeKey kKey = raw::kTypeKey<T>;

  template <typename Self, typename F>
  raw::NativeFunction make_native(std::string_view name, F callable) {
    using Signature = typename detail::SignatureOf<F>::Type;
    if (!std::is_void_v<Self> && !detail::ObjectParameter<T, Signature>::kIsValid) {
      detail::refuse_binding(name, "its first parameter is not an object of its type");
    }
    return detail::make_native<Self>(context_, std::move(callable));
  }

  template <typename Self, typename Getter, typename... Setter>
  TypeBinder& add_attribute(std::string_view name, Getter getter, Setter... setter) {
    static_assert(sizeof...(Setter) <= 1);
    context_.bind_attribute(kKey, name, make_native<Self>(name, std::move(getter)),
                            {make_native<Self>(name, std::move(setter))...});
    return *this;
  }

  raw::Context& context_;
};

}  // namespace ccs
