// Rewrites the use of a name that AGS has replaced, where its shape leaves no doubt:
//
//   SetObjectTransparency(2, 50)  ->  object[2].Transparency = 50
#pragma once

#include <optional>

#include "compiler/analysis/checked_file.h"

namespace ccs::analysis {

// `owner` is null for a global.
std::optional<NameIndex::Fix> modern_text(const CheckedFile& file, Range name,
                                          const compiler::Type* owner);

}  // namespace ccs::analysis
