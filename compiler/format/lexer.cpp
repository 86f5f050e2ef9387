#include "compiler/format/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/base/limits.h"
#include "compiler/base/names.h"
#include "compiler/base/source.h"
#include "compiler/preprocess/comments.h"
#include "support/ascii.h"
#include "support/unicode_text.h"

namespace ccs::format {
namespace {

constexpr std::string_view kBlanks = " \t\v\f\r\n";
constexpr std::string_view kLineEnds = "\r\n";
constexpr std::string_view kSinglePunctuation = "(){}[],;.:?*+-/%&|^<>!~=";
constexpr auto kLongPunctuation = std::to_array<std::string_view>(
    {"<<=", ">>=", "...", "::", "<<", ">>", "==", "!=", "<=", ">=", "&&",
     "||",  "++",  "--",  "*=", "+=", "-=", "/=", "%=", "&=", "|=", "^="});

// What the compiler reads of a text.
std::string_view visible_part(std::string_view text) {
  text = text.substr(0, text.find('\0'));
  return text.substr(0, text.find('\x1A', text.find_last_not_of(" \t\r\n\x1A") + 1));
}

class Lexer {
 public:
  explicit Lexer(const SourceFile& file)
      : file_(file),
        text_(visible_part(file.text)),
        is_utf8_(find_invalid_utf8(text_) == std::string_view::npos) {}

  std::vector<Token> run() const {
    std::vector<Token> tokens;
    std::uint32_t line = 1;
    bool follows_code = false;
    bool follows_declaration = true;
    for (std::size_t at = 0; tokens.size() <= compiler::kMaxTokens;) {
      const std::size_t start = skip_space(at);
      Token& token = tokens.emplace_back();
      token.space = text_.substr(at, start - at);
      token.breaks = count_line_ends(token.space);
      token.line = line + token.breaks;
      if (start == text_.size()) {
        token.text = std::string_view(file_.text).substr(start);
        return tokens;
      }
      follows_code = follows_code && token.breaks == 0;
      const Extent extent = follows_declaration && text_[start] == '['
                                ? Extent{TokenKind::Directive, tag_end(start)}
                                : scan(start, follows_code);
      token.kind = extent.kind;
      token.text = text_.substr(start, extent.end - start);
      at = extent.end;
      line = token.line + (token.is_code() ? 0 : count_line_ends(token.text));
      if (token.is_code()) follows_declaration = token.is({";", "}"});
      follows_code = token.is_comment() ? follows_code && line == token.line : true;
    }
    throw_error(Problem::SourceTooLarge,
                fmt::format("the file has more than {} tokens", compiler::kMaxTokens), file_.path);
  }

 private:
  struct Extent {
    TokenKind kind;
    std::size_t end;
  };

  [[noreturn]] void refuse(Problem problem, std::string message, std::size_t at) const {
    throw Error({diagnose_at(problem, std::move(message), file_, text_.substr(at, 1))});
  }

