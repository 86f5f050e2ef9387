#include "compiler/preprocess/portable_lines.h"

#include <algorithm>
#include <optional>

#include "compiler/base/portability.h"
#include "compiler/preprocess/comments.h"

namespace ccs::compiler {
namespace {

Range part_of(Range line, std::size_t at, std::size_t length) {
  return {line.begin + to_u32(at), line.begin + to_u32(at + length)};
}

}  // namespace

void PortableLines::check(Range line, bool is_skipped) {
  const std::string_view text = source_.text(line);
  char first = '\0';
  std::optional<Range> after_code;  // A wide space is trimmed, unless more code follows it.
  std::optional<Range> refused;
  std::size_t at = 0;
  while (at < text.size()) {
    const std::string_view rest = text.substr(at);
    const UnusualSpace space = rest.front() & 0x80 ? unusual_space(rest) : UnusualSpace{};
    if (rest.starts_with(in_comment_ ? "*/" : "/*")) {
      in_comment_ = !in_comment_;
      at += 2;
    } else if (in_comment_ || static_cast<unsigned char>(rest.front()) <= ' ') {
      ++at;
    } else if (rest.starts_with("//")) {
      break;
    } else if (space.length > 0) {
      std::optional<Range>& found = space.has_width ? after_code : refused;
      if (!found && (first != '\0' || !space.has_width)) found = part_of(line, at, space.length);
      at += space.length;
    } else {
      if (first == '\0') first = rest.front();
      if (!refused) refused = after_code;
      at = rest.front() == '"' || rest.front() == '\'' ? skip_quotes(line, at, is_skipped) : at + 1;
    }
  }
  end_is_ignored_ = at < text.size() || first == '#';
  // What follows the name of a region is free text.
  if (refused && !is_skipped && (first != '#' || text.find("#define") != std::string_view::npos)) {
    warn_unportable(reporter_, Unportable::UnusualSpace, *refused);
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
