#include "compiler/syntax/literals.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <limits>

#include "compiler/base/changes.h"
#include "support/utf8.h"

namespace ccs::compiler {
namespace {

using syntax::Number;
using syntax::NumberForm;

struct Digits {
  std::string text;
  bool is_hexadecimal;
};

// Without separators and without "0x".
Digits digits_of(std::string_view spelling, Range range, Reporter& reporter) {
  const bool is_hexadecimal = spelling.starts_with("0x") || spelling.starts_with("0X");
  Digits digits{std::string(spelling.substr(is_hexadecimal ? 2 : 0)), is_hexadecimal};
  if (std::erase(digits.text, '\'') > 0) reporter.require(Feature::NewNumberForms, range);
  return digits;
}

template <typename T, typename Format>
bool parse(std::string_view text, T& value, Format format) {
  return std::from_chars(text.data(), text.data() + text.size(), value, format).ec == std::errc();
}

// Reads the text of a literal, a piece at a time.
class TextReader {
 public:
  TextReader(std::string_view spelling, Range range, Reporter& reporter)
      : rest_(spelling.substr(1, spelling.size() - 2)),
        range_(range),
        in_place_(range.end - range.begin == spelling.size()),
        reporter_(reporter) {}

  bool at_end() const { return rest_.empty(); }
  bool at(std::string_view prefix) const { return rest_.starts_with(prefix); }

  // Up to the next backslash.
  std::string_view plain_text() { return take(rest_.find('\\')); }

  std::string_view plain_character() {
    std::size_t length = 1;
    while (length < rest_.size() && !utf8::starts_character(rest_[length])) ++length;
    return take(length);
  }

  std::string encode(std::string_view utf8) {
    const TextEncoder& encoder = reporter_.options().encode_text;
    if (!encoder || std::ranges::all_of(utf8, [](char c) { return (c & 0x80) == 0; })) {
      return std::string(utf8);
    }
    if (std::optional<std::string> encoded = encoder(utf8)) return std::move(*encoded);
    reporter_.report(Problem::UnencodableText, last_range(utf8.size()),
                     "the game's code page lacks a character of this text");
    return "?";
  }

  // Nothing if the backslash is to be dropped, and what follows read as it stands.
  std::optional<char> escape() {
    constexpr std::string_view kLetters = "abfnrtv\\'\"";
    constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\\'\"";
    take(1);
    if (const std::size_t found = kLetters.find(rest_.front()); found != std::string_view::npos) {
      take(1);
      return kMeanings[found];
    }
    if (!reporter_.has(Feature::NumericEscapes)) return std::nullopt;
    const std::string_view before = rest_;
    const std::optional<char> coded = numeric_escape();
    const std::string_view written = before.substr(0, before.size() - rest_.size());
    const Range range = last_range(written.size() + 1);
    if (coded) {
      warn_of_change(reporter_, range, "AGS 4 reads '\\{0}' as one byte, and AGS 3 as '{0}'",
                     written)
          .hint("to keep the text, remove the backslash");
    } else if (written != "?") {
      reporter_.report(Problem::InvalidEscape, range, "'\\{}' is not an escape", written)
          .hint("{}", written == "[" ? "write just '[', which starts no new line in AGS 4"
                                     : "write '\\\\' for a backslash");
    }
    return coded.value_or('?');
  }

 private:
  // Takes one character if there is none.
  std::optional<char> numeric_escape() {
    if (const std::optional<char> octal = byte(8, 3)) return octal;
    const std::string_view letter = plain_character();
    if (letter == "e") return '\x1B';
    return letter == "x" ? byte(16, 2) : std::nullopt;
  }

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // As many digits as fit in a byte.
  std::optional<char> byte(int base, std::size_t most_digits) {
    for (std::size_t count = std::min(most_digits, rest_.size()); count > 0; --count) {
      unsigned char value = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + count, value, base);
      if (error != std::errc()) continue;
      take(static_cast<std::size_t>(end - rest_.data()));
      return static_cast<char>(value);
    }
    return std::nullopt;
  }

