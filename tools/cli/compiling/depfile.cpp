// Where the two tools have no spelling in common, the rule has Make's. Ninja then misses a file,
// and compiles again in every build, so that neither leaves an output out of date.
#include "tools/cli/compiling/depfile.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "support/os/files.h"
#include "support/os/paths.h"
#include "tools/cli/console.h"

namespace ccs::tools {
namespace {

enum class RulePart { Target, Prerequisite };

constexpr std::string_view kWildcards = "*?[";

void check_nameable(const std::string& path) {
  const char* flaw = nullptr;
  if (std::ranges::any_of(path, [](unsigned char c) { return c < ' '; })) {
    flaw = "a control character";
  } else if (join_paths("", path).starts_with('~')) {
    flaw = "'~' at its start";  // A home folder.
  } else if (path.ends_with('\\') || path.ends_with(')') || path.ends_with('&')) {
    flaw = "that character at its end";  // A longer line, an archive's member, or a group.
  }
  if (flaw == nullptr) return;
  throw bad_call(fmt::format("a depfile cannot name '{}', as Make would misread {}", path, flaw));
}

// Whether Make could find another file by the wildcards in the path. Only then are they escaped,
// as Ninja takes no escape for them.
bool may_match_others(std::string_view path) {
  for (std::size_t at = 0; (at = path.find_first_of(kWildcards, at)) != std::string_view::npos;) {
    const std::string folder(folder_of(path.substr(0, at)));
    const std::string_view start = path.substr(folder.size(), at - folder.size());
    at = std::min(path.find('/', at), path.size());
    const std::string_view own = path.substr(folder.size(), at - folder.size());
    const std::string_view end = own.substr(own.find_last_of("*?[]") + 1);
    for (const std::string& name : list_folder(folder + '.')) {
      if (name != own && name.starts_with(start) && name.ends_with(end)) return true;
    }
  }
  return false;
}

std::string escape_for_make(const std::string& path, RulePart part) {
  check_nameable(path);
  std::string special = part == RulePart::Target ? " #:%" : " #:|";
  if (may_match_others(path)) special += kWildcards;

  // The colon of a drive needs no escape, and Make for Windows takes none.
  std::string escaped = path.substr(0, root_of(path).find(':') == 1 ? 2 : 0);
  std::size_t backslashes = 0;
  for (const char c : path.substr(escaped.size())) {
    // Backslashes are plain text, except before a character that they could escape.
    if (special.find(c) != std::string::npos) escaped.append(backslashes + 1, '\\');
    // Make looks for a semicolon twice, and halves the backslashes each time.
    if (c == ';') escaped.append(3 * (backslashes + 1), '\\');
    if (c == '$') escaped += '$';
    // No escape keeps Make from taking an equals sign for an assignment.
    escaped += c == '=' ? "$(strip =)" : std::string(1, c);
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

}  // namespace

// Each header also gets an empty rule, so that Make carries on after one is deleted. Ninja takes
// that only if it is spelt as the prerequisite is.
std::string make_rule(const std::string& output, const std::string& script,
                      const std::vector<std::string>& inputs) {
  std::string rule = fmt::format("{}: {}", escape_for_make(output, RulePart::Target),
                                 escape_for_make(script, RulePart::Prerequisite));
  std::string empty_rules;
  for (const std::string& input : inputs) {
    if (input == script) continue;
    const std::string escaped = escape_for_make(input, RulePart::Prerequisite);
    rule += ' ' + escaped;
    empty_rules += escaped + ":\n";
  }
  return rule + '\n' + empty_rules;
}

}  // namespace ccs::tools
