// What the operators make of values. Unlike a script, they take an int for a float.
#pragma once

#include "compiler/syntax/operators.h"
#include "debugger/values/values.h"

namespace ccs::debugger {

// For -, +, ! and ~.
TypedValue apply(Values& values, compiler::Operator op, const TypedValue& operand);
// For all but && and ||.
TypedValue apply(Values& values, compiler::Operator op, const TypedValue& left,
                 const TypedValue& right);

}  // namespace ccs::debugger
