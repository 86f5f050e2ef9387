// A thread_local object, one for each type, whose destructor is safe on every system.
#pragma once

#ifdef __MINGW32__
#include <cxxabi.h>
#endif

namespace ccs {

template <typename T>
T& per_thread() {
#ifdef __MINGW32__
  // MinGW frees a thread's variables before it runs their destructors.
  thread_local T* const object = [] {
    T* const made = new T();
    abi::__cxa_thread_atexit([](void* owned) { delete static_cast<T*>(owned); }, made, nullptr);
    return made;
  }();
  return *object;
#else
  thread_local T object;
  return object;
#endif
}

}  // namespace ccs
