// Converts a file from the encoding that it is said to have. Line ends are left to the
// preprocessor.
#include "ccscript/source_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/input/lfs_pointer.h"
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

// Without a mark, an empty one for `encoding`.
ByteOrderMark mark_of(std::string_view bytes, std::string_view encoding) {
  const auto* const mark = std::ranges::find_if(
      kMarks, [&](const ByteOrderMark& known) { return bytes.starts_with(known.bytes); });
  return mark != kMarks.end() ? *mark : ByteOrderMark{"", encoding};
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

Diagnostic unknown_encoding(std::string path, std::string_view encoding) {
  return diagnose(
      Problem::UnknownEncoding,
      fmt::format("'{}' is not a known encoding; names look like 'utf-8' or 'windows-1251'",
                  encoding),
      {std::move(path)});
}

}  // namespace

Result<SourceFile> decode_source(std::string path, std::string_view bytes,
                                 std::string_view encoding, Decoding decoding) {
  if (auto error = lfs_pointer_error(path, bytes)) return *std::move(error);
  if (encoding.empty()) encoding = "UTF-8";
  if (!Transcoder(encoding).is_known()) return unknown_encoding(std::move(path), encoding);
  const ByteOrderMark mark = mark_of(bytes, encoding);
  bytes.remove_prefix(mark.bytes.size());
  encoding = mark.encoding;

  std::string text = Transcoder(encoding).to_utf8(bytes, decoding);
  // A NUL ends a script, so this one would pass for an empty one.
  if (text.size() > 1 && text.find('\0') <= 1) {
    return diagnose(
        Problem::WrongEncoding,
        fmt::format("this is not {} text, as it has a NUL at its start; if it "
                    "is UTF-16, save it as UTF-8 or give --encoding utf-16le or utf-16be",
                    encoding),
        {std::move(path), 1});
  }
  return SourceFile{std::move(path), std::move(text)};
}

Result<std::string> encode_source(const SourceFile& file, std::string_view original,
                                  std::string_view encoding) {
  const ByteOrderMark mark = mark_of(original, encoding.empty() ? "UTF-8" : encoding);
  const Transcoder transcoder(mark.encoding);
  if (!transcoder.is_known()) return unknown_encoding(file.path, mark.encoding);
  const std::optional<std::string> bytes = transcoder.from_utf8(file.text);
  if (bytes) return std::string(mark.bytes) + *bytes;
  return diagnose(Problem::WrongEncoding,
                  fmt::format("not all of this file is {} text", mark.encoding), {file.path});
}

Result<TextEncoder> text_encoder(std::string_view encoding) {
  const Transcoder transcoder(encoding);
  if (!transcoder.is_known()) return unknown_encoding({}, encoding);
  if (transcoder.is_unicode()) return TextEncoder();
  return TextEncoder([transcoder](std::string_view text) -> std::optional<std::string> {
    if (is_ascii(text)) return std::string(text);
    return transcoder.from_utf8(text);
  });
}

}  // namespace ccs
