// The bytecode checks a delegate for null as it does any pointer. Only the call that follows shows
// what it is, and so what the error should say.
#pragma once

#include <span>

#include "vm/base/fault.h"
#include "vm/core/tier.h"

namespace ccs {

// Words the fault of a null pointer anew if that is a delegate. The innermost frame comes first.
Fault explain_null(const Fault& fault, std::span<const CodePlace> frames);

}  // namespace ccs
