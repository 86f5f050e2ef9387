// Delegates, our extension for function references. A delegate type is a built-in managed struct
// with a signature, so variables, fields and arrays of it need no rules of their own.
//
// A function's name has a nameless delegate type, and delegates convert by their signatures. Where
// no delegate is wanted, the name stays the error that it is in AGS.
#pragma once

#include <string>

#include "compiler/check/context.h"

namespace ccs::compiler {

void declare_delegate_functions(Unit& first_unit);
void declare_delegate(Context& context, const syntax::Declaration& declaration);

// It is not yet known whether the function may stand here; use_function() says.
const checked::Value* refer_to_function(Context& context, const Function& function,
                                        const checked::Value* object, Range range);
inline bool is_function(const checked::Value& value) {
  return value.as<checked::FunctionReference>() != nullptr;
}
// Reports a function unless a delegate is wanted and can hold it. Any other value passes.
const checked::Value* use_function(Context& context, const checked::Value* value,
                                   bool wants_delegate);

// Why one delegate type does not convert to another. Empty if it does.
std::string find_mismatch(const Context& context, const Type& from, const Type& to);
const checked::Value* report_mismatch(Context& context, const checked::Value& value,
                                      const Type& to);

// Whether two delegates have the same function and object.
const checked::Value* compare_delegates(Context& context, const checked::Value* left,
                                        const checked::Value* right, Range range);

}  // namespace ccs::compiler
