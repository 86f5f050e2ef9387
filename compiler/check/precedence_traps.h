// Warns where AGS groups operators otherwise than C does, and where that can change the result.
// The grouping stays as it is in AGS; each warning shows the parentheses for both readings.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

// True if it warns. The warning then covers the operations in the right operand too.
bool check_grouping(Context& context, const syntax::Binary& node);
void check_grouping(Context& context, const syntax::Unary& negation, Range range);
// For the last `?:` of a chain, on behalf of them all.
void check_grouping(Context& context, const syntax::Conditional& node);

// The `?:` that is this one's condition for want of parentheses, or null.
const syntax::Conditional* chained_before(const syntax::Conditional& node);

}  // namespace ccs::compiler
