// Which enum a value should be of, by what it is passed to, assigned to or compared with.
#pragma once

#include "compiler/analysis/checked_file.h"

namespace ccs::analysis {

// For the value that starts at the offset, and need not be there yet. Null if none is wanted.
const compiler::Type* expected_enum(const CheckedFile& file, std::uint32_t offset);

}  // namespace ccs::analysis
