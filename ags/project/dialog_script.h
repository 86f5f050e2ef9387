// Translates the dialog language into AGS Script. docs/projects.md describes it.
#pragma once

#include "ags/project/game.h"

namespace ccs::project {

// One script for all the dialogs, with a function `_run_dialog<ID>` for each. A line that is wrong
// adds to `diagnostics` and is left out, so that the rest can still be checked.
SourceFile dialog_script(const Game& game, Dialect dialect, Diagnostics& diagnostics);

// Where a diagnostic in a dialog quotes no line, or one that was generated, this puts the author's
// line in its place.
void quote_dialog_lines(const Game& game, Diagnostic& diagnostic);

// AGS 3's dialog script calls `dialog_request`, which authors need not write. This gives the global
// script an empty one if it has none.
void supply_dialog_request(Script& global_script);

}  // namespace ccs::project
