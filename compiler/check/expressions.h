// Checks expressions. No function here returns null: after an error, the value has the error type.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

// For its value. A managed struct that is not behind a pointer, such as `this`, gives a pointer.
const checked::Value* check_value(Context& context, const syntax::Expression& expression);
// The same without that conversion: for a target, or for what stands before '.' or '['.
const checked::Value* check_place(Context& context, const syntax::Expression& expression);
// As check_value(), but a function's name passes too. The caller must give the result to convert()
// or to use_function(), which decide whether a delegate is wanted.
const checked::Value* check_convertible(Context& context, const syntax::Expression& expression);

// One function for each kind of expression; the three above choose. `whole` holds the node.

// In members.cpp.
const checked::Value* check_name(Context& context, const syntax::Expression& whole);
const checked::Value* check_index(Context& context, const syntax::Index& node, Range range);

// In calls.cpp.
const checked::Value* check_call(Context& context, const syntax::Call& node, Range range);
const checked::Value* check_new(Context& context, const syntax::NewObject& node, Range range);

// In operators.cpp.
const checked::Value* check_prefix(Context& context, const syntax::Unary& node, Range range);
const checked::Value* check_binary(Context& context, const syntax::Expression& whole);
const checked::Value* check_conditional(Context& context, const syntax::Conditional& node,
                                        Range range);

// In assignments.cpp. A step is `++` or `--`.
const checked::Value* check_assignment(Context& context, const syntax::Assignment& node,
                                       Range range);
const checked::Value* check_step(Context& context, const syntax::Unary& node, Range range,
                                 bool value_is_used);

}  // namespace ccs::compiler
