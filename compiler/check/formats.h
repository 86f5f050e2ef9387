// Checks the arguments of a formatting function against a format that is a literal.
#pragma once

#include <span>

#include "compiler/check/context.h"

namespace ccs::compiler {

// `arguments` are those that the format is to consume.
void check_format(Context& context, const checked::Value& format,
                  std::span<const checked::Value* const> arguments);
// For an API function without `__format`. It warns only if AGS's engine would give wrong text.
void check_unmarked_format(Context& context, const checked::Value& format,
                           std::span<const checked::Value* const> arguments);

}  // namespace ccs::compiler
