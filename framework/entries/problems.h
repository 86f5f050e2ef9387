// The ids of diagnostics.def, by name.
#pragma once

#include "framework/events/problems.h"

namespace ccs::modules {

#define CCS_DIAGNOSTIC(name, id) inline constexpr const char* k##name = id;
#include "framework/entries/diagnostics.def"
#undef CCS_DIAGNOSTIC

}  // namespace ccs::modules
