// Finds what follows from who calls whom: which functions recurse, and which may yield.
#pragma once

#include <span>

#include "linker/program.h"

namespace ccs {

// Fills in the functions of these modules, which are the program's last, in order. No other module
// may call them.
void analyse_calls(std::span<Module* const> modules, const Program& program);

}  // namespace ccs
