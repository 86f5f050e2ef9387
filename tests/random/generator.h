// Makes a random, well-typed program that ends. A seed gives the same program on every platform.
#pragma once

#include <cstdint>
#include <vector>

#include "ccscript/compiler.h"
#include "ccscript/engine.h"

namespace ccs::test {

// The files come after the prelude of grammar.h. The last one has the functions `first`, `second`
// and `call_back`, which take no arguments.
struct RandomProgram {
  Dialect dialect;
  EngineOptions options;
  std::vector<SourceFile> files;
};

RandomProgram random_program(std::uint64_t seed);

}  // namespace ccs::test
