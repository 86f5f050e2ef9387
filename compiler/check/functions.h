// Declarations of functions, methods and extenders, and the merging of those that repeat.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

// `result` is the declaration's type. `enclosing` is the struct whose body it stands in, or null.
// There is a function even after an error, so that its body can be checked.
const Function& declare_function(Context& context, const Type* result,
                                 const syntax::Declaration& declaration,
                                 const syntax::Declarator& declarator, const Type* enclosing);

// Makes it the meaning of its name, after checking it against any earlier declaration.
const Function& enter_function(Context& context, Function function, const syntax::Name& name);

// `declared` is `written` without its brackets.
const Type* result_type(Context& context, const Type* declared, const syntax::TypeName& written);

// Code needs the function, so a prototype must be defined by the end of the script.
void note_use(Context& context, const Function& function, Range range);

bool is_constructor(const Context& context, const Function& function);

// The `this T*` or `static T` of an extender, or null.
const syntax::Parameter* extender_parameter(const syntax::Declarator& declarator);
// The struct that it names; null after an error.
const Type* extended_struct(Context& context, const syntax::Parameter& extender);
// The first that is not an extender's, or null.
const syntax::Parameter* first_plain_parameter(const syntax::Declarator& declarator);

}  // namespace ccs::compiler
