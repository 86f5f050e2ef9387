// A reference as CommonMark. Nothing that an author wrote becomes markup, but for code in
// backticks.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/doc/prose.h"
#include "compiler/doc/reference.h"
#include "support/ascii.h"
#include "support/unicode_text.h"

namespace ccs::doc {
namespace {

bool means_markup(std::string_view text, std::size_t at) {
  const auto is_letter = [&](std::size_t index) {
    return index < text.size() && ascii::is_word(text[index]) && text[index] != '_';
  };
  switch (text[at]) {
    case '_': return !is_letter(at - 1) || !is_letter(at + 1);
    case '-':
    case '+':
    case '=': return at == 0;
    case '.':
    case ')': return at > 0 && at < 10 && text.find_first_not_of("0123456789") == at;
    default: return std::string_view("\\`*[]#|~$").find(text[at]) != std::string_view::npos;
  }
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    switch (text[at]) {
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '&': escaped += "&amp;"; break;
      default:
        if (means_markup(text, at)) escaped += '\\';
        escaped += text[at];
    }
  }
  return escaped;
}

// More backticks than any run of them in the code.
std::string fence_for(std::string_view code, std::size_t least) {
  std::size_t run = 0;
  for (const char c : code) {
    run = c == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');
}

std::string markdown_code(std::string_view code) {
  const std::string fence = fence_for(code, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", code);
}

constexpr Markup kMarkdown = {markdown_text, markdown_code, "\\\n"};

void add_heading(std::string& page, std::size_t level, std::string_view name) {
  page += fmt::format("{}{} {}\n", page.empty() ? "" : "\n", std::string(level, '#'),
                      markdown_text(printable_line(name)));
}

void add_markdown(std::string& page, const Topic& topic, std::size_t level) {
  add_heading(page, level, topic.name);
  if (!topic.declaration.empty()) {
    page += fmt::format("\n{0}c\n{1}\n{0}\n", fence_for(topic.declaration, 3),
                        printable(topic.declaration));
  }
  for (const std::string& paragraph : describe(topic, kMarkdown)) page += '\n' + paragraph + '\n';
  if (!topic.values.empty()) page += '\n';
  for (const Topic& value : topic.values) {
    page += "- " + markdown_code(printable(value.declaration));
    const char* separator = ": ";
    for (const std::string& paragraph : describe(value, kMarkdown)) {
      page += separator + paragraph;
      separator = " ";
    }
    page += '\n';
  }
  for (const Topic& member : topic.members) add_markdown(page, member, level + 1);
}

}  // namespace

std::string comment_as_markdown(std::string_view comment) {
  std::string text;
  for (const std::string& paragraph : paragraphs_of(comment, kMarkdown))
    text += (text.empty() ? "" : "\n\n") + paragraph;
  return text;
}

std::string to_markdown(std::span<const Reference> modules) {
  std::string page;
  for (const Reference& module : modules) {
    add_heading(page, 1, module.info.name);
    for (const std::string& paragraph : describe(module, kMarkdown))
      page += '\n' + paragraph + '\n';
    for (const Topic& section : module.sections) add_markdown(page, section, 2);
  }
  return page;
}

}  // namespace ccs::doc
