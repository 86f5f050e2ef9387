// The little structure that a comment has, for both kinds of page.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/doc/reference.h"

namespace ccs::doc {

// How a kind of page writes each part. All text that these get is printable UTF-8.
struct Markup {
  std::string (*text)(std::string_view);
  std::string (*code)(std::string_view);  // It has no backtick.
  std::string_view line_break;
};

// An empty line starts a paragraph, and backticks enclose code. Lines run together, but for those
// that start like an item of a list, or with a tag such as @param.
std::vector<std::string> paragraphs_of(std::string_view comment, const Markup& markup);

// A topic's comment, and then its notes as one paragraph.
std::vector<std::string> describe(const Topic& topic, const Markup& markup);
// The same for a module: its version and author, its description and its introduction.
std::vector<std::string> describe(const Reference& module, const Markup& markup);

}  // namespace ccs::doc
