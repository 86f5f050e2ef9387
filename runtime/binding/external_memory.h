// Memory outside the arena that is held for a script, and so counts towards its limit.
#pragma once

#include <cstddef>
#include <utility>

namespace ccs {

class Heap;

// It counts for as long as this lives, which must end before the heap does.
class ExternalMemory {
 public:
  ExternalMemory() = default;  // It stays at 0.
  explicit ExternalMemory(Heap& heap) : heap_(&heap) {}
  ExternalMemory(ExternalMemory&& other) noexcept
      : heap_(other.heap_), bytes_(std::exchange(other.bytes_, 0)) {}
  ExternalMemory& operator=(ExternalMemory&& other) noexcept {
    std::swap(heap_, other.heap_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~ExternalMemory();

  // Growing may collect, or raise a fault.
  void set(std::size_t bytes);
  void add(std::size_t bytes) { set(bytes_ + bytes); }

 private:
  Heap* heap_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace ccs
