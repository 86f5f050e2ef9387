// The values of literals. Each function takes the spelling, with any quotes, of one that the
// scanner has matched; after an error it still gives a value of the right type.
#pragma once

#include <string>
#include <string_view>

#include "compiler/base/reporter.h"
#include "compiler/syntax/tree.h"

namespace ccs::compiler {

syntax::Number read_integer(std::string_view spelling, Range range, Reporter& reporter);
syntax::Number read_float(std::string_view spelling, Range range, Reporter& reporter);
syntax::Number read_character(std::string_view spelling, Range range, Reporter& reporter);

// In the encoding that the options ask for.
std::string read_text(std::string_view spelling, Range range, Reporter& reporter);

}  // namespace ccs::compiler
