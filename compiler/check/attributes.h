// Attributes: members without storage, whose reads and writes call accessor functions.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

// `enclosing` is the struct whose body the declaration stands in, or null for extender attributes.
void declare_attributes(Context& context, const syntax::Declaration& declaration,
                        const Type* enclosing);

}  // namespace ccs::compiler
