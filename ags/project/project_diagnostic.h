// The errors and warnings of diagnostics.def, by name.
#pragma once

#include <string>

#include "ccscript/diagnostic.h"

namespace ccs::project {

enum class Problem {
#define CCS_DIAGNOSTIC(name, id, severity) name,
#include "ags/project/diagnostics.def"
#undef CCS_DIAGNOSTIC
};

Diagnostic diagnose(Problem problem, Place place, std::string message);

}  // namespace ccs::project
