// Keeps two bindings from having one name. Script has no overloading, and functions, variables,
// types, enumerators and delegates share their names. These throw std::invalid_argument.
#pragma once

#include <string_view>

#include "runtime/binding/context.h"

namespace ccs {

enum class NameFor { Function, Type, Other };

// The host's own function or type may take the name of one of the library's.
void require_free_name(const BindingContext& context, std::string_view name,
                       NameFor use = NameFor::Other);
// Among the members of the type, of its bases, and of the types that extend it.
void require_free_member(const BindingContext& context, const TypeDeclaration& type,
                         std::string_view name);

bool is_library_function(const BindingContext& context, std::string_view name);

}  // namespace ccs
