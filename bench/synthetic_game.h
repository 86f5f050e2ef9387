// The source of a game of any size, shaped like a real one: each module has a header that all later
// modules see, and calls the module before it.
#pragma once

#include <cstddef>
#include <vector>

#include "ccscript/compiler.h"

namespace ccs::bench {

// Headers and scripts in turn, about 550 lines to a module.
std::vector<SourceFile> synthetic_game(std::size_t modules);

}  // namespace ccs::bench
