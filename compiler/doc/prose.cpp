#include "compiler/doc/prose.h"

#include <algorithm>
#include <utility>

#include "support/ascii.h"
#include "support/unicode_text.h"

namespace ccs::doc {
namespace {

std::string mark_up_line(std::string_view line, const Markup& markup) {
  std::string marked;
  while (true) {
    const std::size_t open = line.find('`');
    const std::size_t close = open == std::string_view::npos ? open : line.find('`', open + 1);
    // Code that touched another backtick would not end where it should.
    if (close == std::string_view::npos || close == open + 1 ||
        line.substr(close).starts_with("``")) {
      return marked + markup.text(line);
    }
    marked += markup.text(line.substr(0, open));
    marked += markup.code(line.substr(open + 1, close - open - 1));
    line.remove_prefix(close + 1);
  }
}

bool starts_item(std::string_view line) {
  const std::size_t digits = line.find_first_not_of("0123456789");
  if (digits == std::string_view::npos) return false;
  if (digits > 0) return line.substr(digits).starts_with(". ");
  return line.starts_with('@') || line.starts_with("- ") || line.starts_with("* ");
}

}  // namespace

std::vector<std::string> paragraphs_of(std::string_view comment, const Markup& markup) {
  std::vector<std::string> paragraphs;
  bool is_open = false;
  while (!comment.empty()) {
    const std::size_t end = std::min(comment.find_first_of("\r\n"), comment.size());
    const std::string line = printable(ascii::trim(comment.substr(0, end)));
    comment.remove_prefix(end);
    comment.remove_prefix(
        std::min<std::size_t>(comment.starts_with("\r\n") ? 2 : 1, comment.size()));
    if (std::exchange(is_open, !line.empty()) && is_open) {
      paragraphs.back() += starts_item(line) ? markup.line_break : " ";
    } else if (is_open) {
      paragraphs.emplace_back();
    }
    if (is_open) paragraphs.back() += mark_up_line(line, markup);
  }
  return paragraphs;
}

std::vector<std::string> describe(const Topic& topic, const Markup& markup) {
  std::string text = topic.comment + '\n';
  for (const std::string& note : topic.notes) text += '\n' + note;
  return paragraphs_of(text, markup);
}

std::vector<std::string> describe(const Reference& module, const Markup& markup) {
  const ScriptModuleInfo& info = module.info;
  std::string text = info.version.empty() ? "" : "Version " + info.version;
  if (!info.author.empty()) text += (text.empty() ? "By " : ", by ") + info.author;
  return paragraphs_of(text + "\n\n" + info.description + "\n\n" + module.introduction, markup);
}

}  // namespace ccs::doc
