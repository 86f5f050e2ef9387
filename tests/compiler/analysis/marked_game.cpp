#include "tests/compiler/analysis/marked_game.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace ccs::test {

MarkedGame::MarkedGame(std::vector<SourceFile> sources, CompileOptions options) {
  using Kind = analysis::CheckedFile::Kind;
  static const Compiler kStandard;
  options.standard_headers = sources.front().path != "api.sh";
  const bool is_usual = options.standard_headers && options.dialect == Dialect::Ags4 &&
                        options.enabled_warnings.empty();
  Compiler compiler = is_usual ? kStandard : Compiler(options);
  for (SourceFile& source : sources) {
    const std::size_t mark = source.text.find("$0");
    if (mark != std::string::npos) source.text.erase(mark, 2);
    Kind kind = source.path.starts_with("room") ? Kind::PrivateScript : Kind::Script;
    if (source.path.ends_with(".ash")) kind = Kind::Header;
    if (source.path == "api.sh") kind = Kind::ApiHeader;
    files_.push_back(&checked_.emplace_back(compiler, source, kind));
    compiler = checked_.back().compiler();
    if (mark == std::string::npos) continue;
    marked_ = files_.back();
    offset_ = static_cast<std::uint32_t>(mark);
  }
  if (marked_ == nullptr) marked_ = files_.back();
}

analysis::Mention MarkedGame::name() const {
  const auto names = marked_->occurrences_at(offset_);
  if (names.empty()) throw std::logic_error("there is no name at the cursor");
  return {marked_, names.data()};
}

std::string MarkedGame::after(std::vector<analysis::Edit> edits) const {
  std::ranges::sort(edits, std::greater(), &analysis::Edit::span);
  std::string all;
  for (const analysis::CheckedFile* file : files_) {
    std::string text(file->text());
    for (const auto& [span, new_text] : edits) {
      const auto begin = file->offset_of(span.path, span.begin);
      if (begin) text.replace(*begin, *file->offset_of(span.path, span.end) - *begin, new_text);
    }
    if (text != file->text()) all += (all.empty() ? "" : "|") + text;
  }
  return all;
}

std::string place_text(const analysis::Span& span) {
  return fmt::format("{}:{}:{}", span.path, span.begin.line + 1, span.begin.column + 1);
}

}  // namespace ccs::test
