// Zeroed memory straight from the operating system. Pages that are never touched cost nothing.
#pragma once

#include <cstddef>

namespace ccs {

class VirtualMemory {
 public:
  // Throws std::bad_alloc if the system refuses.
  explicit VirtualMemory(std::size_t size);
  VirtualMemory(const VirtualMemory&) = delete;
  VirtualMemory& operator=(const VirtualMemory&) = delete;
  ~VirtualMemory();

  template <typename T>
  T* as() const {
    return static_cast<T*>(start_);
  }
  std::size_t size() const { return size_; }

 private:
  void* start_;
  std::size_t size_;
};

}  // namespace ccs
