// Gives each line its indentation. Statements get that of their level. How far the rest of a
// statement is indented is left to its author.
#include <algorithm>
#include <optional>

#include "compiler/format/items.h"

namespace ccs::format {
namespace {

class Indenter {
 public:
  Indenter(Items& items, int width)
      : items_(items),
        width_(width),
        columns_(items.size()),
        levels_(items.size()),
        old_levels_(items.size()) {}

  void run() {
    int column = 0;
    for (at_ = 1; at_ + 1 < items_.size(); ++at_) {
      Item& item = items_[at_];
      levels_[at_] = levels_[at_ - 1];
      old_levels_[at_] = old_levels_[at_ - 1];
      if (item.starts_line) {
        const Item& code = items_[next_code()];
        levels_[at_] = level_of(code);
        old_levels_[at_] = code.continues ? old_levels_[code.anchor] : code.old_indent;
        item.gap = item.is_code() ? indent_code(item) : indent_other(item, code);
        column = 0;
        if (item.keeps_space && !code.continues) levels_[at_] = old_levels_[at_];
      }
      if (item.keeps_space) item.gap = item.old_gap;
      columns_[at_] = column + item.gap;
      column = column_after(columns_[at_], item.text, width_);
      if (item.is_code()) last_code_ = at_;
    }
  }

 private:
  ItemIndex next_code() {
    next_code_ = std::max(next_code_, at_);
    while (next_code_ + 1 < items_.size() && !items_[next_code_].is_code()) ++next_code_;
    return next_code_;
  }

  int level_of(const Item& code) const { return levels_[code.anchor] + code.steps * width_; }

  int indent_code(const Item& item) const {
    return item.continues ? indent_continuation(item, item) : level_of(item);
  }

  // For a comment or a directive, which goes with the code after it.
  int indent_other(const Item& item, const Item& code) const {
    if (item.kind == TokenKind::Directive && item.anchor != 0) return columns_[item.anchor];
    const bool precedes_code = !code.starts_line && !items_[at_ + 1].starts_line;
    // Directives, and code that is commented out, are often kept at the margin.
    const bool is_outdented = item.kind == TokenKind::Directive || code.old_indent > 0 ||
                              items_[last_code_].old_indent > 0;
    if (item.old_column == 0 && is_outdented && !precedes_code) return 0;
    if (code.continues) return indent_continuation(item, code);

    const bool ends_case = code.is({"case", "default"}) && item.old_column > code.old_column &&
                           items_[last_code_].text != "{";
    const bool is_inside = (code.text == "}" || ends_case) && !precedes_code;
    const int column = level_of(code) + (is_inside ? width_ : 0);
    if (item.kind == TokenKind::Directive && column == 0) return item.old_column;
    // The labels of a switch may be indented, which its closing brace does not show.
    const bool ends_deeper = is_inside && item.old_column == items_[last_code_].old_indent;
    return ends_deeper && items_[last_code_].text == ";" && is_in_case(last_code_)
               ? std::max(column, levels_[last_code_])
               : column;
  }

  bool is_in_case(ItemIndex index) const {
    const Item& start = items_[items_[index].anchor];
    return items_[start.anchor].is({"case", "default"});
  }

  // The new column of what the item was exactly below: the first operand in its brackets, or a
  // token of the line above.
  std::optional<int> column_above(const Item& item, const Item& code) const {
    const auto is_above = [&](ItemIndex index) {
      return index > code.anchor && index < at_ && items_[index].old_column == item.old_column;
    };
    if (code.opener != 0 && is_above(code.opener + 1)) return columns_[code.opener + 1];
    for (ItemIndex index = at_ - 1; index > code.anchor; --index) {
      const bool stands_out = !items_[index].space.empty() || items_[index].text == ".";
      if (stands_out && is_above(index)) return columns_[index];
      if (items_[index].starts_line) break;
    }
    return std::nullopt;
  }

  int indent_continuation(const Item& item, const Item& code) const {
    const int level = levels_[code.anchor];
    const int offset = item.old_column - old_levels_[code.anchor];
    if (offset > 0) return column_above(item, code).value_or(level + offset);
    // Two operands in a row are a declaration, or lack an end that a macro has.
    const Role before = items_[last_code_].role;
    const bool may_be_statement = code.opener == 0 && code.kind == TokenKind::Word &&
                                  (before == Role::Operand || before == Role::Pointer);
    return may_be_statement || code.is({")", "]", ";"}) ? level : level + width_;
  }

  Items& items_;
  int width_;
  std::vector<int> columns_;
  std::vector<int> levels_;  // The indentation of the statement that the item's line belongs to.
  std::vector<int> old_levels_;
  ItemIndex at_ = 0;
  ItemIndex last_code_ = 0;
  ItemIndex next_code_ = 0;
};

}  // namespace

void indent_lines(Items& items, int width) { Indenter(items, width).run(); }

}  // namespace ccs::format
