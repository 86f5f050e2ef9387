// A `console` block of the manual: commands after "$ ", each followed by what it prints.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ccs::test {

struct Exchange {
  std::string command;
  std::string input{};   // What is typed at the prompts of `ccs repl`.
  std::string output{};  // A pattern for fits_pattern().
};

// Empty unless the text starts with a command.
std::vector<Exchange> parse_transcript(const std::string& text);

// In the pattern, "..." stands for any text, and on a line of its own for any lines.
bool fits_pattern(std::string_view text, std::string_view pattern);

}  // namespace ccs::test
