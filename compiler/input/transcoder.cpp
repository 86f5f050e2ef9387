#include "compiler/input/transcoder.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "support/ascii.h"
#include "support/os/conversion.h"

namespace ccs {
namespace {

// Where iconv does not know Windows's name, or means a narrower encoding by it: its own Shift JIS
// has a yen sign in place of the backslash.
constexpr auto kWindowsNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"65001", "UTF-8"},
    {"UTF8", "UTF-8"},
    {"1200", "UTF-16LE"},
    {"1201", "UTF-16BE"},
    {"20127", "ASCII"},
    {"20866", "KOI8-R"},
    {"21866", "KOI8-U"},
    {"US-ASCII", "ASCII"},
    {"LATIN1", "ISO-8859-1"},
    {"ANSI", "CP1252"},
    {"SHIFT_JIS", "CP932"},
    {"GB2312", "CP936"},
    {"KS_C_5601-1987", "CP949"},
    {"BIG5", "CP950"},
});

constexpr std::string_view kIsoPrefix = "ISO-8859-";
constexpr std::uint32_t kIsoBase = 28590, kIsoParts = 15;  // Windows numbers them from 28591.

std::string iconv_name(std::string_view encoding) {
  std::string name = ascii::upper(encoding);
  for (const auto& [windows, own] : kWindowsNames)
    if (name == windows) return std::string(own);
  const auto number = ascii::parse_number<std::uint32_t>(name);
  if (!number) return name;
  const bool is_iso = *number > kIsoBase && *number <= kIsoBase + kIsoParts;
  return is_iso ? std::string(kIsoPrefix) + std::to_string(*number - kIsoBase) : "CP" + name;
}

// Windows reads a byte from 0x80 to 0x9F that a code page leaves unassigned as the control
// character of that number, and writes it back unchanged. In UTF-8, those follow this byte.
constexpr char kControlLead = '\xC2';
constexpr bool is_control(char byte) { return (byte & 0xE0) == 0x80; }

constexpr char kNeverInUtf8 = '\xFF';

// A kept byte is U+10FF00 plus its value. In UTF-8, the last two bytes hold two and six bits of it.
constexpr std::string_view kKeptLead = "\xF4\x8F";
constexpr std::size_t kKeptSize = 4;

std::string as_kept(unsigned char byte) {
  return std::string(kKeptLead) + static_cast<char>(0xBC | byte >> 6) +
         static_cast<char>(0x80 | (byte & 0x3F));
}

std::optional<char> kept_byte(std::string_view text) {
  if (text.size() < kKeptSize || !text.starts_with(kKeptLead)) return std::nullopt;
  const auto byte = static_cast<unsigned char>((text[2] & 3) << 6 | (text[3] & 0x3F));
  return text.starts_with(as_kept(byte)) ? std::optional(static_cast<char>(byte)) : std::nullopt;
}

// Nothing unless all of the input converts.
std::optional<std::string> convert_whole(const Conversion& convert, std::string_view input) {
  std::string output;
  if (convert) convert(input, output);
  return input.empty() ? std::optional(output) : std::nullopt;
}

}  // namespace

Transcoder::Transcoder(std::string_view encoding) : name_(iconv_name(encoding)) {}

bool Transcoder::is_known() const {
  return name_ == "UTF-8" || open_conversion(name_, "UTF-8") != nullptr;
}

std::size_t Transcoder::unit_size() const {
  if (!is_unicode()) return 1;
  return name_.find_first_of("34") != std::string::npos ? 4 : 2;  // UTF-32 and UCS-4.
}

std::optional<std::uint32_t> Transcoder::windows_number() const {
  for (const auto& [windows, own] : kWindowsNames)
    if (name_ == own && ascii::is_digit(windows[0]))
      return ascii::parse_number<std::uint32_t>(windows);
  for (const std::string_view prefix :
       {std::string_view("CP"), {"WINDOWS-"}, {"IBM"}, kIsoPrefix}) {
    if (!name_.starts_with(prefix)) continue;
    const auto number = ascii::parse_number<std::uint32_t>(name_.substr(prefix.size()));
    if (number) return *number + (prefix == kIsoPrefix ? kIsoBase : 0);
  }
  return std::nullopt;
}

// Each character is converted alone, since iconv would join a letter and its accent.
std::string Transcoder::to_utf8_keeping_bytes(std::string_view bytes) const {
  constexpr std::size_t kLongestCharacter = 4;
  const Conversion decode = open_conversion(name_, "UTF-8");
  const Conversion encode = open_conversion("UTF-8", name_);
  // Empty for bytes that are not a character.
  std::unordered_map<std::string_view, std::string> texts;
  const auto text_of = [&](std::string_view character) -> const std::string& {
    const auto [entry, is_new] = texts.try_emplace(character);
    std::string& known = entry->second;
    const auto text = is_new ? convert_whole(decode, character) : std::nullopt;
    // Some code pages have two codes for one character.
    if (text && convert_whole(encode, *text) == character && !kept_byte(*text)) {
      known.append(*text);
    } else if (text) {
      for (const char byte : character) known += as_kept(static_cast<unsigned char>(byte));
    }
    return known;
  };

  std::string text;
  for (std::size_t size = 1; !bytes.empty(); bytes.remove_prefix(std::exchange(size, 1))) {
    if ((bytes[0] & 0x80) == 0) {
      text += bytes[0];
      continue;
    }
    const std::size_t most = std::min(kLongestCharacter, bytes.size());
    while (size <= most && text_of(bytes.substr(0, size)).empty()) ++size;
    if (size <= most) {
      text += text_of(bytes.substr(0, size));
    } else {
      text += as_kept(static_cast<unsigned char>(bytes[0]));
      size = 1;
    }
  }
  return text;
}

std::string Transcoder::to_utf8(std::string_view bytes, Decoding decoding) const {
  if (name_ == "UTF-8") return std::string(bytes);
  if (decoding == Decoding::KeepBytes && !is_unicode()) return to_utf8_keeping_bytes(bytes);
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
  if (name_ == "UTF-8") return std::string(text);
  const Conversion convert = open_conversion("UTF-8", name_);
  std::string bytes;
  while (!text.empty()) {
    if (const std::optional<char> byte = kept_byte(text)) {
      bytes += *byte;
      text.remove_prefix(kKeptSize);
      continue;
    }
    std::string_view run = text.substr(0, text.find(kKeptLead, 1));
    text.remove_prefix(run.size());
    while (convert) {
      convert(run, bytes);
      if (run.size() < 2 || run[0] != kControlLead || !is_control(run[1])) break;
      bytes += run[1];
      run.remove_prefix(2);
    }
    if (!run.empty()) return std::nullopt;
  }
  return bytes;
}

}  // namespace ccs
