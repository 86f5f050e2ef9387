// Makes the object of a script that has been checked without errors.
#pragma once

#include "ccscript/script.h"
#include "compiler/base/reporter.h"
#include "compiler/check/unit.h"

namespace ccs::compiler {

// The object also holds whatever the script's headers define. It can still turn out too large,
// which is reported.
Script emit_script(const Unit& script, Reporter& reporter);

}  // namespace ccs::compiler
