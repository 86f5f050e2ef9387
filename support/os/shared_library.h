// Runs a shared library from a copy of its own.
//
// The copy is made from bytes that have been checked, so the original may change at any time, and
// two engines never share a shared library's variables. POSIX lets the copy be deleted as soon as
// it is open, so not even a crash leaves it behind. On Windows it goes when the shared library is
// closed, or else when the next one is opened.
#pragma once

#include <string>
#include <string_view>

namespace ccs {

class SharedLibrary {
 public:
  // Runs the shared library's initialisers. The copy is made in `folder`, or in the system's
  // temporary folder if that is empty. Throws std::runtime_error with the system's reason.
  SharedLibrary(const std::string& name, std::string_view bytes, const std::string& folder);
  SharedLibrary(const SharedLibrary&) = delete;
  SharedLibrary& operator=(const SharedLibrary&) = delete;
  ~SharedLibrary();

  // Null if there is none.
  using Function = void (*)();
  Function find_function(const char* name) const;

 private:
  std::string copy_;
  void* handle_;
};

// The system's loader, beneath SharedLibrary. Throws std::runtime_error with the system's reason.
void* load_library(const std::string& path);
void unload_library(void* handle);
SharedLibrary::Function find_in_library(void* handle, const char* name);

}  // namespace ccs