  // Of the last bytes taken. Within a macro's text, only the whole use has a range.
  Range last_range(std::size_t length) const {
    const std::uint32_t end = range_.end - 1 - to_u32(rest_.size());
    return in_place_ ? Range{end - to_u32(length), end} : range_;
  }

  std::string_view rest_;
  Range range_;
  bool in_place_;
  Reporter& reporter_;
};

std::int32_t code_point(std::string_view utf8) {
  const auto lead = static_cast<unsigned char>(utf8.front());
  if (utf8.size() == 1 || utf8.size() > 4) return lead;
  std::int32_t code = lead & (0x7F >> utf8.size());
  for (const char byte : utf8.substr(1)) code = code << 6 | (byte & 0x3F);
  return code;
}

}  // namespace

Number read_integer(std::string_view spelling, Range range, Reporter& reporter) {
  constexpr std::uint32_t kLargest = std::numeric_limits<std::int32_t>::max();
  const auto [digits, is_hexadecimal] = digits_of(spelling, range, reporter);
  std::uint32_t value = 0;
  if (!parse(digits, value, is_hexadecimal ? 16 : 10) ||
      (!is_hexadecimal && value > kLargest + 1)) {
    reporter.report(Problem::InvalidLiteral, range, "this number does not fit in an int");
    return {NumberForm::Decimal, 1};
  }
  const NumberForm decimal = value > kLargest ? NumberForm::OnlyNegative : NumberForm::Decimal;
  return {is_hexadecimal ? NumberForm::Hexadecimal : decimal, static_cast<std::int32_t>(value)};
}

Number read_float(std::string_view spelling, Range range, Reporter& reporter) {
  const auto [digits, is_hexadecimal] = digits_of(spelling, range, reporter);
  if (spelling.front() == '.' || spelling.find_first_of("eExX") != std::string_view::npos) {
    reporter.require(Feature::NewNumberForms, range);
  }
  const auto format = is_hexadecimal ? std::chars_format::hex : std::chars_format::general;
  float value = 1;
  if (double wide = 0; reporter.has(Feature::DoubleFloatLiterals) && parse(digits, wide, format)) {
    value = static_cast<float>(wide);
  } else if (!parse(digits, value, format)) {
    reporter.report(Problem::InvalidLiteral, range, "this number does not fit in a float");
  }
  return {NumberForm::Float, std::bit_cast<std::int32_t>(value)};
}

Number read_character(std::string_view spelling, Range range, Reporter& reporter) {
  TextReader reader(spelling, range, reporter);
  const bool is_empty = reader.at_end();
  std::int32_t value = 0;
  if (const std::optional<char> escaped = reader.at("\\") ? reader.escape() : std::nullopt) {
    value = (*escaped & 0x7F) - (*escaped & 0x80);  // Signed: '\xff' is -1.
  } else if (!is_empty) {
    const std::string bytes = reader.encode(reader.plain_character());
    value =
        reporter.options().encode_text ? static_cast<unsigned char>(bytes[0]) : code_point(bytes);
  }
  if ((is_empty || !reader.at_end()) && !reporter.has(Feature::LongCharacterLiterals)) {
    reporter.report(Problem::InvalidLiteral, range, "single quotes must hold exactly one character")
        .hint("text goes in double quotes");
  }
  return {NumberForm::Character, value};
}

std::string read_text(std::string_view spelling, Range range, Reporter& reporter) {
  TextReader reader(spelling, range, reporter);
  std::string bytes = reader.encode(reader.plain_text());
  while (!reader.at_end()) {
    if (const std::optional<char> escaped = reader.escape()) {
      bytes += *escaped;
    } else if (reader.at("[")) {
      bytes += '\\';  // It stays for AGS's engine, which would break the line at a bare '['.
    }
    bytes += reader.encode(reader.plain_text());
  }
  return bytes;
}

}  // namespace ccs::compiler
