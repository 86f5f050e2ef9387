// Splits preprocessed text into tokens, each with its range in the original source.
#pragma once

#include <vector>

#include "compiler/preprocess/preprocessor.h"
#include "compiler/syntax/token.h"

namespace ccs::compiler {

// Keywords are names that are marked as such, so that a macro can replace one and a dialect can
// lack one. This marks them, and the names of the built-in types.
void define_keywords(Names& names, Dialect dialect);

// The last token marks the end of the file. The name of a struct, enum or delegate is the name of a
// type from its declaration on, in later files too. The text of literals goes in `arena`.
std::vector<Token> scan(const Preprocessed& input, Names& names, Arena& arena, Reporter& reporter);

}  // namespace ccs::compiler
