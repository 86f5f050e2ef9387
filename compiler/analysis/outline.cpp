#include "compiler/analysis/outline.h"

#include <algorithm>

#include "compiler/analysis/pieces.h"
#include "compiler/syntax/grammar.h"

namespace ccs::analysis {
namespace {

using namespace compiler;

bool ends_declaration(int kind) {
  return kind == ';' || kind == ',' || kind == '{' || kind == '}' || kind == TOKEN_END;
}

class Folder {
 public:
  explicit Folder(std::string_view text) : text_(text) {}

  std::vector<Fold> run() && {
    for_each_piece(text_, [&](const Piece& piece) { read(piece); });
    end_comments();
    std::ranges::stable_sort(folds_, {}, &Fold::first_line);
    return std::move(folds_);
  }

 private:
  void read(const Piece& piece) {
    const std::uint32_t before = line_;
    const std::uint32_t line = line_at(piece.begin);
    const bool starts_line = line > before || piece.begin == 0;
    const std::uint32_t last = line_at(piece.end());
    if (piece.kind == Piece::Kind::Comment) {
      if (!starts_line && line == last) return;
      if (line != before + 1 || line != last) end_comments();
      comments_ = {Fold::Kind::Comment, comments_ ? comments_->first_line : line, last};
      return;
    }
    end_comments();
    // A brace on a line of its own folds with the head above it.
    if (piece.text == "{") blocks_.push_back(starts_line && follows_head_ ? before : line);
    if (piece.text == "}") close(blocks_, Fold::Kind::Block);
    if (piece.text == "#" && starts_line) read_directive(leading_word(text_.substr(piece.end())));
    follows_head_ = piece.text == ")" || piece.kind == Piece::Kind::Word;
  }

  void read_directive(std::string_view name) {
    if (name == "else" || name == "endif") close(conditionals_, Fold::Kind::Region);
    if (name == "else" || name.starts_with("if")) conditionals_.push_back(line_);
    if (name == "endregion") close(regions_, Fold::Kind::Region);
    if (name == "region") regions_.push_back(line_);
  }

  // The offsets only go forwards.
  std::uint32_t line_at(std::size_t offset) {
    for (; counted_ < offset; ++counted_) {
      const char c = text_[counted_];
      if (c == '\n' || (c == '\r' && text_.substr(counted_ + 1, 1) != "\n")) ++line_;
    }
    return line_;
  }

  void close(std::vector<std::uint32_t>& open, Fold::Kind kind) {
    if (open.empty()) return;
    if (open.back() + 1 < line_) folds_.push_back({kind, open.back(), line_ - 1});
    open.pop_back();
  }

  void end_comments() {
    if (comments_ && comments_->first_line < comments_->last_line) folds_.push_back(*comments_);
    comments_.reset();
  }

  std::string_view text_;
  std::size_t counted_ = 0;
  std::uint32_t line_ = 0;
  bool follows_head_ = false;
  std::optional<Fold> comments_;
  std::vector<std::uint32_t> blocks_;
  std::vector<std::uint32_t> conditionals_;
  std::vector<std::uint32_t> regions_;
  std::vector<Fold> folds_;
};

}  // namespace

Range extent_of(const CheckedFile& file, const Occurrence& name) {
  if (name.symbol == nullptr || !name.declares()) return name.range;
  const std::size_t own = file.tokens_before(name.range.begin);
  std::size_t first = own;
  while (!ends_declaration(file.token_kind(first - 1))) --first;

  std::size_t last = own;
  for (int depth = 0; file.token_kind(last + 1) != TOKEN_END; ++last) {
    const int kind = file.token_kind(last + 1);
    if (depth == 0 && kind != '{' && ends_declaration(kind)) break;
    if (kind == '(' || kind == '{') ++depth;
    if (kind == ')' || kind == '}') --depth;
    if (depth > 0 || kind != '}') continue;
    ++last;
    break;
  }
  return {file.token_range(first).begin, file.token_range(last).end};
}

std::vector<OutlineItem> outline(const CheckedFile& file, std::string_view path) {
  std::vector<OutlineItem> items;
  for (const Occurrence& name : file.index().occurrences) {
    if (!name.declares() || name.is_parameter() || !file.is_written(name) ||
        !file.is_in(path, name.range)) {
      continue;
    }
    const NameIndex::Scope* body = file.function_at(name.range.begin);
    if (body != nullptr && body->range.begin != name.range.begin) continue;
    const OutlineItem item{&name, extent_of(file, name)};
    const bool is_member = !items.empty() && item.whole.end <= items.back().whole.end;
    (is_member ? items.back().members : items).push_back(item);
  }
  return items;
}

std::vector<Fold> folds(std::string_view text) { return Folder(text).run(); }

std::vector<Highlight> highlights(const CheckedFile& file, std::string_view path) {
  std::vector<Highlight> found;
  for (const Occurrence& name : file.index().occurrences) {
    // To an author, these macros and enum values are keywords.
    const bool is_keyword = name.name == "function" || name.name == "this" || name.name == "bool" ||
                            name.name == "true" || name.name == "false";
    if (!is_keyword && file.is_written(name) && file.is_in(path, name.range)) {
      found.push_back({file.span_of(name.range), &name});
    }
  }
  for (Range line : file.index().inactive_lines) {
    if (file.text(line).ends_with('\r')) --line.end;
    if (line.begin < line.end && file.is_in(path, line))
      found.push_back({file.span_of(line), nullptr});
  }
  const auto start = [](const Highlight& each) { return each.span.begin; };
  std::ranges::stable_sort(found, {}, start);
  const auto is_repeated = [&](const auto& a, const auto& b) { return start(a) == start(b); };
  found.erase(std::unique(found.begin(), found.end(), is_repeated), found.end());
  return found;
}

}  // namespace ccs::analysis
