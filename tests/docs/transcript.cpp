#include "tests/docs/transcript.h"

#include <sstream>

namespace ccs::test {

std::vector<Exchange> parse_transcript(const std::string& text) {
  if (!text.starts_with("$ ")) return {};
  std::vector<Exchange> exchanges;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::string after_prompt = line.substr(line.find(' ') + 1);
    if (line.starts_with("$ ")) {
      exchanges.push_back({after_prompt});
    } else if (line.starts_with("ccs> ") || line.starts_with("...> ")) {
      exchanges.back().input += after_prompt + '\n';
    } else {
      exchanges.back().output += line == "..." ? line : line + '\n';
    }
  }
  return exchanges;
}

bool fits_pattern(std::string_view text, std::string_view pattern) {
  constexpr std::string_view kGap = "...";
  std::size_t gap = pattern.find(kGap);
  if (gap == std::string_view::npos) return text == pattern;
  if (!text.starts_with(pattern.substr(0, gap))) return false;
  // Taking each piece at its first place leaves the most text for the pieces after it.
  do {
    const std::size_t at = text.find(pattern.substr(0, gap));
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + gap);
    pattern.remove_prefix(gap + kGap.size());
    gap = pattern.find(kGap);
  } while (gap != std::string_view::npos);
  return text.ends_with(pattern);
}

}  // namespace ccs::test
