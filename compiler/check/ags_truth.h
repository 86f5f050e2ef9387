// In AGS an ordering of floats gives 1.0 for true, and AGS 4's `&&` and `||` can give an address.
// Either serves as a condition, so the warning comes only where such a value is used as a number.
#pragma once

#include "compiler/check/context.h"
#include "compiler/check/uses.h"

namespace ccs::compiler {

void check_truth_values(Context& context, const FileUses& uses);

}  // namespace ccs::compiler
