// Words what stops a script: its message, its place and its call stack. `frames` is always the
// running frames, innermost first.
#pragma once

#include <span>
#include <vector>

#include "vm/base/fault.h"
#include "vm/core/tier.h"

namespace ccs {

// A long call stack loses its middle.
std::vector<StackFrame> call_stack_of(std::span<const CodePlace> frames);

// Gives the diagnostic the place and the call stack, if there are frames.
Diagnostic locate(Diagnostic diagnostic, std::span<const CodePlace> frames);

Diagnostic script_error(const Fault& fault, std::span<const CodePlace> frames);

}  // namespace ccs