  char peek(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  bool has(std::size_t at, std::string_view text) const {
    return text_.substr(at).starts_with(text);
  }
  std::size_t line_end(std::size_t at) const {
    return std::min(text_.find_first_of(kLineEnds, at), text_.size());
  }
  std::size_t trimmed(std::size_t end) const {
    return text_.find_last_not_of(kBlanks, end - 1) + 1;
  }

  std::size_t skip_space(std::size_t at) const {
    while (true) {
      at = std::min(text_.find_first_not_of(kBlanks, at), text_.size());
      const std::size_t length = compiler::unusual_space(text_.substr(at)).length;
      if (length == 0) return at;
      at += length;
    }
  }

  Extent scan(std::size_t at, bool follows_code) const {
    const char first = text_[at];
    if (ascii::is_digit(first) || (first == '.' && ascii::is_digit(peek(at + 1)))) {
      return {TokenKind::Number, number_end(at)};
    }
    if (ascii::is_word(first)) {
      return {TokenKind::Word, at + compiler::leading_word(text_.substr(at)).size()};
    }
    if (has(at, "//")) return {TokenKind::LineComment, trimmed(line_end(at))};
    if (has(at, "/*")) return {TokenKind::BlockComment, comment_end(at)};
    if (!follows_code && (first == '#' || has(at, compiler::kSectionMarker))) {
      return {TokenKind::Directive, directive_end(at)};
    }
    if (first == '"' || first == '\'') return {TokenKind::Literal, literal_end(at)};
    for (const std::string_view punctuation : kLongPunctuation) {
      if (first == punctuation[0] && has(at, punctuation)) {
        return {TokenKind::Punctuation, at + punctuation.size()};
      }
    }
    if (kSinglePunctuation.find(first) != std::string_view::npos) {
      return {TokenKind::Punctuation, at + 1};
    }
    refuse(Problem::StrayCharacter, "this character can only be in a literal or a comment", at);
  }

  // All that might belong to it, so that a wrong number stays in one piece too.
  std::size_t number_end(std::size_t at) const {
    const std::string_view exponents = has(at, "0x") || has(at, "0X") ? "pP" : "eE";
    for (++at;; ++at) {
      const char c = peek(at);
      const bool is_sign = (c == '+' || c == '-') && ascii::is_digit(peek(at + 1)) &&
                           exponents.find(text_[at - 1]) != std::string_view::npos;
      const bool is_separator =
          c == '\'' && ascii::is_word(peek(at + 1)) && compiler::literal_length(text_, at) == 1;
      if (!ascii::is_word(c) && c != '.' && !is_sign && !is_separator) return at;
    }
  }

  std::size_t comment_end(std::size_t at) const {
    const std::size_t close = text_.find("*/", at + 2);
    if (close != std::string_view::npos) return close + 2;
    refuse(Problem::UnterminatedComment, "this comment is never closed", at);
  }

  std::size_t literal_end(std::size_t start) const {
    const char quote = text_[start];
    for (std::size_t at = start + 1; at < text_.size() && peek(at) != '\r' && peek(at) != '\n';
         ++at) {
      if (text_[at] == quote) return at + 1;
      if (text_[at] != '\\') continue;
      const char escaped = peek(at + 1);
      if (escaped != quote && escaped != '\\') continue;
      // In Shift JIS and its kin, this byte may be the second half of a character.
      if (!is_utf8_ && (text_[at - 1] & 0x80) != 0) {
        refuse(Problem::WrongEncoding, std::string(kUndecodableMessage), at);
      }
      ++at;
    }
    refuse(Problem::UnterminatedLiteral, fmt::format("the line ends before the closing {}", quote),
           start);
  }

  std::size_t directive_end(std::size_t at) const {
    const std::size_t limit = line_end(at);
    std::size_t end = at;
    for (; at < limit && !has(at, "//"); at = skip_space(at)) {
      if (has(at, "/*")) {
        at = comment_end(at);
        continue;
      }
      const bool is_quote = text_[at] == '"' || text_[at] == '\'';
      at = is_quote && compiler::literal_length(text_, at) > 1 ? literal_end(at) : at + 1;
      end = at;
    }
    return end;
  }

  // An entry's metadata is not script: a space would end the value in `[runtime id=my-mod]`.
  std::size_t tag_end(std::size_t start) const {
    for (std::size_t at = text_.find_first_of("=]", start); at < text_.size();
         at = text_.find_first_of("=]", at)) {
      if (text_[at] == ']') return at + 1;
      at = skip_space(at + 1);
      const bool is_quoted = peek(at) == '"' || peek(at) == '\'';
      at = is_quoted ? literal_end(at) : text_.find_first_of(" \t\r\n]", at);
    }
    refuse(Problem::SyntaxError, "this '[' is never closed", start);
  }

  const SourceFile& file_;
  std::string_view text_;
  bool is_utf8_;
};

}  // namespace

bool Token::is(std::initializer_list<std::string_view> texts) const {
  return std::ranges::find(texts, text) != texts.end();
}

std::vector<Token> lex(const SourceFile& file) {
  if (file.text.size() > compiler::kMaxFileSize) {
    throw_error(
        Problem::SourceTooLarge,
        fmt::format("the file is larger than {} MiB", compiler::kMaxFileSize / compiler::kMebibyte),
        file.path);
  }
  return Lexer(file).run();
}

Directive::Directive(const Token& token)
    : name(compiler::leading_word(token.text.substr(1))),
      rest(ascii::trim(token.text.substr(1 + name.size()))) {}

std::uint32_t count_line_ends(std::string_view text) {
  std::uint32_t count = 0;
  char previous = '\0';
  for (const char c : text) {
    if (c == '\r' || (c == '\n' && previous != '\r')) ++count;
    previous = c;
  }
  return count;
}

Diagnostic diagnose_at(Problem problem, std::string message, const SourceFile& file,
                       std::string_view where) {
  // A Source leaves out a byte order mark.
  const std::size_t mark = file.text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  const auto begin = static_cast<std::uint32_t>(where.data() - (file.text.data() + mark));
  const auto end = begin + static_cast<std::uint32_t>(where.size());
  return diagnose(problem, std::move(message), compiler::Source(file).place({begin, end}));
}

}  // namespace ccs::format
