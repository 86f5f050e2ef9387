#include "compiler/preprocess/portable_lines.h"

#include <algorithm>
#include <optional>

#include "compiler/base/portability.h"
#include "compiler/preprocess/comments.h"
#include "support/ascii.h"

namespace ccs::compiler {
namespace {

Range part_of(Range line, std::size_t at, std::size_t length) {
  return {line.begin + to_u32(at), line.begin + to_u32(at + length)};
}

// Finds the first unusual space of a line that the Editor does not trim.
struct SpaceFinder {
  char first = '\0';  // Of the code.
  std::optional<Range> after_code;
  std::optional<Range> refused;

  void add_space(Range range, bool has_width) {
    std::optional<Range>& found = has_width ? after_code : refused;
    if (!found && (first != '\0' || !has_width)) found = range;
  }
  void add_code(char c) {
    if (first == '\0') first = c;
    if (!refused) refused = after_code;
  }
};

}  // namespace

void PortableLines::check(Range line, bool is_skipped) {
  const std::string_view text = source_.text(line);
  SpaceFinder spaces;
  std::size_t at = 0;
  while (at < text.size()) {
    const std::string_view rest = text.substr(at);
    if (!in_comment_ && ascii::is_word(rest.front())) {
      spaces.add_code(text[at++]);
    } else if (rest.starts_with(in_comment_ ? "*/" : "/*")) {
      in_comment_ = !in_comment_;
      at += 2;
    } else if (in_comment_ || static_cast<unsigned char>(rest.front()) <= ' ') {
      ++at;
    } else if (rest.starts_with("//")) {
      break;
    } else if (const UnusualSpace space = unusual_space(rest); space.length > 0) {
      spaces.add_space(part_of(line, at, space.length), space.has_width);
      at += space.length;
    } else {
      spaces.add_code(rest.front());
      at = rest.front() == '"' || rest.front() == '\'' ? skip_quotes(line, at, is_skipped) : at + 1;
    }
  }
  const bool is_directive = spaces.first == '#';
  end_is_ignored_ = at < text.size() || is_directive;
  // Other directives may end in free text.
  if (spaces.refused && !is_skipped &&
      (!is_directive || text.find("#define") != std::string_view::npos)) {
    warn_unportable(reporter_, Unportable::UnusualSpace, *spaces.refused);
  }
}

// To the Editor a separator of digits opens a literal. That does no harm if another one closes it
// before a macro or a comment comes.
std::size_t PortableLines::skip_quotes(Range line, std::size_t open, bool is_skipped) {
  const std::string_view text = source_.text(line);
  if (const std::size_t length = literal_length(text, open); length > 1) return open + length;
  std::size_t close = text.find('\'', open + 1);
  const std::string_view between = text.substr(open + 1, close - open - 1);
  if (close != std::string_view::npos && literal_length(text, close) > 1) {
    // The roles of the quotes are now exchanged, until the next separator.
    const auto quotes = std::ranges::count(text.substr(open, text.find("//", close) - open), '\'');
    close = quotes % 2 == 0 ? text.size() : std::string_view::npos;
  }
  const bool hides = between.find("//") != std::string_view::npos ||
                     between.find("/*") != std::string_view::npos || has_macro(between);
  if (close != std::string_view::npos && (is_skipped || !hides))
    return std::min(close + 1, text.size());
  warn_unportable(reporter_, Unportable::DigitSeparator, part_of(line, open, 1));
  return text.size();
}

bool PortableLines::has_macro(std::string_view text) const {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view word = leading_word(text.substr(at));
    const Identifier* name = word.empty() ? nullptr : names_.find(word);
    if (name != nullptr && name->macro != nullptr) return true;
    at += word.size();
  }
  return false;
}

void PortableLines::check_control_z() {
  const std::string_view text = source_.text();
  if (in_comment_ || (end_is_ignored_ && !text.ends_with('\n'))) return;
  warn_unportable(reporter_, Unportable::ControlZ, {to_u32(text.size()), to_u32(text.size())});
}

}  // namespace ccs::compiler
