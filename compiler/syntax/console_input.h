// At a console, definitions and statements alternate, and the last ';' is optional. The grammar
// cannot tell the two apart, so this splits the tokens by their brackets and first words.
#pragma once

#include <span>
#include <vector>

#include "ccscript/console_compiler.h"
#include "compiler/syntax/token.h"

namespace ccs::compiler {

ConsoleCompiler::Completeness judge_input(std::span<const Token> tokens);

// The tokens with a mark before each statement, and with the last ';' if that was left out.
std::vector<Token> mark_statements(std::span<const Token> tokens);

}  // namespace ccs::compiler
