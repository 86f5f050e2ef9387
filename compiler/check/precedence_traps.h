// Warns where AGS groups operators otherwise than C does, and where that can change the result.
// The grouping stays as it is in AGS; each warning shows the parentheses for both readings.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

void check_grouping(Context& context, const syntax::Binary& node);
void check_grouping(Context& context, const syntax::Unary& negation, Range range);
void check_grouping(Context& context, const syntax::Conditional& node);

}  // namespace ccs::compiler
