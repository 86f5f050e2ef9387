// All the memory that scripts can reach:
//
//   | front | null page | stack | pages: globals, literals and the heap | tail |
//           0                                                     mask + 1
//
// The size is a power of two and every address is masked, so no address leads anywhere else. The
// front and the tail are zeros that scripts cannot address. They let an access start at any masked
// address, let a header be read before any, and end any text.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "support/os/virtual_memory.h"
#include "vm/base/word.h"

namespace ccs {

inline constexpr std::uint32_t kPageSize = 4096;

// Nothing in the arena need be aligned.
template <typename T>
[[gnu::always_inline]] inline T read_unaligned(const void* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}
template <typename T>
[[gnu::always_inline]] inline void write_unaligned(void* place, T value) {
  std::memcpy(place, &value, sizeof value);
}

// A view of the arena, small enough to keep in registers.
struct Memory {
  std::uint8_t* base;
  Address mask;

  [[gnu::always_inline]] std::uint8_t* at(Address address) const { return base + (address & mask); }

  template <typename T = Word>
  [[gnu::always_inline]] T load(Address address) const {
    return read_unaligned<T>(at(address));
  }
  template <typename T>
  [[gnu::always_inline]] void store(Address address, T value) const {
    write_unaligned(at(address), value);
  }

  // Raises a fault if the range does not lie inside the arena.
  std::span<std::uint8_t> range(Address address, std::uint32_t size) const;
  void clear(Address address, std::uint32_t size) const;
};

class Arena {
 public:
  // Both are in bytes. The stack counts towards the size, and gets at most a quarter of it.
  Arena(std::uint32_t size, std::uint32_t stack_size);

  Memory memory() const { return memory_; }
  std::uint32_t size() const { return size_; }

  static constexpr Address stack_begin() { return kPageSize; }
  Address stack_end() const { return stack_end_; }

  // Locals are written before they are allocated, so a spare page follows the stack.
  Address pages_begin() const { return stack_end_ + kPageSize; }

 private:
  std::uint32_t size_;
  VirtualMemory mapping_;
  Memory memory_;
  Address stack_end_;
};

}  // namespace ccs
