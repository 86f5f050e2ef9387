#include "tools/ccs/lsp/workspace/text.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "support/utf8.h"

namespace ccs::lsp {
namespace {

// 1 for a byte that starts no character, which an editor shows as one.
std::size_t character_size(std::string_view text) {
  const auto size = static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
  if (size < 2 || size > 4 || size > text.size()) return 1;
  return utf8::count_characters(text.substr(0, size)) == 1 ? size : 1;
}

// Decoding::KeepBytes gives U+10FF00 and up for what an editor shows as one unit.
std::size_t utf16_size(std::string_view character) {
  const bool is_kept_byte = character.starts_with("\xF4\x8F") && character[2] >= '\xBC';
  return character.size() == 4 && !is_kept_byte ? 2 : 1;
}

}  // namespace

Text::Text(std::string text) : text_(std::move(text)) {
  line_starts_.push_back(text_.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  Wide total{};
  for (std::size_t at = 0; at < text_.size(); ++at) {
    const char c = text_[at];
    if (c == '\n' || (c == '\r' && text_[at + 1] != '\n')) {
      line_starts_.push_back(static_cast<std::uint32_t>(at + 1));
    } else if ((c & 0x80) != 0) {
      const std::string_view rest = std::string_view(text_).substr(at);
      const std::size_t size = character_size(rest);
      total.end = static_cast<std::uint32_t>(at + size);
      total.fewer_utf16 += static_cast<std::uint32_t>(size - utf16_size(rest.substr(0, size)));
      total.fewer_utf32 += static_cast<std::uint32_t>(size - 1);
      wide_.push_back(total);
      at += size - 1;
    }
  }
}

std::string_view Text::line(std::uint32_t number) const {
  const std::string_view text = text_;
  if (number >= line_starts_.size()) return text.substr(text.size());
  const std::size_t end = number + 1 < line_starts_.size() ? line_starts_[number + 1] : text.size();
  std::string_view line = text.substr(line_starts_[number], end - line_starts_[number]);
  while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::size_t Text::offset_of(Position position) const {
  const std::string_view whole_line = line(position.line);
  return static_cast<std::size_t>(whole_line.data() - text_.data()) +
         std::min<std::size_t>(position.column, whole_line.size());
}

Position Text::position_of(std::size_t offset) const {
  offset = std::clamp<std::size_t>(offset, line_starts_.front(), text_.size());
  const auto start = std::ranges::upper_bound(line_starts_, offset) - 1;
  return {static_cast<std::uint32_t>(start - line_starts_.begin()),
          static_cast<std::uint32_t>(offset - *start)};
}

std::size_t Text::units_before(std::size_t offset, Units units) const {
  const auto next = std::ranges::upper_bound(wide_, offset, {}, &Wide::end);
  if (units == Units::Utf8 || next == wide_.begin()) return offset;
  return offset - (units == Units::Utf16 ? next[-1].fewer_utf16 : next[-1].fewer_utf32);
}

std::uint32_t Text::column_in(Units units, Position position) const {
  const std::size_t start = position.line > 0 ? offset_of({position.line, 0}) : 0;
  return static_cast<std::uint32_t>(units_before(offset_of(position), units) -
                                    units_before(start, units));
}

Position Text::position_at(std::uint32_t line_number, std::uint32_t column, Units units) const {
  if (line_number >= line_starts_.size()) return position_of(text_.size());
  const std::string_view text = line(line_number);
  std::size_t counted = column_in(units, {line_number, 0});
  std::size_t at = 0;
  while (at < text.size()) {
    const std::string_view character = text.substr(at, character_size(text.substr(at)));
    const std::size_t wide = units == Units::Utf16 ? utf16_size(character) : 1;
    counted += units == Units::Utf8 ? character.size() : wide;
    if (counted > column) break;
    at += character.size();
  }
  return {line_number, static_cast<std::uint32_t>(at)};
}

}  // namespace ccs::lsp
