// Makes several versions of a program that waits. Its locals get their values from small helpers,
// which the translator inlines, and from one version to the next those are written anew.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ccscript/compiler.h"

namespace ccs::test {

// Each version has a `main` without parameters, which ends, and imports `int Ask()` to wait in.
struct EditedProgram {
  Dialect dialect;
  std::vector<std::string> versions;
};

EditedProgram edited_program(std::uint64_t seed);

}  // namespace ccs::test
