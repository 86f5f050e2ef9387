// Finds the imports that would stop the game from starting, or a room from loading.
#pragma once

#include "ags/project/checks/game_code.h"

namespace ccs::project {

// Warns once of each name that a script uses and that nothing defines.
Diagnostics check_imports(const GameCode& code);

// Where the script, which was made from `source`, first uses the import with this index.
Place place_of_use(const Script& script, const SourceFile& source, std::size_t import);

}  // namespace ccs::project
