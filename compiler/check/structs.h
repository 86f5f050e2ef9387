// Definitions of structs and enums.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

// Neither declares the variables that may follow the body.
void declare_struct(Context& context, const syntax::Struct& definition);
void declare_enum(Context& context, const syntax::Enum& definition);

}  // namespace ccs::compiler
