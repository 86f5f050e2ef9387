// Splits text that never reaches the scanner: comments, the text of macros, and inactive lines. It
// takes any text, however unfinished.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "compiler/base/names.h"
#include "compiler/preprocess/comments.h"

namespace ccs::analysis {

struct Piece {
  enum class Kind : std::uint8_t { Word, Literal, Comment, Sign, End };

  Kind kind;
  std::size_t begin;
  std::string_view text;

  std::size_t end() const { return begin + text.size(); }
};

// The first one at or after the offset.
inline Piece next_piece(std::string_view text, std::size_t at) {
  using enum Piece::Kind;
  at = std::min(text.find_first_not_of(" \t\r\n", at), text.size());
  const std::string_view rest = text.substr(at);
  if (rest.empty()) return {End, at, rest};
  if (ascii::is_word(rest[0])) return {Word, at, compiler::leading_word(rest)};
  if (rest[0] == '"' || rest[0] == '\'') {
    return {Literal, at, rest.substr(0, compiler::literal_length(text, at))};
  }
  if (rest.starts_with("//")) return {Comment, at, rest.substr(0, rest.find_first_of("\r\n"))};
  if (!rest.starts_with("/*")) return {Sign, at, rest.substr(0, 1)};
  return {Comment, at, rest.substr(0, std::min(rest.find("*/", 2), rest.size()) + 2)};
}

template <typename Visit>
void for_each_piece(std::string_view text, const Visit& visit) {
  for (Piece piece = next_piece(text, 0); piece.kind != Piece::Kind::End;
       piece = next_piece(text, piece.end())) {
    visit(piece);
  }
}

}  // namespace ccs::analysis
