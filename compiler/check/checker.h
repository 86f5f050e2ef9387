// From a file's syntax tree to its Unit. It takes two passes: all the declarations in order, and
// then the bodies of the functions, which in AGS 4 can call those further down.
#pragma once

#include "compiler/base/reporter.h"
#include "compiler/check/unit.h"
#include "compiler/syntax/tree.h"

namespace ccs::compiler {

// Fills the first unit with what the language itself declares.
void declare_builtins(Unit& unit);

void check_file(Unit& unit, const List<syntax::Definition>& definitions, Reporter& reporter);

// What can only be known when no more files follow.
void check_end_of_script(Unit& unit, Reporter& reporter);

// What is a mistake only because several scripts see the file.
void check_end_of_header(const Unit& unit, Reporter& reporter);

}  // namespace ccs::compiler
