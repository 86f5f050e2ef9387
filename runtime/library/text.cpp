#include "runtime/library/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace ccs {
namespace {

constexpr unsigned char kFirstNonAscii = 0x80;
constexpr unsigned char kLowerCaseBit = 0x20;

constexpr unsigned char first_byte(std::string_view text) {
  return static_cast<unsigned char>(text[0]);
}
constexpr std::int32_t ascii_lower(std::int32_t c) {
  return c >= 'A' && c <= 'Z' ? c | kLowerCaseBit : c;
}
constexpr std::int32_t ascii_upper(std::int32_t c) {
  return c >= 'a' && c <= 'z' ? c & ~kLowerCaseBit : c;
}

}  // namespace

void append_character(std::string& text, std::int32_t code, bool is_utf8) {
  if (!is_utf8 || (code >= 0 && code < kFirstNonAscii)) {
    return text.push_back(static_cast<char>(code));
  }
  constexpr std::int32_t kReplacement = 0xFFFD;
  std::array<std::uint8_t, 4> bytes{};
  const auto size =
      utf8proc_encode_char(utf8proc_codepoint_valid(code) ? code : kReplacement, bytes.data());
  text.append(bytes.begin(), bytes.begin() + size);
}

std::string_view change_case(Library& library, std::string_view text, LetterCase letter_case) {
  library.need_working_memory(text.size());
  std::string& out = library.scratch;
  out.clear();
  const bool is_utf8 = library.env.strings.is_utf8();
  const bool lowers = letter_case == LetterCase::Lower;
  const auto is_single = [&](unsigned char byte) { return byte < kFirstNonAscii || !is_utf8; };
  while (!text.empty()) {
    const auto run = std::ranges::find_if_not(text, is_single) - text.begin();
    out.append(text.data(), static_cast<std::size_t>(run));
    std::transform(out.end() - run, out.end(), out.end() - run, [lowers](char c) {
      return static_cast<char>(lowers ? ascii_lower(c) : ascii_upper(c));
    });
    text.remove_prefix(static_cast<std::size_t>(run));
    if (text.empty()) break;

    library.env.check_interrupts();
    const auto [code, size] = decode_utf8(text);
    // utf8proc would make a capital of the sharp s, which ordinary German text does not use.
    constexpr std::int32_t kSharpS = 0xDF;
    const std::int32_t upper = code == kSharpS ? code : utf8proc_toupper(code);
    if (size == 1) {
      out.push_back(text[0]);
    } else {
      append_character(out, lowers ? utf8proc_tolower(code) : upper, is_utf8);
    }
    text.remove_prefix(size);
  }
  return out;
}

inline std::int32_t Comparer::take(std::string_view& text) const {
  const unsigned char byte = first_byte(text);
  if (!ignores_case_ || byte < kFirstNonAscii || !library_.env.strings.is_utf8()) {
    text.remove_prefix(1);
    return ignores_case_ ? ascii_lower(byte) : byte;
  }
  const auto [code, size] = decode_utf8(text);
  text.remove_prefix(size);
  return size == 1 ? code : utf8proc_tolower(code);
}

std::int32_t Comparer::compare(std::string_view a, std::string_view b) const {
  // A plain loop gets past the ASCII that the two have in common.
  std::size_t same = 0;
  for (const std::size_t most = std::min(a.size(), b.size()); same < most; ++same) {
    const auto from_a = static_cast<unsigned char>(a[same]);
    const auto from_b = static_cast<unsigned char>(b[same]);
    const bool is_alike =
        from_a == from_b || (ignores_case_ && ascii_lower(from_a) == ascii_lower(from_b));
    if (!is_alike || from_a >= kFirstNonAscii) break;
  }
  a.remove_prefix(same);
  b.remove_prefix(same);
  while (!a.empty() || !b.empty()) {
    const std::int32_t from_a = a.empty() ? 0 : take(a);
    const std::int32_t from_b = b.empty() ? 0 : take(b);
    if (from_a != from_b) return from_a - from_b;
  }
  return 0;
}

std::optional<std::size_t> Comparer::match_start(std::string_view text,
                                                 std::string_view prefix) const {
  std::string_view rest = text;
  while (!prefix.empty()) {
    if (rest.empty() || take(rest) != take(prefix)) return std::nullopt;
  }
  return text.size() - rest.size();
}

std::optional<Comparer::Match> Comparer::find(std::string_view text,
                                              std::string_view needle) const {
  // Most places can be ruled out by their first byte alone.
  const unsigned char first = first_byte(needle);
  const auto may_start_with = [&](unsigned char byte) {
    return ((byte ^ first) & ~kLowerCaseBit) == 0 || (byte | first) >= kFirstNonAscii;
  };
  for (std::string_view rest = text; !rest.empty();) {
    if (!may_start_with(first_byte(rest))) {
      rest.remove_prefix(1);
      continue;
    }
    library_.env.check_interrupts();
    if (const auto size = match_start(rest, needle)) return Match{text.size() - rest.size(), *size};
    take(rest);
  }
  return std::nullopt;
}

}  // namespace ccs
