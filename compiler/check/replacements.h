// Says what to use in place of a name that AGS has deprecated or removed.
#pragma once

#include <string>
#include <string_view>

#include "compiler/check/context.h"

namespace ccs::compiler {

// `owner` is null for a global. Empty if the API header offers nothing in its place.
std::string replacement_for(const Context& context, const Type* owner, std::string_view name);

}  // namespace ccs::compiler
