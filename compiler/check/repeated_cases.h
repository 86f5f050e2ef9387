// The warning `repeated-case`. A case can be any expression, so neither of AGS's compilers looks.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

void check_repeated_cases(Context& context, const checked::Switch& selection);

}  // namespace ccs::compiler
