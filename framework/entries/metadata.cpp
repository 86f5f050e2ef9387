#include "framework/entries/metadata.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "support/ascii.h"
#include "support/diagnostics.h"
#include "support/unicode_text.h"

namespace ccs::framework {
namespace {

constexpr std::size_t kMostErrors = 20;

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || is_line_end(c); }

void blank(std::string& text, std::size_t begin, std::size_t end) {
  for (std::size_t at = begin; at < end; ++at)
    if (!is_line_end(text[at])) text[at] = ' ';
}

// Reads the tags that it is pointed to, in the order in which they stand.
class TagReader {
 public:
  TagReader(const std::string& path, std::string_view text) : path_(path), text_(text) {}

  // After a mistake, the tag ends with the line on which that was.
  Tag read(std::size_t begin) {
    at_ = begin + 1;
    mistake_.reset();
    Tag tag{.kind = {}, .section = {}, .line = line_at(begin), .begin = begin};
    tag.kind = read_name();
    if (accept('.')) tag.section = read_name();
    if (tag.kind.empty()) fail(begin, "expected a name after '[', such as 'runtime'");
    while (!mistake_ && !accept(']')) read_field(tag);
    tag.end = at_;
    return tag;
  }

  bool had_mistake() const { return mistake_.has_value(); }

  // Keeps the tag that was read last.
  void keep(Tag tag) {
    // The compiler never sees a tag, so it cannot report these bytes.
    const std::size_t invalid = find_invalid_utf8(text_.substr(0, tag.end), tag.begin);
    if (invalid != std::string_view::npos && found_.errors.size() < kMostErrors) {
      const std::size_t line = text_.find_last_of("\r\n", invalid) + 1;
      Place place{path_, line_at(invalid)};
      place.source_line = text_.substr(line, end_of_line(text_, invalid) - line);
      mistake_ =
          diagnose(Problem::WrongEncoding, std::string(kUndecodableMessage), std::move(place));
    }
    if (mistake_ && found_.errors.size() < kMostErrors) found_.errors.push_back(*mistake_);
    if (tag.line > block_line_) found_.block.append(tag.line - block_line_, '\n');
    found_.block += text_.substr(tag.begin, tag.end - tag.begin);
    block_line_ = line_at(tag.end);
    found_.tags.push_back(std::move(tag));
  }

  Metadata take() { return std::move(found_); }

 private:
  void read_field(Tag& tag) {
    if (accept(',')) return;
    const std::size_t begin = at_;
    std::string name = read_name();
    if (name.empty() || !accept('=')) {
      // On a later line, this is most likely the code after a tag that was left open.
      const bool is_open = line_at(begin) > tag.line || begin == text_.size();
      if (is_open) return fail(tag.begin, "this '[' has no ']', or one of its fields has no '='");
      return fail(begin, name.empty() ? "expected the name of a field, or ']'"
                                      : fmt::format("expected '=' after '{}'", name));
    }
    const std::uint32_t line = line_at(begin);
    const std::string value = read_value(name);
    tag.fields.push_back({std::move(name), std::string(ascii::trim(value)), line});
  }

  std::string read_value(std::string_view name) {
    skip_blanks();
    const std::size_t begin = at_;
    if (at_ == text_.size() || (text_[at_] != '"' && text_[at_] != '\'')) {
      while (at_ < text_.size() && !is_blank(text_[at_]) && text_[at_] != ']') ++at_;
      if (at_ > begin && text_[at_ - 1] == ',') --at_;
      if (at_ == begin) fail(begin, fmt::format("'{}' has no value", name));
      return std::string(text_.substr(begin, at_ - begin));
    }
    const std::size_t end = end_of_quoted(text_, begin);
    if (end == text_.size() || is_line_end(text_[end])) {
      fail(begin, fmt::format("the value of '{}' has no closing quote", name));
      return {};
    }
    std::string value;
    for (at_ = begin + 1; at_ < end; ++at_) {
      if (text_[at_] == '\\' && (text_[at_ + 1] == text_[begin] || text_[at_ + 1] == '\\')) ++at_;
      value += text_[at_];
    }
    at_ = end + 1;
    return value;
  }

  std::string read_name() {
    skip_blanks();
    const std::size_t begin = at_;
    while (at_ < text_.size() && (ascii::is_word(text_[at_]) || text_[at_] == '-')) ++at_;
    return ascii::lower(text_.substr(begin, at_ - begin));
  }

  void skip_blanks() {
    while (at_ < text_.size() && is_blank(text_[at_])) ++at_;
  }

  bool accept(char wanted) {
    skip_blanks();
    if (at_ == text_.size() || text_[at_] != wanted) return false;
    ++at_;
    return true;
  }

  void fail(std::size_t where, std::string message) {
    mistake_ = diagnose(Problem::InvalidMetadata, std::move(message), {path_, line_at(where)});
    at_ = end_of_line(text_, where);
  }

