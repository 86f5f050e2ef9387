// The warning `wrong-enum`. Any integer converts to any enum, so AGS notices no such mistake.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

// For an argument, or for what is assigned to an attribute.
void check_enum_mixing(Context& context, const checked::Value& value, const Type& wanted,
                       Location wanted_by);

}  // namespace ccs::compiler
