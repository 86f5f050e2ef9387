// Runs the passes, and writes the text. The passes follow the author's layout in places, so they
// are run on their own result until that stays as it is.
#include "compiler/format/formatter.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/base/limits.h"
#include "compiler/format/items.h"
#include "compiler/format/same_code.h"
#include "support/ascii.h"

namespace ccs::format {
namespace {

constexpr std::uint32_t kMostBlankLines = 2;
constexpr std::uint32_t kWidestIndent = 16;
constexpr int kMostRounds = 8;
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

// Empty if there is none.
std::string_view first_line_end(std::string_view text) {
  const std::size_t at = text.find_first_of("\r\n");
  if (at == std::string_view::npos) return {};
  return text.substr(at, text.substr(at).starts_with("\r\n") ? 2 : 1);
}

std::string_view last_line(std::string_view text) {
  return text.substr(text.find_last_of("\r\n") + 1);
}

void keep_unformatted(Items& items) {
  bool is_off = false;
  for (Item& item : items) {
    item.keeps_space = is_off;
    if (item.kind != TokenKind::LineComment) continue;
    const std::string_view text = ascii::trim(item.text.substr(2));
    if (text.starts_with("ccs-fmt: off")) is_off = true;
    if (text.starts_with("ccs-fmt: on")) is_off = false;
  }
}

class Writer {
 public:
  Writer(const SourceFile& file, const Style& style)
      : path_(file.path), style_(style), line_end_(first_line_end(file.text)) {
    if (line_end_.empty()) line_end_ = "\n";
  }

  std::string write(const Items& items) && {
    for (std::size_t at = 1; at < items.size(); ++at) {
      const Item& item = items[at];
      if (item.breaks > 0) line_end_ = first_line_end(item.space);
      if (item.keeps_space || (item.kind == TokenKind::End && !item.text.empty())) {
        text_.append(item.space).append(item.text);
      } else if (item.kind == TokenKind::End) {
        if (at > 1) text_ += line_end_;
      } else if (item.starts_line) {
        write_line_start(item);
      } else {
        text_.append(static_cast<std::size_t>(item.gap), ' ').append(item.text);
      }
      check_size();
    }
    return std::move(text_);
  }

 private:
  void check_size() const {
    if (text_.size() <= compiler::kMaxFileSize) return;
    throw_error(Problem::SourceTooLarge,
                fmt::format("formatted, the file would be larger than {} MiB",
                            compiler::kMaxFileSize / compiler::kMebibyte),
                path_);
  }

  void write_line_start(const Item& item) {
    const std::uint32_t breaks =
        text_.empty() ? 0 : std::clamp(item.breaks, 1U, kMostBlankLines + 1);
    for (std::uint32_t i = 0; i < breaks; ++i) text_ += line_end_;
    const auto columns = static_cast<std::size_t>(item.gap);
    const std::size_t tabs = style_.uses_tabs ? columns / style_.indent : 0;
    const std::string indent =
        std::string(tabs, '\t') + std::string(columns - tabs * style_.indent, ' ');
    text_ += indent;
    if (item.kind == TokenKind::BlockComment) return write_comment(item, indent);
    text_ += item.text;
  }

  // Its further lines move with the first, if they all have at least its indentation.
  void write_comment(const Item& item, std::string_view indent) {
    const std::size_t start = text_.size();
    const std::string_view old_indent = last_line(item.space);
    const bool is_plain = old_indent.find_first_not_of(" \t") == std::string_view::npos;
    for (std::string_view rest = item.text;;) {
      const std::size_t next = rest.find_first_not_of("\r\n", rest.find_first_of("\r\n"));
      text_ += rest.substr(0, next);
      if (next == std::string_view::npos) return;
      rest.remove_prefix(next);
      if (ascii::trim(rest.substr(0, rest.find_first_of("\r\n"))).empty()) continue;
      if (!is_plain || !rest.starts_with(old_indent)) break;
      rest.remove_prefix(old_indent.size());
      text_ += indent;
      check_size();
    }
    text_.resize(start);
    text_ += item.text;
  }

  const std::string& path_;
  const Style& style_;
  std::string_view line_end_;  // The last that the file has had.
  std::string text_;
};

std::string format_once(const SourceFile& file, const Style& style) {
  const auto width = static_cast<int>(style.indent);
  Items items = parse(file, width);
  keep_unformatted(items);
  break_lines(items, style.braces);
  space_tokens(items);
  indent_lines(items, width);
  align_columns(items, width);
  return Writer(file, style).write(items);
}

SourceFile format_until_stable(SourceFile file, const Style& style) {
  for (int round = 0; round < kMostRounds; ++round) {
    std::string text = format_once(file, style);
    if (text == file.text) return file;
    SourceFile next{file.path, std::move(text)};
    require_same_code(file, lex(file), lex(next));
    file = std::move(next);
  }
  throw_error(Problem::CannotFormat, "the formatter finds no stable layout for this file",
              file.path);
}

// The white space before a token, new on the lines that are to be formatted and old on the others.
std::string mixed_space(const Token& old, const Token& formatted, Lines lines) {
  const auto is_chosen = [&](std::uint32_t line) {
    return line >= lines.first && line <= lines.last;
  };
  const bool starts_inside = is_chosen(old.line - old.breaks);
  if (starts_inside && is_chosen(old.line)) return std::string(formatted.space);
  if (formatted.breaks == 0) return std::string(old.space);
  const std::string_view indent = last_line(old.space);
  std::string_view ends = old.space.substr(0, old.space.size() - indent.size());
  if (starts_inside && formatted.space != old.space) {
    ends.remove_prefix(std::min(ends.find_first_of("\r\n"), ends.size()));
  }
  return std::string(ends).append(is_chosen(old.line) ? last_line(formatted.space) : indent);
}

std::string format_lines(const SourceFile& file, const Style& style, Lines lines) {
  SourceFile formatted = format_until_stable(file, style);
  if (lines.first <= 1 && lines.last > count_line_ends(file.text)) return std::move(formatted.text);
  const std::vector<Token> before = lex(file);
  const std::vector<Token> after = lex(formatted);
  SourceFile mixed{file.path, {}};
  for (std::size_t at = 0; at < before.size(); ++at) {
    const Token& old = before[at];
    const bool is_inside =
        old.line >= lines.first && old.line + count_line_ends(old.text) <= lines.last;
    mixed.text += mixed_space(old, after[at], lines);
    mixed.text += is_inside ? after[at].text : old.text;
  }
  require_same_code(file, before, lex(mixed));
  return std::move(mixed.text);
}

}  // namespace

Style with_settings(Style style, const ProjectSettings& settings) {
  if (!settings.indent.empty()) {
    style.uses_tabs = settings.indent == "tab";
    style.indent = ascii::parse_number<std::uint32_t>(settings.indent).value_or(Style().indent);
  }
  if (settings.braces == "next-line") style.braces = Braces::NextLine;
  if (settings.braces == "same-line") style.braces = Braces::SameLine;
  if (settings.braces == "keep") style.braces = Braces::Keep;
  return style;
}

Result<std::string> format_text(const SourceFile& file, const Style& style, Lines lines) {
  Style valid = style;
  valid.indent = std::clamp(style.indent, 1U, kWidestIndent);
  const std::size_t mark = file.text.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0;
  return as_result([&] {
    return file.text.substr(0, mark) +
           format_lines({file.path, file.text.substr(mark)}, valid, lines);
  });
}

}  // namespace ccs::format
