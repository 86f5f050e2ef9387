// Finds the enums whose values a script also uses as indices or plain numbers. A save converts enum
// values by name, but cannot follow them into ints, so it must know when to report a renumbering.
#pragma once

#include "compiler/check/context.h"
#include "compiler/syntax/operators.h"

namespace ccs::compiler {

// Null unless the expression is just the name of an enum's value.
const Constant* enum_value_named(const syntax::Expression& expression);

void note_number(Context& context, const checked::Value& value);
void note_conversion(Context& context, const checked::Value& value, const Type& to);
void note_operands(Context& context, Operator op, const checked::Value& left,
                   const checked::Value& right);
// An enum value that is the size of an array only counts the others, as `eItemCount` does.
void note_array_size(Context& context, const syntax::Expression& size);

}  // namespace ccs::compiler
