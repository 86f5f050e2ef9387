// Calls a C function whose parameters are known only at run time, in a few nanoseconds.
//
// In each convention here the caller removes the arguments, so a function may get more than it has.
// Every call therefore has one shape, with zeros in the places that are not used.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

namespace ccs::plugin {

// Holds up to kWords arguments, of which a double may count as two.
template <std::size_t kWords>
class CCall {
 public:
  void add(std::intptr_t word) {
    words_[in_registers_ < kIntegerRegisters ? in_registers_++ : on_stack_++] = word;
  }
  void add_pointer(const void* pointer) { add(reinterpret_cast<std::intptr_t>(pointer)); }
  // For a parameter of type float.
  void add_float(std::uint32_t bits) { add_floating(bits, 1); }
  // For a variadic argument.
  void add_double(double value) {
    add_floating(std::bit_cast<std::uint64_t>(value), sizeof value / sizeof(std::intptr_t));
  }

  // Result is std::intptr_t or float.
  template <typename Result>
  Result invoke(void* function) const {
    return invoke<Result>(function, std::make_index_sequence<kWords>(),
                          std::make_index_sequence<kFloatRegisters>());
  }

 private:
#if defined(_WIN32) || defined(__i386__)
  // The place of an argument depends only on its position.
  static constexpr std::size_t kIntegerRegisters = 0, kFloatRegisters = 0;
#elif defined(__x86_64__)
  static constexpr std::size_t kIntegerRegisters = 6, kFloatRegisters = 8;
#elif defined(__aarch64__) && !defined(__APPLE__)
  static constexpr std::size_t kIntegerRegisters = 8, kFloatRegisters = 8;
#else
#error "The plugin does not know this platform's calling convention."
#endif

  void add_floating(std::uint64_t bits, std::size_t words) {
    if (floats_used_ != kFloatRegisters) {
      floats_[floats_used_++] = std::bit_cast<double>(bits);
    } else {
      starts_with_float_ |= on_stack_ == 0;
      std::memcpy(&words_[on_stack_], &bits, words * sizeof(std::intptr_t));
      on_stack_ += words;
    }
  }

  template <typename Result, std::size_t... kWord, std::size_t... kFloat>
  Result invoke(void* function, std::index_sequence<0, kWord...>,
                std::index_sequence<kFloat...>) const {
#ifdef _WIN64
    // A variadic double is passed in both kinds of register, so either kind finds its bits. GCC
    // does that only after a declared parameter.
    const auto call = [&](auto first) {
      return reinterpret_cast<Result (*)(decltype(first), ...)>(function)(
          first, std::bit_cast<double>(words_[kWord])...);
    };
    return starts_with_float_ ? call(std::bit_cast<double>(words_[0])) : call(words_[0]);
#else
    return reinterpret_cast<Result (*)(...)>(function)(words_[0], words_[kWord]...,
                                                       floats_[kFloat]...);
#endif
  }

  std::array<std::intptr_t, kWords> words_{};
  std::array<double, kFloatRegisters + 1> floats_{};
  std::size_t in_registers_ = 0;
  std::size_t on_stack_ = kIntegerRegisters;
  std::size_t floats_used_ = 0;
  bool starts_with_float_ = false;
};

}  // namespace ccs::plugin
