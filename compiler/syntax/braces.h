// One missing or spare brace would put the rest of a file out of step, so it is found and mended
// before parsing. Indentation shows which brace is at fault.
#pragma once

#include <vector>

#include "compiler/base/reporter.h"
#include "compiler/syntax/token.h"

namespace ccs::compiler {

// Adds and removes braces until they balance, and reports each place.
void balance_braces(std::vector<Token>& tokens, const Source& source, Reporter& reporter);

}  // namespace ccs::compiler
