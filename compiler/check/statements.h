// Checks function bodies. It also follows the flow of control, to find code that cannot be reached
// and ends that can.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

// `function` is what the declaration, which has a body, has declared.
checked::FunctionBody check_body(Context& context, const Function& function,
                                 const syntax::Declaration& declaration);

// Appends to `out`. It needs a current function.
void check_statement(Context& context, const syntax::Statement& statement,
                     List<checked::Statement>& out);

}  // namespace ccs::compiler
