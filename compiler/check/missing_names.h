// Reports a name that was not found, with the likeliest reason: it is declared further down, a
// header hides it at this API level, AGS has replaced it, or it is misspelt.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

void report_unknown_name(Context& context, const syntax::Name& name);
void report_unknown_type(Context& context, const syntax::Name& name);
void report_unknown_member(Context& context, const Type& owner, const syntax::Name& name);

void report_early_use(Context& context, const syntax::Name& name, const Symbol& symbol);

}  // namespace ccs::compiler
