#include "support/unicode_text.h"

#include <fmt/core.h>
#include <utf8proc.h>

namespace ccs {
namespace {

constexpr utf8proc_int32_t kInvalid = -1;
constexpr utf8proc_int32_t kDelete = 0x7F;
constexpr utf8proc_int32_t kLastC1Control = 0x9F;

struct DecodedCharacter {
  utf8proc_int32_t code;
  std::size_t size;
};

DecodedCharacter character_at(std::string_view text, std::size_t at) {
  if ((text[at] & 0x80) == 0) return {text[at], 1};
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at),
                       static_cast<utf8proc_ssize_t>(text.size() - at), &code);
  if (size <= 0) return {kInvalid, 1};
  return {code, static_cast<std::size_t>(size)};
}

std::string escape_controls(std::string_view text, bool keeps_layout) {
  std::string escaped;
  escaped.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const auto [code, size] = character_at(text, at);
    const bool is_layout = code == '\t' || code == '\n' || text.substr(at).starts_with("\r\n");
    if (code == kInvalid) {
      escaped += "\xEF\xBF\xBD";
    } else if (code < ' ' && !(keeps_layout && is_layout)) {
      escaped += fmt::format("\\x{:02X}", code);
    } else if (code >= kDelete && code <= kLastC1Control) {
      escaped += fmt::format("\\u{:04X}", code);
    } else {
      escaped += text.substr(at, size);
    }
    at += size;
  }
  return escaped;
}

}  // namespace

std::size_t find_invalid_utf8(std::string_view text, std::size_t start) {
  while (start < text.size()) {
    const auto [code, size] = character_at(text, start);
    if (code == kInvalid) return start;
    start += size;
  }
  return std::string_view::npos;
}

std::string printable(std::string_view text) { return escape_controls(text, true); }

std::string printable_line(std::string_view text) { return escape_controls(text, false); }

}  // namespace ccs
