#include "runtime/saves/bytes.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace ccs::saves {

// NOLINTBEGIN(cppcoreguidelines-no-malloc): only realloc can grow a block by moving its pages.

Buffer::~Buffer() { std::free(data_); }

void Buffer::grow(std::size_t count) {
  constexpr std::size_t kLeast = 4096;
  if (count >= kLargest - size_) throw_error(Problem::CannotSave, "the save would exceed 2 GB");
  const std::size_t capacity = std::clamp(2 * (size_ + count), kLeast, kLargest);
  void* grown = std::realloc(data_, capacity);
  if (grown == nullptr) throw std::bad_alloc();
  data_ = static_cast<std::uint8_t*>(grown);
  capacity_ = capacity;
}

// NOLINTEND(cppcoreguidelines-no-malloc)

}  // namespace ccs::saves
