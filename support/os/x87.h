// Some C libraries for x86 compute with the x87, whose precision the host may have lowered.
// Programs of Visual C++ start with that of a double, and Direct3D 9 sets that of a float.
#pragma once

#include <cstdint>

namespace ccs {

#if defined(__GNUC__) && (defined(__i386__) || (defined(__MINGW32__) && defined(__x86_64__)))

// A call, so that the compiler moves no arithmetic past the changes of precision.
template <typename Action>
[[gnu::noipa]] auto call_out_of_line(Action action) {
  return action();
}

// The action must not throw.
template <typename Action>
auto with_full_precision(Action action) {
  constexpr std::uint16_t kFullPrecision = 0x037F;
  std::uint16_t of_host = 0;
  asm volatile("fnstcw %0\n\tfldcw %1" : "=m"(of_host) : "m"(kFullPrecision) : "memory");
  const auto result = call_out_of_line(action);
  asm volatile("fldcw %0" : : "m"(of_host) : "memory");
  return result;
}

#else

template <typename Action>
auto with_full_precision(Action action) {
  return action();
}

#endif

}  // namespace ccs
