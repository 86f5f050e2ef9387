// The formatter's check of its own result.
#pragma once

#include <span>

#include "compiler/format/lexer.h"

namespace ccs::format {

// Throws Error unless `after` has the same code, directives and comments as `before`, which are the
// tokens of `file`.
void require_same_code(const SourceFile& file, std::span<const Token> before,
                       std::span<const Token> after);

}  // namespace ccs::format
