// A function's parameters and their defaults.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

// Fills in the parameters of a function whose state is set. `first` may be null.
void check_parameters(Context& context, const syntax::Parameter* first, Function& function);

}  // namespace ccs::compiler
