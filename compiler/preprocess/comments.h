// The first pass over a file: it leaves only code, literals, spaces and LF line ends.
#pragma once

#include <string>
#include <string_view>

#include "compiler/base/reporter.h"

namespace ccs::compiler {

struct Blanked {
  std::string text;
  bool ends_in_comment;
};

// The text with spaces in place of its comments and of unusual white space, so that an offset in
// the result is one in the text. Reports comments and quotes that are never closed, and bytes
// outside comments that are not UTF-8.
Blanked blank_comments(const Source& source, Reporter& reporter);

struct UnusualSpace {
  std::size_t length;  // 0 if there is none.
  bool has_width;      // Then AGS's Editor trims it from either end of a line.
};
// The white space outside ASCII that starts the text.
UnusualSpace unusual_space(std::string_view text);

// The length of the literal that opens at `start`, up to its line's end if it is not closed. It is
// 1 for a quote between digits, as in 1'000.
std::size_t literal_length(std::string_view text, std::size_t start);

}  // namespace ccs::compiler
