#include "tests/script_runner/directives.h"

#include <fmt/core.h>

#include <algorithm>

namespace ccs::test {
namespace {

struct Found {
  std::size_t begin;
  std::size_t end;  // Before the line's end.
  std::string_view value;
};

std::vector<Found> find_directives(std::string_view script, std::string_view name) {
  const std::string marker = fmt::format("// {}:", name);
  std::vector<Found> found;
  for (std::size_t begin = script.find(marker); begin != std::string_view::npos;) {
    const std::size_t end = std::min(script.find_first_of("\r\n", begin), script.size());
    std::string_view value = script.substr(0, end).substr(begin + marker.size());
    if (value.starts_with(' ')) value.remove_prefix(1);
    found.push_back({begin, end, value});
    begin = script.find(marker, end);
  }
  return found;
}

std::string directive(std::string_view name, std::string_view value) {
  return fmt::format("// {}:{}{}", name, value.empty() ? "" : " ", value);
}

}  // namespace

std::vector<std::string> read_directives(std::string_view script, std::string_view name) {
  std::vector<std::string> values;
  for (const Found& found : find_directives(script, name)) values.emplace_back(found.value);
  return values;
}

std::string replace_directives(std::string_view script, std::string_view name,
                               const std::vector<std::string>& values) {
  std::string result;
  std::size_t copied = 0;
  auto value = values.begin();
  for (const Found& found : find_directives(script, name)) {
    result += script.substr(copied, found.begin - copied);
    if (value != values.end()) {
      result += directive(name, *value++);
    } else {
      result.erase(result.find_last_not_of(' ') + 1);
    }
    copied = found.end;
  }
  result += script.substr(copied);
  for (; value != values.end(); ++value) {
    if (!result.ends_with('\n')) result += '\n';
    result += directive(name, *value) + '\n';
  }
  return result;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find(separator), text.size());
    pieces.emplace_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return pieces;
}

}  // namespace ccs::test
