// An editor needs the names in a statement that is still being typed. So where the parser drops
// one, this keeps what can be told without the grammar: paths such as `a.b[i].c(x)`, and
// declarations.
#pragma once

#include <span>

#include "compiler/base/source.h"
#include "compiler/syntax/token.h"

namespace ccs::compiler {

class TreeBuilder;

// A statement for each of those in `dropped`. A path that ends in '.' has a Member without a name.
List<syntax::Statement> salvage(std::span<const Token> tokens, TokenSpan dropped,
                                const Source& source, TreeBuilder& tree);

}  // namespace ccs::compiler
