#include "vm/jit/executable.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/os/process.h"
#include "vm/jit/backend.h"

namespace ccs::jit {

std::size_t Executable::pages_size(std::size_t code_size) {
  const std::size_t page = VirtualMemory::page_size();
  return (code_size + page - 1) / page * page;
}

Executable::Executable(std::span<const std::uint8_t> code, std::size_t colour)
    : pages_(pages_size(code.size())) {
  constexpr std::size_t kScatter = 23;
  const std::size_t places = (pages_.size() - code.size()) / kCodeAlignment + 1;
  code_ = {pages_.as<std::uint8_t>() + colour * kScatter % places * kCodeAlignment, code.size()};
  std::ranges::copy(code, code_.begin());
  if (!pages_.make_executable()) throw ir::Untranslatable{"the system denies executable memory"};
}

void Executable::tell_profiler(std::string_view name) const {
  std::string line =
      fmt::format("{:x} {:x} {}", reinterpret_cast<std::uintptr_t>(start()), size(), name);
  std::ranges::replace(line, '\n', ' ');
  append_to_perf_map(line + '\n');
}

}  // namespace ccs::jit
