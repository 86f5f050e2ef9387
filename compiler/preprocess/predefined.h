// What the options mean to the preprocessor.
#pragma once

#include "compiler/base/names.h"
#include "compiler/base/reporter.h"
#include "compiler/preprocess/version.h"

namespace ccs::compiler {

// A header guards what one API level adds, and what a later level drops, with these and the level.
inline constexpr std::string_view kApiMacroPrefix = "SCRIPT_API_";
inline constexpr std::string_view kCompatMacroPrefix = "SCRIPT_COMPAT_";

// Each works from the reporter's options, and reports those that are wrong.
void predefine_macros(Names& names, Arena& arena, Reporter& reporter);
Version tool_version(Reporter& reporter);

inline constexpr Version kFirstAgs4Version = {3, 99, 0, 0};
// Whether only AGS 4 defines it.
bool is_macro_of_ags4(std::string_view name);

}  // namespace ccs::compiler
