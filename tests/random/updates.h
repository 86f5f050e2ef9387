// Makes programs of tiny functions that read and update the same few elements again and again, with
// shared indices and with 0 and 1 as operands. The translator then finds much to fold and to reuse,
// which it seldom does in the programs of generator.h.
#pragma once

#include <cstdint>
#include <string>

#include "ccscript/compiler.h"

namespace ccs::test {

// The functions are f0, f1 and so on, and each takes three ints. `reset` gives the globals their
// values, and returns a hash of those that they had. It must run first.
struct UpdatingProgram {
  static constexpr int kFunctions = 16;

  Dialect dialect;
  std::string text;
};

UpdatingProgram updating_program(std::uint64_t seed);

}  // namespace ccs::test
