#include "support/value_text.h"

#include <fmt/core.h>
#include <utf8proc.h>

namespace ccs {
namespace {

constexpr utf8proc_int32_t kLastControl = 0x9F;

std::string_view escape_for(utf8proc_int32_t code) {
  switch (code) {
    case '"': return "\\\"";
    case '\\': return "\\\\";
    case '\n': return "\\n";
    case '\r': return "\\r";
    case '\t': return "\\t";
    default: return {};
  }
}

}  // namespace

std::string float_text(float value) {
  const std::string text = fmt::format("{}", value);
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

std::string in_quotes(std::string_view text, std::size_t most_bytes) {
  std::string quoted = "\"";
  while (!text.empty() && quoted.size() <= most_bytes) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t size =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                         static_cast<utf8proc_ssize_t>(text.size()), &code);
    const std::string_view character =
        text.substr(0, size > 0 ? static_cast<std::size_t>(size) : 1);
    if (size <= 0) code = static_cast<unsigned char>(text[0]);
    if (!escape_for(code).empty()) {
      quoted += escape_for(code);
    } else if (size <= 0 || code < ' ' || (code > '~' && code <= kLastControl)) {
      quoted += fmt::format("\\x{:02X}", code);
    } else {
      quoted += character;
    }
    text.remove_prefix(character.size());
  }
  return quoted + (text.empty() ? "\"" : "\"...");
}

}  // namespace ccs
