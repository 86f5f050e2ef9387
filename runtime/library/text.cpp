#include "runtime/library/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "runtime/library/letter_case.h"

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

// AGS's choice, which leaves out the no-break space U+00A0.
constexpr bool is_space(std::int32_t code) {
  return code == ' ' || (code >= '\t' && code <= '\r') || code == 0x1680 ||
         (code >= 0x2000 && code <= 0x200A) || code == 0x2028 || code == 0x202F || code == 0x3000;
}

bool is_one_space(std::string_view bytes) {
  const auto [code, size] = decode_utf8(bytes);
  return size == bytes.size() && is_space(code);
}

}  // namespace

std::string_view trimmed(const Library& library, std::string_view text) {
  // A space has one byte or three.
  const std::size_t wide = library.env.strings.is_utf8() ? 3 : 1;
  const auto size_of_space = [&](bool at_end) -> std::size_t {
    for (const std::size_t size : {std::size_t{1}, wide}) {
      if (size <= text.size() && is_one_space(text.substr(at_end ? text.size() - size : 0, size))) {
        return size;
      }
    }
    return 0;
  };
  while (const std::size_t size = size_of_space(false)) text.remove_prefix(size);
  while (const std::size_t size = size_of_space(true)) text.remove_suffix(size);
  return text;
}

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
  const auto is_single = [](unsigned char byte) { return byte < kFirstNonAscii; };
  while (!text.empty()) {
    const auto run = std::ranges::find_if_not(text, is_single) - text.begin();
    out.append(text.data(), static_cast<std::size_t>(run));
    std::transform(out.end() - run, out.end(), out.end() - run, [lowers](char c) {
      return static_cast<char>(lowers ? ascii_lower(c) : ascii_upper(c));
    });
    text.remove_prefix(static_cast<std::size_t>(run));
    if (text.empty()) break;

    library.env.check_interrupts();
    const auto [code, size] = is_utf8 ? decode_utf8(text) : Character{first_byte(text), 1};
    if (is_utf8 && size == 1) {
      out.push_back(text[0]);
    } else {
      // Of a byte's capital AGS keeps the low byte, so 0xFF becomes an x.
      append_character(out, lowers ? to_lower_case(code) : to_upper_case(code), is_utf8);
    }
    text.remove_prefix(size);
  }
  return out;
}

inline std::int32_t Comparer::take(std::string_view& text) const {
  const unsigned char byte = first_byte(text);
  if (!folds_beyond_ascii_ || byte < kFirstNonAscii) {
    text.remove_prefix(1);
    return ignores_case_ ? ascii_lower(byte) : byte;
  }
  const bool is_utf8 = library_.env.strings.is_utf8();
  const auto [code, size] = is_utf8 ? decode_utf8(text) : Character{byte, 1};
  text.remove_prefix(size);
  return is_utf8 && size == 1 ? code : to_lower_case(code);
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
