// Decides which encoding a file is in. Line ends are left to the preprocessor.
#include "ccscript/source_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/input/input_error.h"
#include "compiler/input/transcoder.h"

namespace ccs {
namespace {

using namespace std::string_view_literals;

struct ByteOrderMark {
  std::string_view bytes;
  std::string_view encoding;
};

// UTF-32's little-endian mark starts with UTF-16's, so it comes first.
constexpr std::array<ByteOrderMark, 5> kMarks = {{
    {"\xEF\xBB\xBF", "UTF-8"},
    {"\xFF\xFE\0\0"sv, "UTF-32LE"},
    {"\0\0\xFE\xFF"sv, "UTF-32BE"},
    {"\xFF\xFE", "UTF-16LE"},
    {"\xFE\xFF", "UTF-16BE"},
}};

// What the file itself shows of its encoding, if anything.
std::optional<ByteOrderMark> own_encoding(std::string_view bytes) {
  for (const ByteOrderMark& mark : kMarks) {
    if (bytes.starts_with(mark.bytes)) return mark;
  }
  // A script starts with ASCII, so in UTF-16 every other one of its first bytes is NUL.
  if (bytes.size() >= 4 && (bytes[0] == 0) == (bytes[2] == 0) &&
      (bytes[1] == 0) == (bytes[3] == 0)) {
    if (bytes[0] != 0 && bytes[1] == 0) return ByteOrderMark{"", "UTF-16LE"};
    if (bytes[0] == 0 && bytes[1] != 0) return ByteOrderMark{"", "UTF-16BE"};
  }
  return std::nullopt;
}

// The text ends at a NUL or a Ctrl-Z. What follows can be any junk, in no encoding at all.
std::size_t end_of_text(std::string_view text) {
  return std::min(text.find('\0'), text.find('\x1A'));
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

Transcoded convert(std::string_view bytes, const Transcoder& transcoder) {
  if (!transcoder.is_wide()) {
    bytes = bytes.substr(0, end_of_text(bytes));
    return is_ascii(bytes) ? Transcoded{std::string(bytes)} : transcoder.to_utf8(bytes);
  }
  Transcoded result = transcoder.to_utf8(bytes);
  const std::size_t end = end_of_text(result.text);
  return end == std::string::npos ? result : Transcoded{result.text.substr(0, end)};
}

std::uint32_t last_line_of(std::string_view text) {
  std::uint32_t line = 1;
  for (char previous = 0; const char c : text) {
    if (c == '\r' || (c == '\n' && previous != '\r')) ++line;
    previous = c;
  }
  return line;
}

Diagnostic unknown_encoding(std::string path, std::string_view encoding) {
  return {.id = kUnknownEncoding,
          .message = fmt::format(
              "'{}' is not a known encoding; names look like 'utf-8' or 'windows-1251'", encoding),
          .place = {std::move(path)}};
}

}  // namespace

Result<SourceFile> decode_source(std::string path, std::string_view bytes,
                                 std::string_view encoding) {
  if (auto error = lfs_pointer_error(path, bytes)) return *std::move(error);
  if (!encoding.empty() && !Transcoder(encoding).is_known()) {
    return unknown_encoding(std::move(path), encoding);
  }
  if (const auto mark = own_encoding(bytes)) {
    bytes.remove_prefix(mark->bytes.size());
    encoding = mark->encoding;
  }

  Transcoded result = convert(bytes, Transcoder(encoding.empty() ? "UTF-8" : encoding));
  if (!result.complete && encoding.empty()) {
    encoding = "Windows-1252";
    result = convert(bytes, Transcoder(encoding));
  }
  if (!result.complete) {
    return Diagnostic{.id = kWrongEncoding,
                      .message = fmt::format("this line has bytes that are not {} text", encoding),
                      .place = {std::move(path), last_line_of(result.text)}};
  }
  return SourceFile{std::move(path), std::move(result.text)};
}

Result<TextEncoder> text_encoder(std::string_view encoding) {
  const Transcoder transcoder(encoding);
  if (!transcoder.is_known()) return unknown_encoding({}, encoding);
  if (transcoder.is_unicode()) return TextEncoder();
  return TextEncoder([transcoder](std::string_view text) -> std::optional<std::string> {
    if (is_ascii(text)) return std::string(text);
    Transcoded result = transcoder.from_utf8(text);
    if (!result.complete) return std::nullopt;
    return std::move(result.text);
  });
}

}  // namespace ccs
