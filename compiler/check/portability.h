// The checker's part of the warnings `not-in-ags` and `wrong-in-ags`, whose rules are listed in
// base/portability.def. Callers skip the costly checks unless the warning is on.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

// In portable_declarations.cpp. A definition is checked before it is declared.
void check_portability(Context& context, const syntax::Definition::Form& definition);
void check_portability(Context& context, const syntax::LocalStruct& definition);
void check_portability(Context& context, const syntax::Qualifiers& qualifiers);
void check_portability(Context& context, const Function& earlier, const Function& later);

// In portable_expressions.cpp.
void check_portable_constant(Context& context, const syntax::Expression& expression);
// AGS 4 works out defaults and enum values in a first pass, which skips `const`.
void check_early_constant(Context& context, const syntax::Expression& expression);
std::string_view spelling_of_default(const Context& context, const syntax::Expression& value);
void check_portable_folding(Context& context, Operator op, const checked::Value& left,
                            const checked::Value& right, Range range);
// Of a global that is no number.
void check_portable_initializer(Context& context, const Type& type,
                                const syntax::Expression& initializer);
void check_portable_index(Context& context, const syntax::Index& node, const checked::Value& array);
void check_portable_statement(Context& context, const syntax::Expression& expression);

// In portable_bodies.cpp, once all the file's functions are checked.
void check_portable_bodies(Context& context);

// In ags_behaviour.cpp.
void check_behaviour_in_ags(Context& context);
void check_use_above_definition(Context& context, const Symbol& symbol, Range use);

}  // namespace ccs::compiler
