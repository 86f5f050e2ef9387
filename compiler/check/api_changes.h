// Finds the uses of AGS's API that mean something else in AGS 4, for `changes-in-ags4`.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

// Once all the file's functions are checked.
void check_api_changes(Context& context);

}  // namespace ccs::compiler
