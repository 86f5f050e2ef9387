// The variables and constants of a function.
#pragma once

#include <span>

#include "compiler/check/context.h"

namespace ccs::compiler {

std::span<const LocalVariable* const> declare_parameters(Context& context, const Function& function,
                                                         const syntax::Declarator& declarator);

// Appends a statement for each variable.
void check_local_declaration(Context& context, const syntax::Declaration& declaration,
                             List<checked::Statement>& statements);

}  // namespace ccs::compiler
