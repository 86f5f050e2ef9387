// The warnings `not-in-ags` and `wrong-in-ags`. portability.def has their rules.
#pragma once

#include <cstdint>
#include <string_view>

#include "compiler/base/reporter.h"

namespace ccs::compiler {

// Only ccscript defines it, so AGS never sees the text that needs it.
inline constexpr std::string_view kOwnMacro = "SCRIPT_EXT_TEMPORARIES";

enum class Unportable : std::uint8_t {
#define CCS_UNPORTABLE(name, dialects, outcome, description, portable_way) name,
#include "compiler/base/portability.def"
#undef CCS_UNPORTABLE
};

// Does nothing unless the rule holds in the dialect, and its warning is on.
Report warn_unportable(Reporter& reporter, Unportable rule, Range range,
                       std::string_view subject = {});

}  // namespace ccs::compiler
