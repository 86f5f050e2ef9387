#include "compiler/preprocess/comments.h"

#include <algorithm>
#include <array>
#include <span>

#include "compiler/base/names.h"
#include "support/ascii.h"
#include "support/unicode_text.h"

namespace ccs::compiler {
namespace {

// They come with code that is copied from a web page, or typed through an input method.
constexpr auto kWideSpaces = std::to_array<std::u8string_view>(
    {u8"\u00A0", u8"\u0085", u8"\u1680", u8"\u2000", u8"\u2001", u8"\u2002", u8"\u2003", u8"\u2004",
     u8"\u2005", u8"\u2006", u8"\u2007", u8"\u2008", u8"\u2009", u8"\u200A", u8"\u2028", u8"\u2029",
     u8"\u202F", u8"\u205F", u8"\u3000"});
constexpr auto kZeroWidthSpaces = std::to_array<std::u8string_view>({u8"\u200B", u8"\uFEFF"});

std::size_t length_among(std::span<const std::u8string_view> spaces, std::string_view text) {
  for (const std::u8string_view space : spaces) {
    if (text.starts_with({reinterpret_cast<const char*>(space.data()), space.size()})) {
      return space.size();
    }
  }
  return 0;
}

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_operator_character(char c) {
  return std::string_view("+-*/%&|^<>=!:.").find(c) != std::string_view::npos;
}
constexpr bool is_hex_digit(char c) {
  return ascii::is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

bool separates_digits(std::string_view text, std::size_t quote) {
  if (text[quote] != '\'' || quote + 1 == text.size() || !is_hex_digit(text[quote + 1])) {
    return false;
  }
  std::size_t word = quote;
  while (word > 0 && ascii::is_word(text[word - 1])) --word;
  // The digits before may themselves follow a separator, as in 0x1'ab'cd.
  return word < quote && (ascii::is_digit(text[word]) ||
                          (word > 1 && text[word - 1] == '\'' && is_hex_digit(text[word - 2])));
}

struct LiteralExtent {
  std::size_t length;
  bool closed;
};

LiteralExtent measure_literal(std::string_view text, std::size_t start) {
  if (separates_digits(text, start)) return {1, true};
  std::size_t end = start + 1;
  for (bool escaped = false; end < text.size() && !is_line_end(text[end]); ++end) {
    if (!escaped && text[end] == text[start]) return {end + 1 - start, true};
    escaped = !escaped && text[end] == '\\';
  }
  return {end - start, false};
}

class CommentBlanker {
 public:
  CommentBlanker(const Source& source, Reporter& reporter)
      : source_(source), text_(source.text()), reporter_(reporter) {}

  Blanked run() && {
    for (std::size_t at = 0; at < text_.size();) {
      switch (text_[at]) {
        case '"':
        case '\'': at = skip_literal(at); break;
        case '/': at = blank_comment(at); break;
        case '\t':
        case '\v':
        case '\f':
        case '\r': at = blank(at, at + 1); break;
        case '\xC2':
        case '\xE1':
        case '\xE2':
        case '\xE3':
        case '\xEF': at = blank_unusual_space(at); break;
        default: ++at;
      }
    }
    blank_undecodable();
    if (source_.is_cut_short()) {
      reporter_.report(Problem::TextAfterNul, locate(text_.size(), 0),
                       "a NUL ends the file here, and hides what follows it");
    }
    return {std::move(text_), ends_in_comment_};
  }

 private:
  Location locate(std::size_t start, std::size_t length) const {
    return {&source_, {to_u32(start), to_u32(start + length)}};
  }

  // Only the first is reported, since the cause is the file's encoding.
  void blank_undecodable() {
    std::size_t at = find_invalid_utf8(text_);
    if (at == std::string::npos) return;
    reporter_.report(Problem::WrongEncoding, locate(at, 1), "{}", kUndecodableMessage);
    for (; at != std::string::npos; at = find_invalid_utf8(text_, at)) text_[at] = ' ';
  }

  // Each of these returns the position after what it has dealt with.
  std::size_t blank(std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const bool ends_line = text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n');
      text_[i] = ends_line ? '\n' : ' ';
    }
    return end;
  }

  std::size_t skip_literal(std::size_t start) {
    const auto [length, closed] = measure_literal(text_, start);
    if (!closed) {
      reporter_.report(Problem::UnterminatedLiteral, locate(start, length),
                       "the line ends before the closing {}", text_[start]);
    }
    return start + length;
  }

  std::size_t blank_unusual_space(std::size_t start) {
    const std::size_t length = unusual_space(std::string_view(text_).substr(start)).length;
    return length > 0 ? blank(start, start + length) : start + 1;
  }

  std::size_t blank_comment(std::size_t start) {
    if (text_[start + 1] == '/') {
      std::size_t end = start;
      while (end < text_.size() && !is_line_end(text_[end])) ++end;
      return blank(start, end);
    }
    if (text_[start + 1] != '*') return start + 1;

    const std::size_t close = text_.find("*/", start + 2);
    if (close == std::string::npos) {
      reporter_.report(reporter_.options().allow_open_comment ? Problem::OpenComment
                                                              : Problem::UnterminatedComment,
                       locate(start, 2),
                       "this comment is never closed, so it hides the rest of the file");
      blank(start, text_.size());
      ends_in_comment_ = true;
      // An open quote makes an invalid token, after which the parser does not miss what is hidden.
      if (!reporter_.options().allow_open_comment) text_[start] = '"';
      return text_.size();
    }
    const std::size_t end = blank(start, close + 2);
    join_across(start, end);
    return end;
  }

  // A comment leaves no space in AGS, so `in/**/t` is `int`. Moving the first half up to the second
  // has that effect, and disturbs no other offset.
  void join_across(std::size_t begin, std::size_t end) {
    const auto continues = ascii::is_word(text_[end]) ? ascii::is_word : is_operator_character;
    if (!continues(text_[end])) return;
    if (std::string_view(text_).substr(begin, end - begin).find('\n') != std::string::npos) return;
    for (std::size_t moved = 0; begin > 0 && continues(text_[begin - 1]) && moved < kLongestJoin;
         ++moved) {
      std::swap(text_[--begin], text_[--end]);
    }
  }

  // The bound keeps time linear for a word that is joined over and over.
  static constexpr std::size_t kLongestJoin = 64;

  const Source& source_;
  std::string text_;
  Reporter& reporter_;
  bool ends_in_comment_ = false;
};

}  // namespace

Blanked blank_comments(const Source& source, Reporter& reporter) {
  return CommentBlanker(source, reporter).run();
}

UnusualSpace unusual_space(std::string_view text) {
  if (text.empty() || (text.front() & 0x80) == 0) return {};
  if (const std::size_t length = length_among(kWideSpaces, text)) return {length, true};
  return {length_among(kZeroWidthSpaces, text), false};
}

std::size_t literal_length(std::string_view text, std::size_t start) {
  return measure_literal(text, start).length;
}

}  // namespace ccs::compiler
