// Memory outside the arena that is held for a script, and so counts towards its limit.
#pragma once

#include <cstddef>
#include <utility>

namespace ccs {

class Heap;

// It counts for as long as this lives, which must end before the heap does.
class Charge {
 public:
  Charge() = default;  // It stays at 0.
  explicit Charge(Heap& heap) : heap_(&heap) {}
  Charge(Charge&& other) noexcept : heap_(other.heap_), bytes_(std::exchange(other.bytes_, 0)) {}
  Charge& operator=(Charge&& other) noexcept {
    std::swap(heap_, other.heap_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Charge();

  // Growing may collect, or raise a fault.
  void set(std::size_t bytes);
  void add(std::size_t bytes) { set(bytes_ + bytes); }

 private:
  Heap* heap_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace ccs
