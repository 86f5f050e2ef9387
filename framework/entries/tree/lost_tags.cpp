// The text is broken by assumption, so this looks at the shapes of tokens and parses nothing.
#include "framework/entries/tree/lost_tags.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "framework/entries/entry.h"
#include "framework/entries/metadata.h"
#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/nearest_name.h"

namespace ccs::framework {
namespace {

// A word, a literal, or one other character.
struct Lexeme {
  std::string_view text;
  std::uint32_t line = 0;
  std::size_t depth = 0;  // Of braces.

  bool is_word() const { return !text.empty() && ascii::is_word(text.front()); }
  bool is_one_of(std::string_view characters) const {
    return text.size() == 1 && characters.find(text) != std::string_view::npos;
  }
};

bool resembles_tag_kind(std::string_view word) {
  const std::string lower = ascii::lower(word);
  NearestName nearest(lower);
  for (const std::string_view kind : kTagKinds) nearest.consider(kind);
  return !nearest.best().empty() || std::ranges::count(kTagKinds, lower) != 0;
}

std::size_t end_of_word(std::string_view text, std::size_t at) {
  while (at < text.size() && ascii::is_word(text[at])) ++at;
  return at;
}

// Prose can start with "[script] " too, but then goes on after it.
bool is_tag_in_comment(std::string_view line) {
  line = ascii::trim(line);
  if (line.ends_with("*/")) line = ascii::trim(line.substr(0, line.size() - 2));
  line.remove_prefix(std::min(line.find_first_not_of(" \t/*!"), line.size()));
  if (!line.starts_with('[')) return false;
  line = ascii::trim(line.substr(1));
  const std::string_view kind = line.substr(0, end_of_word(line, 0));
  const bool is_heading = kind.ends_with('s') && line.substr(kind.size()) == "]";  // "[Scripts]"
  return resembles_tag_kind(kind) && !is_heading &&
         (line.ends_with(']') || line.find(']') == std::string_view::npos);
}

class TagSpotter {
 public:
  explicit TagSpotter(std::string_view text) {
    std::uint32_t line = 1;
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t comment_end = skip_comment(text, at);
      const std::size_t end = comment_end != at ? comment_end : take_lexeme(text, at, line);
      if (comment_end != at) look_into_comment(text.substr(at, end - at), line);
      for (; at < end; ++at) {
        if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at + 1).starts_with('\n')))
          ++line;
      }
    }
  }

  // 0 if there is none.
  std::uint32_t line_of_tag() const {
    for (std::size_t i = 0; i < lexemes_.size(); ++i) {
      if (!at(i).is_word() || !resembles_tag_kind(at(i).text)) continue;
      const std::size_t rest = at(i + 1).text == "." && at(i + 2).is_word() ? i + 3 : i + 1;
      if (at(i - 1).text == "[" ? is_no_index(i, rest) : is_no_declaration(i, rest)) {
        return at(i).line;
      }
    }
    return line_in_comment_;
  }

  // Null if the text defines none.
  const Lexeme* find_phase() const {
    for (std::size_t i = 0; i < lexemes_.size(); ++i) {
      const std::string_view name = at(i).text;
      if (at(i + 1).text != "(" ||
          (name != kOnMessage && std::ranges::count(kPhaseNames, name) == 0))
        continue;
      bool takes_context = false;
      std::size_t end = i + 2;
      for (; at(end).is_word() || at(end).is_one_of("*,"); ++end) {
        takes_context = takes_context || at(end).text == "ScriptContext";
      }
      if (takes_context && at(end).text == ")" && at(end + 1).text == "{") return &lexemes_[i];
    }
    return nullptr;
  }

 private:
  // Gives the position after it. Blanks and directives are passed over.
  std::size_t take_lexeme(std::string_view text, std::size_t begin, std::uint32_t line) {
    const char c = text[begin];
    if (static_cast<unsigned char>(c) <= ' ') return begin + 1;
    std::size_t end = std::max(end_of_word(text, begin), begin + 1);
    if (c == '"' || c == '\'') {
      const std::size_t close = end_of_quoted(text, begin);
      if (close < text.size() && text[close] == c) end = close + 1;
    }
    if (c == '}' && depth_ > 0) --depth_;
    lexemes_.push_back({text.substr(begin, end - begin), line, depth_});
    if (c == '{') ++depth_;
    const bool is_directive = c == '#' && end_of_word(text, end) != end;
    return is_directive ? end_of_line(text, end) : end;
  }

  void look_into_comment(std::string_view comment, std::uint32_t line) {
    for (std::size_t at = 0; at < comment.size() && line_in_comment_ == 0; ++line) {
      const std::size_t end = std::min(comment.find('\n', at), comment.size());
      if (is_tag_in_comment(comment.substr(at, end - at))) line_in_comment_ = line;
      at = end + 1;
    }
  }

  // Empty before the first and after the last.
  Lexeme at(std::size_t index) const {
    return index < lexemes_.size() ? lexemes_[index] : Lexeme();
  }
  bool starts_line(std::size_t index) const { return at(index - 1).line != at(index).line; }
  bool is_name(std::size_t index) const { return at(index).is_word() && at(index).text != "as"; }

  // For "[runtime". No name follows the name in an index, and an operator follows its ']'.
  bool is_no_index(std::size_t kind, std::size_t rest) const {
    if (is_name(rest)) return true;
    if (at(rest).text != "]") return false;
    const Lexeme next = at(rest + 1);
    return next.text.empty() || next.text == "#" || is_name(rest + 1) ||
           (starts_line(rest + 1) && next.is_one_of("[") && at(kind).depth == 0) ||
           (starts_line(kind - 1) && at(kind).depth == 0);
  }

  // For a tag that lacks its '[', or has another bracket.
  bool is_no_declaration(std::size_t kind, std::size_t rest) const {
    const bool is_bracketed = at(kind - 1).is_one_of("({<") && starts_line(kind - 1);
    const std::size_t first = is_bracketed ? kind - 1 : kind;
    if (!starts_line(first) || at(first).depth != 0) return false;
    if (is_name(rest) && at(rest + 1).text == "=") return at(rest + 2).text.starts_with('"');
    if (is_bracketed) return at(rest).is_one_of("])}>") && starts_line(rest + 1);
    return at(rest).text == "]" ||
           (starts_line(rest) && std::ranges::count(kTagKinds, at(kind).text) != 0);
  }

  std::vector<Lexeme> lexemes_;
  std::size_t depth_ = 0;
  std::uint32_t line_in_comment_ = 0;
};

}  // namespace

std::optional<Diagnostic> find_lost_tag(const std::string& path, std::string_view text) {
  // UTF-16 without a byte order mark comes as ASCII with a NUL beside each letter.
  std::string letters(text);
  std::erase(letters, '\0');
  const TagSpotter spotter(letters);
  Diagnostic problem;
  if (const std::uint32_t line = spotter.line_of_tag()) {
    problem = diagnose(Problem::InvalidMetadata,
                       "this looks like the tag of an entry, but it is misspelt, or what stands "
                       "before it is no whole declaration",
                       {path, line});
  } else if (const Lexeme* phase = spotter.find_phase()) {
    problem =
        diagnose(Problem::InvalidMetadata,
                 fmt::format("nothing would call '{}': the file has no tag such as [runtime], "
                             "and no entry uses it",
                             phase->text),
                 {path, phase->line});
  } else {
    return std::nullopt;
  }
  problem.notes.push_back({"to leave a file out, start its name with '_'"});
  return problem;
}

}  // namespace ccs::framework
