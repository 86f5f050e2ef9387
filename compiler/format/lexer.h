// Splits a file into tokens before the preprocessor does its work, and loses nothing: the tokens'
// spaces and texts, in order, are the file.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "ccscript/compiler.h"
#include "support/diagnostics.h"

namespace ccs::format {

enum class TokenKind : std::uint8_t {
  Word,
  Number,
  Literal,
  Punctuation,
  LineComment,
  BlockComment,
  Directive,  // Its line, but for the comments at the end. Also a tag, such as `[runtime]`.
  End,        // Its text is what the compiler never reads: a last Ctrl-Z, or all from a NUL on.
};

struct Token {
  TokenKind kind = TokenKind::End;
  std::string_view space;  // The white space before it.
  std::string_view text;
  std::uint32_t line = 0;    // Where its text starts, from 1.
  std::uint32_t breaks = 0;  // The line ends in `space`.

  bool is_comment() const {
    return kind == TokenKind::LineComment || kind == TokenKind::BlockComment;
  }
  bool is_code() const { return kind <= TokenKind::Punctuation; }
  bool is(std::initializer_list<std::string_view> texts) const;
};

// The tokens point into the file's text, and the last is the End. Throws Error for a quote or
// comment that is not closed, a character that no code has, and a file that is too large.
std::vector<Token> lex(const SourceFile& file);

struct Directive {
  explicit Directive(const Token& token);

  bool opens() const { return is_negative() || name == "ifdef" || name == "ifver"; }
  bool is_negative() const { return name == "ifndef" || name == "ifnver"; }

  std::string_view name;
  std::string_view rest;
};

std::uint32_t count_line_ends(std::string_view text);

// `where` is a part of the file's text.
Diagnostic diagnose_at(Problem problem, std::string message, const SourceFile& file,
                       std::string_view where);

}  // namespace ccs::format
