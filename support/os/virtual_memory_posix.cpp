#include <sys/mman.h>

#include <new>

#include "support/os/virtual_memory.h"

namespace ccs {

VirtualMemory::VirtualMemory(std::size_t size)
    : start_(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)),
      size_(size) {
  if (start_ == MAP_FAILED) throw std::bad_alloc();
}

VirtualMemory::~VirtualMemory() { munmap(start_, size_); }

}  // namespace ccs
