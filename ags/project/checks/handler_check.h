// Checks that the functions which AGS's engine will call exist, and take what it passes.
#pragma once

#include <span>

#include "ags/project/checks/callbacks.h"
#include "ags/project/checks/declarations.h"

namespace ccs::project {

Diagnostics check_missing_handlers(const GameCode& code);

// For the elements of a packed game, or of the packed `room`. It leaves out the functions that the
// project names too.
Diagnostics check_packed_handlers(const GameCode& code, const Module* room,
                                  std::span<const Element> packed);

Diagnostics check_handler_parameters(const GameCode& code, std::span<const EntryPoint> entry_points,
                                     GameDeclarations& declarations);

}  // namespace ccs::project
