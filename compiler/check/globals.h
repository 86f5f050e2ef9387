// Global variables: their imports, definitions and exports.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

// `declared` is the declaration's type.
void declare_variable(Context& context, const Type* declared,
                      const syntax::Declaration& declaration, const syntax::Declarator& declarator);

// Once all of the file's declarations are known.
void check_exports(Context& context, const syntax::Export& exports);

}  // namespace ccs::compiler
