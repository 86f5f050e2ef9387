// Pages that are never touched take no memory, but they do count towards the system's commit limit.
#include <new>

#include "support/os/virtual_memory.h"
#include "support/os/win32.h"

namespace ccs {

VirtualMemory::VirtualMemory(std::size_t size)
    : start_(VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE)), size_(size) {
  if (start_ == nullptr) throw std::bad_alloc();
}

VirtualMemory::~VirtualMemory() { VirtualFree(start_, 0, MEM_RELEASE); }

std::size_t VirtualMemory::page_size() {
  SYSTEM_INFO system{};
  GetSystemInfo(&system);
  return system.dwPageSize;
}

bool VirtualMemory::make_executable() const {
  DWORD before = 0;
  return VirtualProtect(start_, size_, PAGE_EXECUTE_READ, &before) != 0 &&
         FlushInstructionCache(GetCurrentProcess(), start_, size_) != 0;
}

}  // namespace ccs
