// Keeps what the author has lined up: the columns of a table, and comments after code. Nothing is
// lined up that was not before.
#include <algorithm>
#include <climits>
#include <map>
#include <tuple>

#include "compiler/format/items.h"

namespace ccs::format {
namespace {

struct Cell {
  ItemIndex item;
  std::size_t line;
};

// Like tokens that started, or for numbers ended, in one column of nearby lines.
struct Column {
  std::vector<Cell> cells;
  std::size_t last_row = 0;
};

class Aligner {
 public:
  Aligner(Items& items, int tab_width) : items_(items), tab_width_(tab_width) {}

  void run() {
    find_columns();
    std::vector<const Column*> kept;
    for (const auto& [key, columns] : columns_) {
      for (const Column& column : columns) {
        if (std::get<std::string_view>(key) == kRightAligned) {
          keep_right_aligned(column);
        } else if (std::get<std::string_view>(key) == kComment || is_padded(column)) {
          kept.push_back(&column);
        }
      }
    }
    for (const Column* column : kept) align(*column);
  }

 private:
  static constexpr int kWidestTable = 1000;
  static constexpr std::string_view kOperand = "a";
  static constexpr std::string_view kAfterOperator = "= a";
  static constexpr std::string_view kRightAligned = "0";  // A number's end, or what follows a sign.
  static constexpr std::string_view kComment = "//";

  // The old column comes first, so that the map is in order from left to right. Then the kind of
  // token, the statement's indentation and the commas before it, which make chance matches rare.
  using Key = std::tuple<int, std::string_view, int, int>;

  // How far a line's new columns are known.
  struct Line {
    ItemIndex next;
    int column = 0;
    int shift = 0;  // Of its indentation.
  };

  void find_columns() {
    int commas = 0;
    for (ItemIndex at = 1; at + 1 < items_.size(); ++at) {
      const Item& item = items_[at];
      if (item.starts_line) {
        lines_.push_back({at, 0, item.gap - item.old_indent});
        if (!item.is_comment()) ++row_;
        indent_ = items_[item.continues ? item.anchor : at].old_indent;
        commas = 0;
      }
      if (item.keeps_space) continue;
      if (item.is_comment()) {
        add_comment(at);
      } else if (!item.starts_line && item.breaks == 0) {
        add_code(at, commas);
      }
      if (item.text == ",") ++commas;
    }
  }

  void add(const Key& key, ItemIndex at, std::size_t reach) {
    std::vector<Column>& columns = columns_[key];
    if (columns.empty() || row_ - columns.back().last_row > reach) columns.emplace_back();
    columns.back().cells.push_back({at, lines_.size() - 1});
    columns.back().last_row = row_;
  }

  void add_code(ItemIndex at, int commas) {
    const Item& item = items_[at];
    if (item.old_column > kWidestTable) return;
    const bool is_operand = item.kind != TokenKind::Punctuation || item.role == Role::Prefix ||
                            item.role == Role::Pointer;
    if (!is_operand) return add({item.old_column, item.text, indent_, 0}, at, 2);
    const Item& before = items_[at - 1];
    const std::string_view kind = before.role == Role::Infix ? kAfterOperator : kOperand;
    if (item.old_gap > 0) add({item.old_column, kind, indent_, commas}, at, 2);
    if (before.role == Role::Prefix) return;
    const Item& value = items_[item.role == Role::Prefix ? at + 1 : at];
    const int digits = value.kind == TokenKind::Number ? static_cast<int>(value.text.size()) : 0;
    if (digits > 0 || item.old_gap > 0) {
      add({value.old_column + digits, kRightAligned, indent_, commas}, at, 1);
    }
  }

  void add_comment(ItemIndex at) {
    Item& item = items_[at];
    const Item& before = items_[at - 1];
    if (item.starts_line) {
      const bool goes_on = last_comment_ == at - 1 && item.breaks == 1 &&
                           before.old_column == item.old_column && item.old_column > item.gap + 2;
      if (!goes_on) return;
    } else {
      if (!items_[at + 1].starts_line || item.old_gap == 0) return;
      // There is no telling how wide the author's tabs are.
      item.keeps_space = item.space.find('\t') != std::string_view::npos;
      const bool has_moved = before.starts_line && before.breaks == 0 && before.is({"{", "}"});
      if (item.keeps_space || has_moved) return;
    }
    last_comment_ = at;
    add({item.old_column, kComment, 0, 0}, at, 3);
  }

  // Whether spaces were added to some cells to make up for the others, or many to all of them.
  bool is_padded(const Column& column) const {
    const auto [least, most] = std::ranges::minmax(
        column.cells, {}, [&](const Cell& cell) { return items_[cell.item].old_gap; });
    const int widest = items_[most.item].old_gap;
    const int by_chance = column.cells.size() > 2 ? 2 : 3;
    return column.cells.size() > 1 && widest > std::clamp(items_[least.item].old_gap, 1, by_chance);
  }

  void keep_right_aligned(const Column& column) {
    const auto [first, last] = std::ranges::minmax(
        column.cells, {}, [&](const Cell& cell) { return items_[cell.item].old_column; });
    if (items_[first.item].old_column == items_[last.item].old_column) return;
    for (const Cell& cell : column.cells) {
      Item& item = items_[cell.item];
      item.gap = std::max(item.gap, item.old_gap);
    }
  }

  // The column at which the cell's gap starts.
  int advance_to(const Cell& cell) {
    Line& line = lines_[cell.line];
    for (; line.next < cell.item; ++line.next) {
      const Item& item = items_[line.next];
      line.column = column_after(line.column + item.gap, item.text, tab_width_);
    }
    return line.column;
  }

  void align(const Column& column) {
    int needed = 0;
    int shifted = INT_MAX;
    bool has_padding = false;
    for (const Cell& cell : column.cells) {
      const Item& item = items_[cell.item];
      has_padding = has_padding || item.old_gap > 1;
      if (item.starts_line) continue;
      needed = std::max(needed, advance_to(cell) + item.gap);
      shifted = std::min(shifted, item.old_column + lines_[cell.line].shift);
    }
    if (!has_padding || shifted == INT_MAX) return;
    for (const Cell& cell : column.cells) {
      items_[cell.item].gap = std::max(needed, shifted) - advance_to(cell);
    }
  }

  Items& items_;
  int tab_width_;
  std::map<Key, std::vector<Column>> columns_;
  std::vector<Line> lines_;
  std::size_t row_ = 0;  // Counts the lines that have code.
  int indent_ = 0;       // The old one of the statement on this line.
  ItemIndex last_comment_ = 0;
};

}  // namespace

void align_columns(Items& items, int tab_width) { Aligner(items, tab_width).run(); }

}  // namespace ccs::format
