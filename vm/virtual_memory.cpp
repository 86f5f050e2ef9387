#include "vm/virtual_memory.h"

#include <new>

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#endif

namespace ccs {

#ifdef _WIN32

VirtualMemory::VirtualMemory(std::size_t size)
    : start_(VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE)), size_(size) {
  if (start_ == nullptr) throw std::bad_alloc();
}

VirtualMemory::~VirtualMemory() { VirtualFree(start_, 0, MEM_RELEASE); }

#else

VirtualMemory::VirtualMemory(std::size_t size)
    : start_(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)),
      size_(size) {
  if (start_ == MAP_FAILED) throw std::bad_alloc();
}

VirtualMemory::~VirtualMemory() { munmap(start_, size_); }

#endif

}  // namespace ccs
