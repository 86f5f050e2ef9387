// The bytes of a save, as they are written and read. Words are little-endian, as in the arena.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "runtime/saves/problems.h"
#include "support/bytes.h"
#include "support/hash.h"
#include "vm/memory/arena.h"

namespace ccs::saves {

using ByteSpan = std::span<const std::uint8_t>;

inline std::string_view as_text(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Unlike a vector, it grows without clearing and, when it is large, without copying. Together
// those took as long as all else in a save.
class Buffer {
 public:
  static constexpr std::size_t kLargest = std::size_t{1} << 31;

  Buffer() = default;
  Buffer(Buffer&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)),
        size_(std::exchange(other.size_, 0)),
        capacity_(std::exchange(other.capacity_, 0)) {}
  Buffer& operator=(Buffer&&) = delete;
  ~Buffer();

  std::uint32_t size() const { return static_cast<std::uint32_t>(size_); }
  std::uint8_t* at(std::size_t offset) const { return data_ + offset; }
  ByteSpan bytes() const { return {data_, size_}; }

  // The new bytes hold anything, and may move when more are added.
  [[gnu::always_inline]] std::uint8_t* extend(std::size_t count) {
    if (count >= capacity_ - size_) [[unlikely]] {
      grow(count);
    }
    return data_ + std::exchange(size_, size_ + count);
  }
  void put(Word word) { write_unaligned(extend(sizeof word), word); }
  void put(std::string_view text) {
    text.copy(reinterpret_cast<char*>(extend(text.size())), text.size());
  }

 private:
  void grow(std::size_t count);

  std::uint8_t* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

struct RefuseDamagedSave {
  [[noreturn]] void operator()(std::uint64_t, std::size_t, std::string_view) const {
    fail_as_damaged("a part is longer than what holds it");
  }
};
using SaveReader = ByteReader<ByteSpan, RefuseDamagedSave>;

inline std::uint64_t hash_of(ByteSpan bytes) { return hash_bytes(as_text(bytes)); }

}  // namespace ccs::saves
