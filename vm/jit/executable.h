// Pages of native code. They are filled while they are writable, and then become executable and
// read-only for good.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "support/os/virtual_memory.h"
#include "vm/jit/exchange.h"

namespace ccs::jit {

class Executable {
 public:
  // What the system has to give for this much code.
  static std::size_t pages_size(std::size_t code_size);

  // Each `colour` puts the code at another place in its pages, so that not all functions start in
  // the same set of the processor's caches. Throws ir::Untranslatable if the system refuses.
  Executable(std::span<const std::uint8_t> code, std::size_t colour);

  CodePointer start() const { return code_.data(); }
  bool contains(CodePointer place) const { return start() <= place && place < start() + size(); }
  std::size_t size() const { return code_.size(); }

  // Adds a line to /tmp/perf-PID.map, where Linux's perf looks for the names of such code.
  void tell_profiler(std::string_view name) const;

 private:
  VirtualMemory pages_;
  std::span<std::uint8_t> code_;
};

}  // namespace ccs::jit
