// What a console adds to the checking of a file. Its statements, and the initial values of its
// variables, become one function. A declaration takes the name from an earlier input's.
#pragma once

#include <functional>

#include "compiler/check/context.h"

namespace ccs::compiler {

// `declare` checks a definition as in any file.
void check_console_input(Context& context, const List<syntax::Definition>& definitions,
                         const std::function<void(const syntax::Definition::Form&)>& declare);

}  // namespace ccs::compiler
