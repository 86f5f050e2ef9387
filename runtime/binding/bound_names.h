// Keeps two bindings from having one name. Script has no overloading, and functions, variables,
// types, enumerators and delegates share their names. These throw std::invalid_argument.
#pragma once

#include <string_view>

#include "runtime/engine/engine_state.h"

namespace ccs::detail {

enum class NameFor { Function, Type, Other };

// The host's own function or type may take the name of one of the library's.
void require_free_name(const Host& host, std::string_view name, NameFor use = NameFor::Other);
// Among the members of the type, of its bases, and of the types that extend it.
void require_free_member(const Host& host, const TypeDeclaration& type, std::string_view name);

bool is_library_function(const Host& host, std::string_view name);

}  // namespace ccs::detail
