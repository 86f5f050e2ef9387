// What AGS's scanners and parsers refuse by the look of the tokens alone.
#pragma once

#include <span>

#include "compiler/base/reporter.h"
#include "compiler/syntax/token.h"

namespace ccs::compiler {

// The tokens must have been parsed.
void check_portable_tokens(std::span<const Token> tokens, const Source& source, Reporter& reporter);

}  // namespace ccs::compiler
