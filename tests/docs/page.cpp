#include "tests/docs/page.h"

#include <sstream>
#include <stdexcept>

#include "support/ascii.h"
#include "tests/harness/files.h"

namespace ccs::test {
namespace {

constexpr std::string_view kFence = "```";

CodeBlock open_block(int line, std::string_view words_after_fence) {
  CodeBlock block{line};
  std::istringstream words{std::string(words_after_fence)};
  std::getline(words >> block.language >> std::ws, block.mark);
  return block;
}

std::string anchor_of(std::string_view heading) {
  std::string anchor;
  for (const char letter : ascii::lower(heading.substr(heading.find(' ') + 1))) {
    if (letter == ' ' || letter == '-') anchor += '-';
    if (ascii::is_word(letter)) anchor += letter;
  }
  return anchor;
}

// What only looks like a link within `code` is passed over.
void add_links(std::string_view line, std::vector<std::string>& links) {
  bool is_code = false;
  for (; !line.empty(); line.remove_prefix(1)) {
    if (line.front() == '`') is_code = !is_code;
    if (!is_code && line.starts_with("](")) links.emplace_back(line.substr(2, line.find(')') - 2));
  }
}

}  // namespace

Page parse_page(std::string_view markdown) {
  Page page;
  bool is_in_block = false;
  std::istringstream lines{std::string(markdown)};
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (const std::string_view trimmed = ascii::trim(line); trimmed.starts_with(kFence)) {
      is_in_block = !is_in_block;
      if (is_in_block) page.blocks.push_back(open_block(number, trimmed.substr(kFence.size())));
    } else if (is_in_block) {
      page.blocks.back().text += line + '\n';
    } else if (line.starts_with('#')) {
      page.anchors.push_back(anchor_of(line));
    } else {
      add_links(line, page.links);
    }
  }
  if (is_in_block) throw std::runtime_error("a code block is never closed");
  return page;
}

std::vector<std::string> manual_pages() {
  std::vector<std::string> pages{"README.md"};
  for (const std::string& path : find_files(source_path("docs"), ".md")) {
    pages.push_back(path.substr(path.rfind("docs/")));
  }
  return pages;
}

}  // namespace ccs::test
