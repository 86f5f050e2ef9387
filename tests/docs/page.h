// Reads as much of Markdown as the checks of the manual need: code blocks, links and headings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ccs::test {

// "```c file=a.asc" opens a block whose language is "c" and whose mark is "file=a.asc".
struct CodeBlock {
  int line = 0;
  std::string language{};
  std::string mark{};
  std::string text{};
};

struct Page {
  std::vector<CodeBlock> blocks;
  std::vector<std::string> links;    // Their targets, as in "saves.md#renames".
  std::vector<std::string> anchors;  // What GitHub makes of the headings, as in "renames".
};

Page parse_page(std::string_view markdown);

// README.md and the pages of docs/, by their paths in the repository.
std::vector<std::string> manual_pages();

}  // namespace ccs::test