  // It moves from the position that was asked for last, so that a file takes linear time.
  std::uint32_t line_at(std::size_t position) {
    const auto ends_line = [&](std::size_t at) {
      return text_[at] == '\n' || (text_[at] == '\r' && !text_.substr(at + 1).starts_with('\n'));
    };
    while (counted_ < position) line_ += ends_line(counted_++) ? 1U : 0U;
    while (counted_ > position) line_ -= ends_line(--counted_) ? 1U : 0U;
    return line_;
  }

  const std::string& path_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t counted_ = 0;
  std::uint32_t line_ = 1;
  std::uint32_t block_line_ = 1;
  std::optional<Diagnostic> mistake_;
  Metadata found_;
};

// Bytes beyond ASCII are byte order marks and unusual spaces, or else the compiler's to refuse.
bool is_insignificant(char c) { return is_blank(c) || static_cast<unsigned char>(c) >= 0x80; }

std::size_t after_character_or_literal(std::string_view text, std::size_t at) {
  const bool separates_digits = at > 0 && ascii::is_word(text[at - 1]);
  const bool is_quote = text[at] == '"' || (text[at] == '\'' && !separates_digits);
  return (is_quote ? end_of_quoted(text, at) : at) + 1;
}

Metadata find_in_code(const std::string& path, std::string_view text) {
  TagReader reader(path, text);
  std::size_t depth = 0;
  bool is_between_declarations = true;
  bool is_in_directive = false;
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (const std::size_t end = skip_comment(text, at); end != at) {
      at = end;
    } else if (c == '[' && is_between_declarations && !is_in_directive) {
      Tag tag = reader.read(at);
      at = tag.end;
      reader.keep(std::move(tag));
    } else {
      is_in_directive = c == '#' || (is_in_directive && !is_line_end(c));
      if (!is_in_directive && !is_insignificant(c)) {
        if (c == '{') ++depth;
        if (c == '}' && depth > 0) --depth;
        is_between_declarations = depth == 0 && (c == ';' || c == '}');
      }
      at = after_character_or_literal(text, at);
    }
  }
  return reader.take();
}

// The text up to the first code, with what marks its comments blanked.
std::string leading_comments(std::string_view text) {
  std::string comments;
  while (comments.size() < text.size()) {
    const std::size_t at = comments.size();
    const std::size_t end = skip_comment(text, at);
    if (end == at && !is_insignificant(text[at])) break;
    comments += text.substr(at, std::max<std::size_t>(end - at, 1));
    if (end == at) blank(comments, at, at + 1);
    if (end - at > 3 && text[at + 1] == '*' && comments.ends_with("*/"))
      blank(comments, end - 2, end);
  }
  for (std::size_t at = 0; at < comments.size(); at = end_of_line(comments, at) + 1) {
    for (;
         at < comments.size() && std::string_view(" \t/*").find(comments[at]) != std::string::npos;
         ++at) {
      comments[at] = ' ';
    }
  }
  return comments;
}

Metadata find_in_comments(const std::string& path, std::string_view text) {
  const std::string comments = leading_comments(text);
  TagReader reader(path, comments);
  for (std::size_t at = 0; at < comments.size();) {
    if (comments[at] != '[') {
      at = is_blank(comments[at]) ? at + 1 : end_of_line(comments, at);
      continue;
    }
    Tag tag = reader.read(at);
    at = tag.end;
    // Prose can start with "[script] " too.
    const std::size_t next = std::min(comments.find_first_not_of(" \t", at), comments.size());
    const bool stands_alone =
        next == comments.size() || is_line_end(comments[next]) || comments[next] == '[';
    const bool is_meant = !tag.fields.empty() || (!reader.had_mistake() && stands_alone);
    if (is_meant && std::ranges::count(kTagKinds, tag.kind) != 0) reader.keep(std::move(tag));
  }
  return reader.take();
}

}  // namespace

std::size_t end_of_line(std::string_view text, std::size_t at) {
  while (at < text.size() && !is_line_end(text[at])) ++at;
  return at;
}

std::size_t end_of_quoted(std::string_view text, std::size_t start) {
  std::size_t at = start + 1;
  for (bool is_escaped = false; at < text.size() && !is_line_end(text[at]); ++at) {
    if (!is_escaped && text[at] == text[start]) break;
    is_escaped = !is_escaped && text[at] == '\\';
  }
  return at;
}

std::size_t skip_comment(std::string_view text, std::size_t at) {
  if (text.substr(at).starts_with("//")) return end_of_line(text, at);
  if (!text.substr(at).starts_with("/*")) return at;
  const std::size_t close = text.find("*/", at + 2);
  return close != std::string_view::npos ? close + 2 : text.size();
}

Metadata find_metadata(const std::string& path, std::string_view text) {
  Metadata found = find_in_code(path, text);
  return found.tags.empty() ? find_in_comments(path, text) : found;
}

void blank_metadata(std::string& text) {
  for (const Tag& tag : find_in_code({}, text).tags) blank(text, tag.begin, tag.end);
}

}  // namespace ccs::framework
