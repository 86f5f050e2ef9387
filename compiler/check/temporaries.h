// Refuses a change to a copy that nothing keeps, as in `unit.Position.x = 5.0`. A host's header
// says with `__temporary` which results are copies, and with `__mutating` which members change the
// object itself, and not something that it stands for.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

// For the target of an assignment. False after an error.
bool check_write_is_kept(Context& context, const checked::Value& target);

void check_call_is_kept(Context& context, const checked::Call& call, Range range);

}  // namespace ccs::compiler
