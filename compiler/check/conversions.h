// Which values suit which types, and what it takes to make them.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

bool converts(const Context& context, const Type& from, const Type& to);

// The value as one of the type, or an error. `wanted_by` is what declared the type, for a note.
const checked::Value* convert(Context& context, const checked::Value* value, const Type& to,
                              Location wanted_by = {});

// Makes a String of a literal or an old string, and leaves any other value alone.
const checked::Value* as_string_object(Context& context, const checked::Value* value);

}  // namespace ccs::compiler
