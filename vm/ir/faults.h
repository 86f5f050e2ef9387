// The interpreter and native code report a check that has failed in the same way.
#pragma once

#include "vm/core/environment.h"
#include "vm/ir/op.h"

namespace ccs::ir {

// Raises the fault of an operation that has failed on these operands and this first immediate. A
// Jump fails by being interrupted, and a Call by overflowing the stack.
[[noreturn]] void raise_fault(const Environment& env, Op op, Word a, Word b, Word n);

}  // namespace ccs::ir
