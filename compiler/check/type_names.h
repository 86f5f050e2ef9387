// From types as they are written to Types. After an error, each gives the error type.
#pragma once

#include "compiler/check/context.h"

namespace ccs::compiler {

const Type* resolve_name(Context& context, const syntax::Name& name);
// Null, after an error, unless the name is a struct's.
const Type* resolve_struct(Context& context, const syntax::Name& name);

// A managed struct becomes a pointer to it; `const` among the qualifiers makes `const string`. The
// brackets that may follow the name are left to the caller.
const Type* resolve_type(Context& context, const syntax::TypeName& type,
                         const syntax::Qualifiers& qualifiers = {});

const Type* dynamic_array_of(Context& context, const Type* element, Range range,
                             std::uint32_t dimensions = 1);
const Type* with_dimensions(Context& context, const Type* element,
                            const List<syntax::Dimension>& dimensions);

// The type of a variable or field, and the checks that these have in common.
const Type* storage_type(Context& context, const Type* declared,
                         const syntax::Declaration& declaration,
                         const syntax::Declarator& declarator);

// Reports it if so.
bool nests_too_deeply(Context& context, std::size_t depth, Range range);

// Reports the first qualifier that is not allowed. `subject` is, for instance, "a function".
void check_qualifiers(Context& context, const syntax::Qualifiers& qualifiers, Qualifier allowed,
                      std::string_view subject);

}  // namespace ccs::compiler
