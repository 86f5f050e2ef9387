// The JIT, as the runtime sees it. A build without one links absent/absent.cpp in its place.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "vm/core/environment.h"
#include "vm/ir/jit_tier.h"

namespace ccs::jit {

struct Options {
  // How often native code hands over calls of a function before it is compiled.
  std::uint32_t threshold;
  bool writes_perf_map;
};

// Null if the build has no JIT. It does nothing until it is first offered a function, and declines
// them all if there turns out to be an obstacle.
std::unique_ptr<JitTier> make_tier(Environment& environment, Options options);

// Why native code cannot run here, or null if it can.
const char* find_obstacle();

// For people to read: the machine code of each function of a module. There must be no obstacle.
std::string list_native_code(const Module& module, Environment& environment);

}  // namespace ccs::jit
