// Debian's AsmJit is made for programs, and expects `stderr` to lie in the same file as its code.
// The linker sends every use of that name to this copy.
#include <cstdio>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" {
extern std::FILE* __real_stderr;
[[gnu::used]] std::FILE* __wrap_stderr = __real_stderr;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
