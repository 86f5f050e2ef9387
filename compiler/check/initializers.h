// The initial values of globals, which become bytes of the object.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

// Records the bytes of a value of the type, at that offset in the globals.
void check_initializer(Context& context, const Type& type, std::uint32_t offset,
                       const syntax::Expression& initializer);

}  // namespace ccs::compiler
