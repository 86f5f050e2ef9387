// The tests and their packages talk through the environment, which outlasts any copy of a library.
#pragma once

#include <stdlib.h>

// Null removes the variable, and so does the empty text on Windows.
static inline void set_variable(const char* name, const char* value) {
#ifdef _WIN32
  _putenv_s(name, value ? value : "");
#else
  (void)(value ? setenv(name, value, 1) : unsetenv(name));
#endif
}
