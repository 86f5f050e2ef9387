// Decides which tokens start a line. Only those at the braces of a block of several lines change.
#include <set>

#include "compiler/format/items.h"

namespace ccs::format {
namespace {

// Some comments speak of their line, so nothing may leave or join it.
std::set<std::uint32_t> pinned_lines(const Items& items) {
  std::set<std::uint32_t> lines;
  for (const Item& item : items) {
    if (!item.is_comment()) continue;
    const bool ignores = item.text.find("ccs-ignore:") != std::string_view::npos;
    if (ignores || item.text.find("$AUTOCOMPLETE") != std::string_view::npos) {
      lines.insert(item.line);
    }
    if (ignores && item.starts_line) lines.insert(item.line + 1);
  }
  return lines;
}

bool is_long_block(const Item& item, std::string_view brace) {
  return (item.role == Role::BodyBrace || item.role == Role::BlockBrace) && item.spans_lines &&
         item.text == brace;
}

bool starts_line(const Item& before, const Item& item, Braces braces) {
  const bool joins = braces == Braces::SameLine && before.is_code();
  if (is_long_block(item, "{")) {
    if (item.role == Role::BodyBrace) return !joins && (item.starts_line || before.is_code());
    if (joins && before.role == Role::LabelColon) return item.starts_line;
    return item.starts_line || before.is_code();
  }
  if (is_long_block(item, "}") || is_long_block(before, "{")) return true;
  if (!is_long_block(before, "}") || item.text == ";") return item.starts_line;
  if (item.role == Role::DoWhile) return item.starts_line && !joins;
  return item.text != "else" || !joins;
}

}  // namespace

void break_lines(Items& items, Braces braces) {
  if (braces == Braces::Keep) return;
  const std::set<std::uint32_t> pinned = pinned_lines(items);
  for (std::size_t at = 2; at < items.size(); ++at) {
    Item& item = items[at];
    if (item.is_code() && !item.keeps_space && !pinned.contains(item.line)) {
      item.starts_line = starts_line(items[at - 1], item, braces);
    }
  }
}

}  // namespace ccs::format
