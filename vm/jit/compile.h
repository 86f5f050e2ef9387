// From a function's bytecode to its machine code.
#pragma once

#include "vm/ir/jit_tier.h"
#include "vm/ir/osr_entry.h"
#include "vm/jit/backend.h"

namespace ccs::jit {

struct Compiled {
  MachineCode code;
  IdVector<ir::InlineId, ir::InlineBody> bodies;
  std::uint32_t stack_size;  // Of the script stack.
};

// From a loop, if one is given. Throws ir::Untranslatable.
Compiled compile(const Function& function, const OsrEntry* loop, const CodeContext& context,
                 Listing listing = Listing::Off);

}  // namespace ccs::jit
