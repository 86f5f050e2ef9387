#include <sys/mman.h>
#include <unistd.h>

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

std::size_t VirtualMemory::page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

bool VirtualMemory::make_executable() const {
  if (mprotect(start_, size_, PROT_READ | PROT_EXEC) != 0) return false;
  __builtin___clear_cache(as<char>(), as<char>() + size_);
  return true;
}

}  // namespace ccs
