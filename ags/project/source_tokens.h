// Splits raw source, which may not even compile, into words, literals and single signs.
#pragma once

#include <algorithm>
#include <string_view>

#include "support/ascii.h"

namespace ccs::project {

// With the quotes, of which the first starts the text. It can exceed the text's size.
inline std::size_t length_of_literal(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n')
    end += text[end] == '\\' ? 2U : 1U;
  return end + 1;
}

// Removes the next token from the text, with the comments before it, and gives it. Empty at the
// end.
inline std::string_view take_token(std::string_view& text) {
  while (!text.empty()) {
    const char first = text[0];
    bool is_token = first > ' ' && first < '\x7F';
    std::size_t end = 1;
    if (ascii::is_word(first)) {
      while (end < text.size() && ascii::is_word(text[end])) ++end;
    } else if (first == '"' || first == '\'') {
      end = length_of_literal(text);
    } else if (first == '/' && (text.starts_with("//") || text.starts_with("/*"))) {
      is_token = false;
      end = text[1] == '/' ? text.find_first_of("\r\n")
                           : std::min(text.find("*/", 2), text.size()) + 2;
    }
    const std::string_view part = text.substr(0, end);
    text.remove_prefix(part.size());
    if (is_token) return part;
  }
  return text;
}

}  // namespace ccs::project
