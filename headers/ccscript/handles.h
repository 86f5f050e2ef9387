// Script functions and variables, looked up once. A handle is cheap to copy. Once its module or its
// engine is gone, using it is the error "stale-handle".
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

  // A script error comes with its place and call stack, and leaves the engine usable. If the script
  // tries to wait, that is the error "cannot-suspend".
  Result<R> operator()(Parameters... arguments) const {
    const auto call = [&](detail::Host& host, std::span<const detail::Word> words) -> Result<R> {
      const detail::Word result = detail::call(host, target_, words);
      if constexpr (std::is_void_v<R>) {
        return {};
      } else {
        return R(detail::Convert<R>::from(host, result));
      }
    };
    return run(call, std::forward<Parameters>(arguments)...);
  }

  // Calls it as a task: see tasks.h.
  Result<Progress<R>> start(Parameters... arguments) const {
    const auto call = [&](detail::Host& host,
                          std::span<const detail::Word> words) -> Result<Progress<R>> {
      std::uint64_t handles = 0;
      [[maybe_unused]] std::uint64_t bit = 1;
      ((handles |= detail::ConvertOf<Parameters>::kType.is_handle() ? bit : 0, bit <<= 1), ...);
      return detail::progress_as<R>(host, detail::start(host, target_, words, handles));
    };
    return run(call, std::forward<Parameters>(arguments)...);
  }

 private:
  template <typename Call>
  auto run(const Call& call, Parameters&&... arguments) const
      -> std::invoke_result_t<Call, detail::Host&, std::span<const detail::Word>> {
    try {
      const detail::CallScope scope(target_.link.get());
      detail::Host& host = scope.host();
      const auto call_with = [&](const auto&... converted) {
        const std::array<detail::Word, sizeof...(Parameters)> words{converted...};
        return call(host, words);
      };
      return call_with(
          detail::ConvertOf<Parameters>::to(host, std::forward<Parameters>(arguments))...);
    } catch (const Error& error) {
      return error.diagnostics();
    }
  }

  detail::Target target_{};
};

// A global that lies in the script's memory. Both members throw Error if they fail.
template <typename T>
class Variable {
  static_assert(!detail::kBorrows<T>, "the value would dangle: use std::string, vector or Ref");

 public:
  Variable() = default;
  explicit Variable(detail::Target target) : target_(std::move(target)) {}

  T get() const {
    detail::Host& host = detail::host_of(target_.link.get());
    return detail::Convert<T>::from(host, detail::load(host, target_.id, kType));
  }

  void set(const T& value) const { assign(value); }
  void set(T&& value) const { assign(std::move(value)); }

 private:
  static constexpr detail::ScriptType kType = detail::Convert<T>::kType;

  template <typename Value>
  void assign(Value&& value) const {
    detail::Host& host = detail::host_of(target_.link.get());
    detail::assign(host, target_.id, kType,
                   detail::Convert<T>::to(host, std::forward<Value>(value)));
  }

  detail::Target target_{};
};

}  // namespace ccs
