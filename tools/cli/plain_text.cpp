#include "tools/cli/plain_text.h"

#include <utf8proc.h>

#include <algorithm>

namespace ccs::tools {
namespace {

constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";

bool is_harmless(utf8proc_int32_t code) {
  if (code == '\t' || code == '\n') return true;
  const bool is_control = code < ' ' || (code >= 0x7F && code <= 0x9F);
  return !is_control && code != 0xFFFE && code != 0xFFFF;
}

}  // namespace

std::string plain_text(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t size =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()),
                         static_cast<utf8proc_ssize_t>(bytes.size()), &code);
    const std::size_t taken = size > 0 ? static_cast<std::size_t>(size) : 1;
    text += size > 0 && is_harmless(code) ? bytes.substr(0, taken) : kReplacementCharacter;
    bytes.remove_prefix(taken);
  }
  return text;
}

std::string plain_line(std::string_view bytes) {
  std::string line = plain_text(bytes);
  std::ranges::replace_if(
      line, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  return line;
}

std::string indent(std::string_view bytes, std::string_view prefix) {
  std::string text;
  while (!bytes.empty()) {
    const std::string_view line = bytes.substr(0, bytes.find('\n'));
    text.append(prefix).append(plain_text(line)) += '\n';
    bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
  }
  return text;
}

}  // namespace ccs::tools
