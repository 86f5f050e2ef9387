#include <stdexcept>

#include "support/os/shared_library.h"
#include "support/os/win32.h"

namespace ccs {

void* load_library(const std::string& path) {
  const std::wstring native = win32::native_path(path);
  DWORD previous_mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &previous_mode);  // A failure must open no window.
  const HMODULE module = LoadLibraryExW(native.c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  const std::error_code cause = win32::last_error();
  SetThreadErrorMode(previous_mode, nullptr);
  if (module == nullptr) throw std::runtime_error(cause.message());
  return module;
}

void unload_library(void* handle) { FreeLibrary(static_cast<HMODULE>(handle)); }

SharedLibrary::Function find_in_library(void* handle, const char* name) {
  return reinterpret_cast<SharedLibrary::Function>(
      GetProcAddress(static_cast<HMODULE>(handle), name));
}

}  // namespace ccs
