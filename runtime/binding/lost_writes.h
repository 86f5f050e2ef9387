// Finds bytecode that assigns into a copy from a bound function, which nothing keeps. The compiler
// refuses that, but only with a header that marks the copies, as the generated one does.
#pragma once

#include "ccscript/diagnostic.h"
#include "ccscript/script.h"
#include "runtime/binding/context.h"

namespace ccs {

// Adds an error for the first such assignment. The script need not have been verified.
void find_lost_write(const BindingContext& context, const Script& script, Diagnostics& errors);

}  // namespace ccs
