// Feeds the parser, words its syntax errors, and decides where it goes on after one.
//
// Recovery drops the whole statement, member or definition that holds the error, matching braces
// as it skips. The names in what it drops are marked, so that their later uses are not reported.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/base/reporter.h"
#include "compiler/syntax/likely_causes.h"
#include "compiler/syntax/token.h"

namespace ccs::compiler {

class TokenReader {
 public:
  // The braces among the tokens must balance.
  TokenReader(std::span<const Token> tokens, const Source& source, const Names& names,
              Reporter& reporter)
      : tokens_(tokens), source_(source), reporter_(reporter), causes_(tokens, source, names) {}

  const Token& next(TokenSpan& span) {
    span = {position_, position_ + 1};
    if (position_ + 1 < tokens_.size()) ++position_;
    return tokens_[span.begin];
  }

  // `expected` has the grammar's names of the tokens that could have come instead.
  void report_unexpected(TokenSpan span, const std::vector<std::string_view>& expected);
  void report_overflow(TokenSpan span);

  // Skips the construct that starts the span, in which the last error was found. False if the
  // parser keeps failing in one place, and must give up.
  bool skip_broken(TokenSpan span);
  TokenSpan dropped() const { return dropped_; }

 private:
  bool starts_line(std::uint32_t position) const;
  Report report_missing(std::uint32_t offset, const std::string& wanted);
  std::uint32_t end_of_construct(std::uint32_t start) const;

  std::span<const Token> tokens_;
  const Source& source_;
  Reporter& reporter_;
  LikelyCauses causes_;
  std::uint32_t position_ = 0;
  TokenSpan dropped_{};

  static constexpr std::uint32_t kNoError = ~0U;
  std::uint32_t unexpected_ = kNoError;
  bool lacks_semicolon_ = false;
  std::uint32_t repeats_ = 0;  // Of errors at that token, one for each construct that it ends.
};

}  // namespace ccs::compiler
