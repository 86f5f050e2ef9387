// Zeroed memory straight from the operating system. Pages that are never touched cost nothing.
#pragma once

#include <cstddef>

namespace ccs {

class VirtualMemory {
 public:
  static std::size_t page_size();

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

  // It can then be run but no longer written. False if the system refuses.
  bool make_executable() const;

 private:
  void* start_;
  std::size_t size_;
};

}  // namespace ccs
