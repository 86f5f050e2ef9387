// The system's loader, as shared_library.cpp uses it.
#pragma once

#include <string>

#include "support/os/shared_library.h"

namespace ccs {

// Throws std::runtime_error with the system's reason.
void* load_library(const std::string& path);
void unload_library(void* handle);
SharedLibrary::Function find_in_library(void* handle, const char* name);

}  // namespace ccs
