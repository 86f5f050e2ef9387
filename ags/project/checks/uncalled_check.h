// Finds the functions that never run, though their names say that AGS's engine should call them.
#pragma once

#include <span>

#include "ags/project/checks/callbacks.h"
#include "ags/project/checks/declarations.h"

namespace ccs::project {

Diagnostics check_uncalled_functions(const GameCode& code, std::span<const EntryPoint> entry_points,
                                     GameDeclarations& declarations);

}  // namespace ccs::project
