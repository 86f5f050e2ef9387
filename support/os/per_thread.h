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
    struct Owner {
      // On 32 bits, this is called as a destructor is.
      static void __thiscall destroy(void* owned) { delete static_cast<T*>(owned); }
    };
    abi::__cxa_thread_atexit(Owner::destroy, made, nullptr);
    return made;
  }();
  return *object;
#else
  thread_local T object;
  return object;
#endif
}

}  // namespace ccs
