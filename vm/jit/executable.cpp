#include "vm/jit/executable.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "vm/jit/backend.h"

namespace ccs::jit {

std::size_t Executable::pages_size(std::size_t code_size) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return (code_size + page - 1) / page * page;
}

Executable::Executable(std::span<const std::uint8_t> code, std::size_t colour)
    : pages_(pages_size(code.size())) {
  constexpr std::size_t kScatter = 23;
  const std::size_t places = (pages_.size() - code.size()) / kCodeAlignment + 1;
  code_ = {pages_.as<std::uint8_t>() + colour * kScatter % places * kCodeAlignment, code.size()};
  std::ranges::copy(code, code_.begin());
  if (mprotect(pages_.as<void>(), pages_.size(), PROT_READ | PROT_EXEC) != 0) {
    throw ir::Untranslatable{"the system denies executable memory"};
  }
  __builtin___clear_cache(pages_.as<char>(), pages_.as<char>() + pages_.size());
}

// Anyone can put a file or a link there, so only a plain file of our own is written to.
void Executable::tell_profiler(std::string_view name) const {
  std::string line =
      fmt::format("{:x} {:x} {}", reinterpret_cast<std::uintptr_t>(start()), size(), name);
  std::ranges::replace(line, '\n', ' ');
  line += '\n';
  const int file =
      open(fmt::format("/tmp/perf-{}.map", getpid()).c_str(),
           O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return;
  struct stat status {};
  if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid()) {
    // A profile without this name is no reason to stop the script.
    [[maybe_unused]] const ssize_t written = write(file, line.data(), line.size());
  }
  close(file);
}

}  // namespace ccs::jit
