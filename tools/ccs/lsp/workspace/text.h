// The text of a file, and the ways in which its columns are counted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/analysis/places.h"

namespace ccs::lsp {

using analysis::Position;
using analysis::Span;

enum class Units { Utf8, Utf16, Utf32 };

// As the compiler does, a Position leaves out a byte order mark. A count of units includes it.
class Text {
 public:
  explicit Text(std::string text = {});

  const std::string& whole() const { return text_; }
  // Without its end. Empty past the last.
  std::string_view line(std::uint32_t number) const;

  // What lies past the end of a line, or of the text, counts as that end.
  std::size_t offset_of(Position position) const;
  Position position_of(std::size_t offset) const;
  std::uint32_t column_in(Units units, Position position) const;
  Position position_at(std::uint32_t line, std::uint32_t column, Units units) const;

 private:
  // A character of several bytes, and how many fewer units than bytes there are up to its end.
  struct Wide {
    std::uint32_t end;
    std::uint32_t fewer_utf16;
    std::uint32_t fewer_utf32;
  };

  std::size_t units_before(std::size_t offset, Units units) const;

  std::string text_;
  std::vector<std::uint32_t> line_starts_;
  std::vector<Wide> wide_;  // So that a column costs the same in a line of any length.
};

}  // namespace ccs::lsp
