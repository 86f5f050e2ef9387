#include <dlfcn.h>

#include <stdexcept>

#include "support/os/shared_library.h"

namespace ccs {

void* load_library(const std::string& path) {
  if (void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return handle;
  std::string_view reason = dlerror();
  if (const std::string start = path + ": "; reason.starts_with(start)) {
    reason.remove_prefix(start.size());
  }
  throw std::runtime_error(std::string(reason));
}

void unload_library(void* handle) { dlclose(handle); }

SharedLibrary::Function find_in_library(void* handle, const char* name) {
  return reinterpret_cast<SharedLibrary::Function>(dlsym(handle, name));
}

}  // namespace ccs
