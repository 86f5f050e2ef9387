// Makes a script from bytecode written as text, for code that our compiler would never emit.
//
//   globals 8                    The size of the globals.
//   export count 4               Exports the global at this offset.
//   main$0:                      A label. With a $, it is also exported as a function.
//   LITTOREG AX, 1.5; JZ main$0  Commas and semicolons are only for the eye.
//   99                           A word by itself, whether it makes sense or not.
//
// Literals that get a fixup are written global+4, &label, "text", @Import^1 and stack+4.
#pragma once

#include <string>
#include <string_view>

#include "ccscript/script.h"

namespace ccs::test {

// Throws if the text has a word that means nothing.
Script assemble(std::string_view text, std::string name = "test.o");

}  // namespace ccs::test
