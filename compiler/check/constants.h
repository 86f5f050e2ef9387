// Values that are known when compiling.
#pragma once

#include <cstdint>
#include <optional>

#include "compiler/check/context.h"

namespace ccs::compiler {

// Where the language wants a constant. It is a Literal, or else an error.
const checked::Value* check_constant(Context& context, const syntax::Expression& expression);
// The same, as the bits of an int or of a float. Nothing after an error.
std::optional<std::int32_t> check_constant(Context& context, const syntax::Expression& expression,
                                           const Type& type);

// Works out an operator that suits two Literals of one kind of number. Overflow and division by
// zero are errors.
const checked::Value* fold(Context& context, Operator op, const checked::Value& left,
                           const checked::Value& right, Range range);

// Whether the declaration is `const int` or `const float`, in a dialect that has constants.
bool declares_constants(const Context& context, const syntax::Declaration& declaration);
// `owner` is null unless it is a member.
const Constant* make_constant(Context& context, const syntax::Declaration& declaration,
                              const syntax::Declarator& declarator, const Type* owner);

}  // namespace ccs::compiler
