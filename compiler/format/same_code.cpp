#include "compiler/format/same_code.h"

#include <algorithm>
#include <string>

namespace ccs::format {
namespace {

std::string without_blanks(std::string_view text) {
  std::string rest(text);
  std::erase_if(rest, [](char c) { return c == ' ' || c == '\t'; });
  return rest;
}

bool is_same_token(const Token& a, const Token& b) {
  return a.kind == b.kind &&
         (a.text == b.text ||
          (a.kind == TokenKind::BlockComment && without_blanks(a.text) == without_blanks(b.text)));
}

// Whether the preprocessor can tell if the two touch.
bool contact_matters(const Token& left, const Token& right) {
  const auto can_join = [](const Token& token) {
    return token.kind != TokenKind::End && token.kind != TokenKind::LineComment &&
           token.kind != TokenKind::Directive && !token.is({"{", "}"});
  };
  if (left.text == "." && right.kind == TokenKind::Word) return true;
  return (left.kind == TokenKind::BlockComment || right.kind == TokenKind::BlockComment) &&
         can_join(left) && can_join(right);
}

}  // namespace

void require_same_code(const SourceFile& file, std::span<const Token> before,
                       std::span<const Token> after) {
  // Both end with an End, so a difference in number shows in the shorter one.
  for (std::size_t at = 0; at < std::min(before.size(), after.size()); ++at) {
    const bool has_moved = at > 0 && before[at].space.empty() != after[at].space.empty() &&
                           contact_matters(before[at - 1], before[at]);
    if (is_same_token(before[at], after[at]) && !has_moved) continue;
    throw Error({diagnose_at(Problem::CannotFormat, "formatting would change the meaning of this",
                             file, before[at].text.substr(0, 1))});
  }
}

}  // namespace ccs::format
