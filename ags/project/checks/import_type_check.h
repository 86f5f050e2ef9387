// AGS's engine links by name, so nothing stops an import from having another type than the
// definition.
#pragma once

#include "ags/project/checks/declarations.h"
#include "ags/project/checks/game_code.h"

namespace ccs::project {

// Warns once of each such import that a script uses.
Diagnostics check_import_types(const GameCode& code, GameDeclarations& declarations);

}  // namespace ccs::project
