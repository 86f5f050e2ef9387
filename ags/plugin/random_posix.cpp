// libstdc++ would tie the plugin to glibc 2.36 for the sake of arc4random, and Ubuntu 22.04
// has 2.35. The linker sends its calls here. The numbers only name temporary files.
#include <unistd.h>

#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's name.
extern "C" [[gnu::used]] std::uint32_t __wrap_arc4random() {
  std::uint32_t number = 0;
  return getentropy(&number, sizeof number) == 0 ? number : static_cast<std::uint32_t>(getpid());
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
