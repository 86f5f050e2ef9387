// Windows converts only to and from UTF-16, and only whole texts: it does not say where it failed.
// So the input is tried in pieces, which grow while all goes well.
#include <algorithm>
#include <array>
#include <optional>

#include "support/ascii.h"
#include "support/os/conversion.h"
#include "support/os/win32.h"

namespace ccs {
namespace {

// Windows has numbers for these, but does not convert them.
constexpr UINT kUtf16Little = 1200, kUtf16Big = 1201, kUtf32Little = 12000, kUtf32Big = 12001;

constexpr auto kNamedPages = std::to_array<std::pair<std::string_view, UINT>>({
    {"UTF-8", CP_UTF8},
    {"UTF-16", kUtf16Little},
    {"UTF-16LE", kUtf16Little},
    {"UTF-16BE", kUtf16Big},
    {"UTF-32", kUtf32Little},
    {"UTF-32LE", kUtf32Little},
    {"UTF-32BE", kUtf32Big},
    {"ASCII", 20127},
    {"US-ASCII", 20127},
    {"LATIN1", 28591},
    {"KOI8-R", 20866},
    {"KOI8-U", 21866},
    {"MACINTOSH", 10000},
    {"EUC-JP", 20932},
    {"EUC-KR", 949},
    {"GBK", 936},
    {"GB18030", 54936},
});

// What is added to the number that follows the prefix.
constexpr auto kNumberedPages = std::to_array<std::pair<std::string_view, UINT>>(
    {{"CP", 0}, {"WINDOWS-", 0}, {"IBM", 0}, {"ISO-8859-", 28590}});

// It fails for a page that is not installed, and for those whose text has shift states.
bool is_well_formed(std::string_view bytes, UINT page) {
  return MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes.data(),
                             static_cast<int>(bytes.size()), nullptr, 0) > 0;
}

std::optional<UINT> code_page_of(std::string_view name) {
  for (const auto& [known, page] : kNamedPages)
    if (name == known) return page;
  for (const auto& [prefix, base] : kNumberedPages) {
    if (!name.starts_with(prefix)) continue;
    const auto number = ascii::parse_number<std::uint16_t>(name.substr(prefix.size()));
    // The least numbers stand for the user's own settings.
    if (number && base + *number > CP_THREAD_ACP && is_well_formed("a", base + *number)) {
      return base + *number;
    }
  }
  return std::nullopt;
}

// A surrogate that lacks its partner is left for the encoder to find.
std::optional<std::wstring> decode_units(std::string_view bytes, std::size_t width, bool is_big) {
  constexpr char32_t kHigh = 0xD800, kLow = 0xDC00, kPlane = 0x10000, kLast = 0x10FFFF;
  constexpr char32_t kHalf = 0x400;  // The values that one surrogate holds.
  if (bytes.size() % width != 0) return std::nullopt;
  std::wstring text;
  for (; !bytes.empty(); bytes.remove_prefix(width)) {
    char32_t code = 0;
    for (std::size_t i = 0; i < width; ++i) {
      code = code << 8 | static_cast<unsigned char>(bytes[is_big ? i : width - 1 - i]);
    }
    if (code > kLast || (width == 4 && code >= kHigh && code < kLow + kHalf)) return std::nullopt;
    if (code >= kPlane) text += static_cast<wchar_t>(kHigh + (code - kPlane) / kHalf);
    text += static_cast<wchar_t>(code >= kPlane ? kLow + code % kHalf : code);
  }
  return text;
}

std::optional<std::wstring> decode(std::string_view bytes, UINT page) {
  if (page == kUtf16Little || page == kUtf16Big) return decode_units(bytes, 2, page == kUtf16Big);
  if (page == kUtf32Little || page == kUtf32Big) return decode_units(bytes, 4, page == kUtf32Big);
  return is_well_formed(bytes, page) ? std::optional(win32::to_wide(bytes, page)) : std::nullopt;
}

// Converts the next `size` bytes, or none.
bool convert_piece(std::string_view& input, std::size_t size, UINT from, UINT to,
                   std::string& output) {
  const auto text = size <= input.size() ? decode(input.substr(0, size), from) : std::nullopt;
  if (!text) return false;
  const std::string bytes = win32::to_narrow(*text, to);
  if (win32::to_wide(bytes, to) != *text) return false;  // It has put in the nearest character.
  output += bytes;
  input.remove_prefix(size);
  return true;
}

}  // namespace

Conversion open_conversion(const std::string& from, const std::string& to) {
  const std::optional<UINT> source = code_page_of(from);
  const std::optional<UINT> target = code_page_of(to);
  if (!source || !target) return {};
  return [=](std::string_view& input, std::string& output) {
    constexpr std::size_t kLongestCharacter = 4, kLongestPiece = 65536;
    const auto take = [&](std::size_t size) {
      return convert_piece(input, size, *source, *target, output);
    };
    while (true) {
      std::size_t size = 1;
      while (size <= kLongestCharacter && !take(size)) ++size;
      if (size > kLongestCharacter) return;
      while (take(size)) size = std::min(2 * size, kLongestPiece);
    }
  };
}

}  // namespace ccs
