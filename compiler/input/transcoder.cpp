#include "compiler/input/transcoder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "support/ascii.h"
#include "support/os/conversion.h"

namespace ccs {
namespace {

// Where iconv does not know Windows's name, or means a narrower encoding by it: its own Shift JIS
// has a yen sign in place of the backslash.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kWindowsNames = {{
    {"65001", "UTF-8"},
    {"UTF8", "UTF-8"},
    {"1200", "UTF-16LE"},
    {"1201", "UTF-16BE"},
    {"20127", "ASCII"},
    {"28591", "ISO-8859-1"},
    {"ANSI", "CP1252"},
    {"SHIFT_JIS", "CP932"},
    {"GB2312", "CP936"},
    {"KS_C_5601-1987", "CP949"},
    {"BIG5", "CP950"},
}};

std::string iconv_name(std::string_view encoding) {
  std::string name = ascii::upper(encoding);
  for (const auto& [windows, own] : kWindowsNames)
    if (name == windows) return std::string(own);
  return std::ranges::all_of(name, ascii::is_digit) ? "CP" + name : name;
}

// Windows reads a byte from 0x80 to 0x9F that a code page leaves unassigned as the control
// character of that number, and writes it back unchanged. In UTF-8, those follow this byte.
constexpr char kControlLead = '\xC2';
constexpr bool is_control(char byte) { return (byte & 0xE0) == 0x80; }

constexpr char kNeverInUtf8 = '\xFF';

}  // namespace

Transcoder::Transcoder(std::string_view encoding) : name_(iconv_name(encoding)) {}

bool Transcoder::is_known() const {
  return name_ == "UTF-8" || open_conversion(name_, "UTF-8") != nullptr;
}

std::size_t Transcoder::unit_size() const {
  if (!is_unicode()) return 1;
  return name_.find_first_of("34") != std::string::npos ? 4 : 2;  // UTF-32 and UCS-4.
}

std::string Transcoder::to_utf8(std::string_view bytes) const {
  if (name_ == "UTF-8") return std::string(bytes);
  const Conversion convert = open_conversion(name_, "UTF-8");
  std::string text;
  while (!bytes.empty()) {
    if (convert) convert(bytes, text);
    if (bytes.empty()) break;
    if (!is_unicode() && is_control(bytes[0])) {
      text += {kControlLead, bytes[0]};
    } else {
      text += kNeverInUtf8;
    }
    bytes.remove_prefix(std::min(unit_size(), bytes.size()));
  }
  return text;
}

std::optional<std::string> Transcoder::from_utf8(std::string_view text) const {
  const Conversion convert = open_conversion("UTF-8", name_);
  std::string bytes;
  while (convert && !text.empty()) {
    convert(text, bytes);
    if (text.size() < 2 || text[0] != kControlLead || !is_control(text[1])) break;
    bytes += text[1];
    text.remove_prefix(2);
  }
  if (!text.empty()) return std::nullopt;
  return bytes;
}

}  // namespace ccs
