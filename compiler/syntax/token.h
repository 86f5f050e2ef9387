// What the scanner hands to the parser.
#pragma once

#include <cstdint>

#include "compiler/syntax/tree.h"

namespace ccs::compiler {

struct Token {
  int kind;  // One of the grammar's tokens, or a punctuation character.
  Range range;
  // The kind says which.
  union {
    Identifier* identifier;  // For any word.
    const std::string_view* text;
    syntax::Number number;
    Operator op;
  };
};

// Positions in a file's tokens, from `begin` up to but without `end`.
struct TokenSpan {
  std::uint32_t begin;
  std::uint32_t end;
};

}  // namespace ccs::compiler
