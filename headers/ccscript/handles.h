// Script functions and variables, looked up once. A handle is cheap to copy. Once its module or its
// engine is gone, using it fails with "stale-handle".
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include "ccscript/detail/convert.h"
#include "ccscript/diagnostic.h"

namespace ccs {

template <typename Signature>
class ScriptFunction;

template <typename R, typename... Parameters>
class ScriptFunction<R(Parameters...)> {
  static_assert(!detail::kBorrows<R>, "the result would dangle: use std::string, vector or Ref");

 public:
  ScriptFunction() = default;
  explicit ScriptFunction(detail::Target target) : target_(std::move(target)) {}

  // Calls the function. A script error is returned with its place and call stack, and leaves the
  // engine usable. Fails with "cannot-suspend" if the script tries to wait.
  Result<R> operator()(Parameters... arguments) const {
    constexpr bool kHasHandles = (detail::Convert<R>::kType.is_handle() || ... ||
                                  detail::ConvertOf<Parameters>::kType.is_handle());
    if constexpr (kHasHandles) {
      const auto call = [&](raw::Context& context, std::span<const raw::Word> words) {
        return result_of(context, detail::call(context, target_, words));
      };
      return run(call, std::forward<Parameters>(arguments)...);
    } else {
      try {
        const raw::Lifetime* lifetime = target_.lifetime.get();
        if (lifetime == nullptr || lifetime->context == nullptr) detail::refuse_stale_function();
        raw::Context& context = *lifetime->context;
        const std::array<raw::Word, sizeof...(Parameters)> words{
            detail::ConvertOf<Parameters>::to(context, arguments)...};
        return result_of(context, detail::call_with_numbers(context, target_, words));
      } catch (const Error& error) {
        return error.diagnostics();
      }
    }
  }

  // Calls the function as a task: see tasks.h.
  Result<Progress<R>> start(Parameters... arguments) const {
    const auto call = [&](raw::Context& context,
                          std::span<const raw::Word> words) -> Result<Progress<R>> {
      std::uint64_t handles = 0;
      [[maybe_unused]] std::uint64_t bit = 1;
      ((handles |= detail::ConvertOf<Parameters>::kType.is_handle() ? bit : 0, bit <<= 1), ...);
      return detail::progress_as<R>(context, detail::start(context, target_, words, handles));
    };
    return run(call, std::forward<Parameters>(arguments)...);
  }

 private:
  static Result<R> result_of([[maybe_unused]] raw::Context& context,
                             [[maybe_unused]] raw::Word word) {
    if constexpr (std::is_void_v<R>) {
      return {};
    } else {
      return R(detail::Convert<R>::from(context, word));
    }
  }

  template <typename Call>
  auto run(const Call& call, Parameters&&... arguments) const
      -> std::invoke_result_t<Call, raw::Context&, std::span<const raw::Word>> {
    try {
      const detail::CallScope scope(target_.lifetime.get());
      raw::Context& context = scope.context();
      const auto call_with = [&](const auto&... converted) {
        const std::array<raw::Word, sizeof...(Parameters)> words{converted...};
        return call(context, words);
      };
      return call_with(
          detail::ConvertOf<Parameters>::to(context, std::forward<Parameters>(arguments))...);
    } catch (const Error& error) {
      return error.diagnostics();
    }
  }

  detail::Target target_{};
};

// A global that lies in the script's memory. get() and set() throw Error if they fail.
template <typename T>
class Variable {
  static_assert(!detail::kBorrows<T>, "the value would dangle: use std::string, vector or Ref");

 public:
  Variable() = default;
  explicit Variable(raw::Global global) : global_(std::move(global)) {}

  T get() const {
    raw::Context& context = global_.context();
    return detail::Convert<T>::from(context, context.load(global_.address, kType));
  }

  void set(const T& value) const { assign(value); }
  void set(T&& value) const { assign(std::move(value)); }

 private:
  static constexpr raw::ScriptType kType = detail::Convert<T>::kType;

  template <typename Value>
  void assign(Value&& value) const {
    raw::Context& context = global_.context();
    context.assign(global_.address, kType,
                   detail::Convert<T>::to(context, std::forward<Value>(value)));
  }

  raw::Global global_{};
};

}  // namespace ccs
