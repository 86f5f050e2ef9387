#include "compiler/syntax/token_reader.h"

#include <algorithm>
#include <string>
#include <utility>

#include "compiler/base/limits.h"
#include "compiler/syntax/grammar.h"

namespace ccs::compiler {
namespace {

class Expectations {
 public:
  explicit Expectations(const std::vector<std::string_view>& names) : names_(names) {}

  bool include(std::string_view name) const { return std::ranges::count(names_, name) > 0; }

  // Empty if the error lies where a whole declaration or statement should start.
  std::string describe() const {
    if (include("'while'") && names_.size() > 1) return "a statement";
    if (include("a number")) return "an expression";
    if (include("'export'") || (include("a qualifier") && include("'}'"))) return "a declaration";
    if (include("a name") && names_.size() > 1) return include("';'") ? "';'" : "a name";

    std::vector<std::string_view> shown;
    for (const std::string_view name : names_) {
      // Whatever could continue an expression is seldom what was meant.
      if (name.starts_with('\'') && name != "'as'" && name != "'?'") shown.push_back(name);
    }
    if (shown.empty()) shown = names_;
    std::string text;
    for (std::size_t i = 0; i < shown.size(); ++i) {
      if (i > 0) text += i + 1 == shown.size() ? " or " : ", ";
      text += shown[i];
    }
    return text;
  }

 private:
  const std::vector<std::string_view>& names_;
};

// Whether a token outside all braces is the last of a construct that began with `first`.
bool ends_construct(int first, int kind, int next) {
  if (next == TOKEN_ELSE || (next == TOKEN_WHILE && first == TOKEN_DO)) return false;
  if (next == ']' || next == ')') return false;  // A stray ';', as from a macro.
  return kind == ';' || (kind == '}' && next != ';' && next != ',');
}

}  // namespace

bool TokenReader::starts_line(std::uint32_t position) const {
  return position == 0 || source_.line_at(tokens_[position].range.begin).range.begin >
                              tokens_[position - 1].range.begin;
}

Report TokenReader::report_missing(std::uint32_t offset, const std::string& wanted) {
  const Range range{offset, offset};
  const Report report = reporter_.report(Problem::SyntaxError, range, "expected {} here",
                                         lacks_semicolon_ ? "';'" : wanted);
  if (lacks_semicolon_) reporter_.offer_fix(report, range, ";");
  return report;
}

void TokenReader::report_unexpected(TokenSpan span, const std::vector<std::string_view>& expected) {
  reporter_.silence_warnings();
  const Token& found = tokens_[span.begin];
  const Expectations expectations(expected);
  const std::string wanted = expectations.describe();
  // What should have ended a line is missed there, and not where the next line starts.
  const bool after_end = span.begin > 0 && wanted.starts_with('\'') &&
                         (starts_line(span.begin) || found.kind == TOKEN_END);
  lacks_semicolon_ = wanted.find("';'") != std::string::npos && (after_end || found.kind == '}');
  repeats_ = std::exchange(unexpected_, span.begin) == span.begin ? repeats_ + 1 : 0;
  if (repeats_ > 0 || found.kind == TOKEN_INVALID) return;

  Report report;
  if (after_end) {
    report = report_missing(tokens_[span.begin - 1].range.end, wanted);
  } else if (found.kind == TOKEN_END) {
    reporter_.report(Problem::SyntaxError, found.range, "expected {}, but the file ends", wanted);
  } else if ((wanted == "a declaration" || wanted == "a name") &&
             causes_.is_statement(span.begin)) {
    reporter_.report(Problem::SyntaxError, found.range,
                     "expected a declaration; statements belong in a function");
  } else {
    report = reporter_.report(Problem::SyntaxError, found.range, "expected {}, not {}", wanted,
                              causes_.describe_token(span.begin));
  }
  if (!report || causes_.blame_keyword(report, span.begin, reporter_) || after_end ||
      causes_.blame_macro(report, span.begin)) {
    return;
  }
  if (found.kind == '=' && expectations.include("')'")) {
    report.hint("an assignment is not a value; to compare, write '=='");
  } else if (found.kind == ';' && wanted == "a statement") {
    report.hint("there is no empty statement; remove the ';', or write '{{}}'");
  } else if (found.kind == TOKEN_DELEGATE) {
    report.hint(
        "a delegate type is declared outside structs and functions, with no word before it");
  } else if (found.kind == TOKEN_NAME && found.identifier->key == "as") {
    report.hint("a cast needs AGS 4");
  }
}

void TokenReader::report_overflow(TokenSpan span) {
  reporter_.report(Problem::NestingTooDeep, tokens_[span.begin].range,
                   "this nests too deeply to be parsed");
  reporter_.silence_warnings();
}

bool TokenReader::skip_broken(TokenSpan span) {
  const std::uint32_t start = std::min(span.begin, unexpected_);
  position_ =
      lacks_semicolon_ && tokens_[start].kind != TOKEN_FOR ? unexpected_ : end_of_construct(start);
  dropped_ = {start, position_};
  for (const Token& token : tokens_.subspan(start, position_ - start)) {
    if (token.kind == TOKEN_NAME || token.kind == TOKEN_TYPE_NAME) {
      token.identifier->maybe_undeclared = true;
    }
  }
  return repeats_ <= kMaxNesting;
}

std::uint32_t TokenReader::end_of_construct(std::uint32_t start) const {
  int open_braces = 0;
  int header_semicolons = 0;  // Those of a `for` end nothing.
  for (std::uint32_t at = start;; ++at) {
    const int kind = tokens_[at].kind;
    if (kind == TOKEN_END || (kind == '}' && open_braces == 0)) return at;
    if (kind == '{') ++open_braces;
    if (kind == '}') --open_braces;
    if (open_braces > 0) continue;
    if (kind == TOKEN_FOR) header_semicolons = 2;
    if (kind == '}') header_semicolons = 0;
    if (kind == ';' && header_semicolons > 0) {
      --header_semicolons;
    } else if (at >= unexpected_ &&
               ends_construct(tokens_[start].kind, kind, tokens_[at + 1].kind)) {
      return at + 1;
    }
  }
}

}  // namespace ccs::compiler
