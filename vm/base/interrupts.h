// Requests that the running script stop. They share a byte, so that the tiers test for all of
// them with one load: on calls, on backward jumps, and before any step that can take long.
#pragma once

#include <atomic>
#include <cstdint>

namespace ccs {

enum class Interrupt : std::uint8_t { Host, TimeLimit };

// Any thread may use this, and so may a signal handler.
class Interrupts {
 public:
  [[gnu::always_inline]] bool any() const { return bits_.load(std::memory_order_relaxed) != 0; }
  bool has(Interrupt reason) const { return (bits_ & bit_of(reason)) != 0; }

  void request(Interrupt reason) { bits_ |= bit_of(reason); }
  void withdraw(Interrupt reason) { bits_ &= static_cast<std::uint8_t>(~bit_of(reason)); }

 private:
  static std::uint8_t bit_of(Interrupt reason) {
    return static_cast<std::uint8_t>(1U << static_cast<unsigned>(reason));
  }

  std::atomic<std::uint8_t> bits_ = 0;
};

}  // namespace ccs
