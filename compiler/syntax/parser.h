// From tokens to a syntax tree.
#pragma once

#include <vector>

#include "compiler/base/reporter.h"
#include "compiler/syntax/token.h"

namespace ccs::compiler {

// There is a tree also after errors, with Invalid nodes where they were. It lives in `arena`.
List<syntax::Definition> parse(std::vector<Token> tokens, const Source& source, Names& names,
                               Arena& arena, Reporter& reporter);

}  // namespace ccs::compiler
