// Checks a script against the bindings that it imports, beyond what the linker can see. The script
// may have been compiled with a header that was written by hand, or for an older host.
#pragma once

#include "ccscript/diagnostic.h"
#include "ccscript/script.h"
#include "runtime/binding/context.h"

namespace ccs {

// Adds an error for each disagreement. The script need not have been verified.
void check_imports(const BindingContext& context, const Script& script, Diagnostics& errors);

// Adds an error for the first assignment into a copy from a bound function, which nothing keeps.
// The compiler refuses that, but only with a header that marks the copies.
void find_lost_write(const BindingContext& context, const Script& script, Diagnostics& errors);

}  // namespace ccs
