// From preprocessed text to a syntax tree.
#pragma once

#include "compiler/preprocess/preprocessor.h"
#include "compiler/syntax/tree.h"

namespace ccs::compiler {

// There is a tree also after errors, with Invalid nodes where they were. It lives in `arena`.
List<syntax::Definition> parse(const Preprocessed& input, const Source& source, Names& names,
                               Arena& arena, Reporter& reporter);

}  // namespace ccs::compiler
