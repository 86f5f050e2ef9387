#include "ags/project/script_lines.h"

#include <algorithm>
#include <string>

#include "ags/project/dialog_lines.h"

namespace ccs::project {
namespace {

// Of the closing quote, or past the end of the text if there is none.
std::size_t end_of_literal(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != text[0]) at += text[at] == '\\' ? 2U : 1U;
  return at;
}

}  // namespace

ScriptLines::Line ScriptLines::read(std::string_view text) {
  Line line;
  std::string code;
  const auto take = [&](Part part, std::size_t size) {
    size = std::min(size, text.size());
    line.parts.insert(line.parts.end(), size, part);
    if (part != Part::Comment) code += text.substr(0, size);
    text.remove_prefix(size);
  };
  while (!text.empty()) {
    if (is_in_comment_) {
      const std::size_t end = text.find("*/");
      is_in_comment_ = end == std::string_view::npos;
      take(Part::Comment, is_in_comment_ ? end : end + 2);
    } else if (text.starts_with("/*")) {
      is_in_comment_ = true;
      take(Part::Comment, 2);
    } else if (text.starts_with("//")) {
      take(Part::Comment, text.size());
    } else if (text[0] == '"' || text[0] == '\'') {
      const std::size_t end = end_of_literal(text);
      line.leaves_literal_open = end >= text.size();
      take(Part::Literal, end + 1);
    } else {
      take(Part::Code, 1);
    }
  }
  if (trim_start(code).starts_with("#if")) ++conditionals_;
  if (trim_start(code).starts_with("#endif") && conditionals_ > 0) --conditionals_;
  return line;
}

}  // namespace ccs::project
