#include "compiler/analysis/checked_file.h"

#include <algorithm>
#include <utility>

#include "compiler/check/checker.h"
#include "compiler/compiler_state.h"
#include "compiler/syntax/grammar.h"

namespace ccs::analysis {
namespace {

std::uint32_t start_of(const Occurrence& occurrence) { return occurrence.range.begin; }

// The passes note names as they come to them, and some twice.
void put_in_order(NameIndex& index) {
  std::vector<Occurrence>& all = index.occurrences;
  std::ranges::stable_sort(all, {}, start_of);
  const auto is_repeated = [](const Occurrence& a, const Occurrence& b) {
    return a.range.begin == b.range.begin && a.symbol == b.symbol && a.name == b.name;
  };
  all.erase(std::unique(all.begin(), all.end(), is_repeated), all.end());
  std::ranges::sort(index.functions, {},
                    [](const NameIndex::Scope& scope) { return scope.range.begin; });
}

}  // namespace

Span span_of(Location location) {
  if (location.source == nullptr) return {};
  const auto [begin, end] = location.range;
  const compiler::Line first = location.source->line_at(begin);
  const compiler::Line last = end < first.range.end ? first : location.source->line_at(end);
  const std::string& path = location.source->path_of(first);
  const Position start{first.number - 1, begin - first.range.begin};
  const Position stop{last.number - 1, end - last.range.begin};
  return {path, start, location.source->path_of(last) == path ? std::max(start, stop) : start};
}

CheckedFile::CheckedFile(const Compiler& before, SourceFile file, Kind kind)
    : kind_(kind), after_(before) {
  const Compiler::State& state = *before.state_;
  if (is_header()) {
    using enum Compiler::State::HeaderKind;
    const auto next = std::make_shared<Compiler::State>(state);
    diagnostics_ = next->add_header(std::move(file), kind == Kind::Header ? Plain : Api, &index_);
    unit_ = next->units.back();
    after_.state_ = next;
  } else {
    const auto unit = std::make_shared<compiler::Unit>(std::move(file), state.units.back().get());
    compiler::Reporter reporter(state.options, unit->source, &index_);
    state.analyse(*unit, reporter);
    check_end_of_script(*unit, reporter);
    diagnostics_ = reporter.take();
    unit_ = unit;
  }
  put_in_order(index_);
}

bool CheckedFile::has(compiler::Feature feature) const {
  return compiler::has(after_.state_->options.dialect, feature);
}

Result<Script> CheckedFile::emit() const {
  if (has_errors(diagnostics_)) return diagnostics_;
  compiler::Reporter reporter(after_.state_->options, unit_->source);
  return after_.state_->emit(*unit_, reporter);
}

std::optional<std::uint32_t> CheckedFile::offset_of(std::string_view path,
                                                    Position position) const {
  const std::optional<Range> line = unit_->source.find_line(path, position.line + 1);
  if (!line) return std::nullopt;
  const std::string_view before = text(*line).substr(0, position.column);
  return line->begin + compiler::to_u32(std::min(before.find_first_of("\r\n"), before.size()));
}

bool CheckedFile::is_in(std::string_view path, Range range) const {
  return unit_->source.path_of(unit_->source.line_at(range.begin)) == path;
}

std::span<const Occurrence> CheckedFile::occurrences_at(std::uint32_t offset) const {
  const std::vector<Occurrence>& all = index_.occurrences;
  const auto end = std::ranges::upper_bound(all, offset, {}, start_of);
  if (end == all.begin() || end[-1].range.end < offset) return {};
  return {std::ranges::lower_bound(all, end[-1].range.begin, {}, start_of), end};
}

const Occurrence* CheckedFile::symbol_at(std::size_t token) const {
  if (token_kind(token) != TOKEN_NAME && token_kind(token) != TOKEN_TYPE_NAME) return nullptr;
  const std::span<const Occurrence> found = occurrences_at(token_range(token).begin);
  return found.empty() || found.back().symbol == nullptr ? nullptr : &found.back();
}

std::size_t CheckedFile::tokens_before(std::uint32_t offset) const {
  const auto end = std::ranges::partition_point(index_.tokens, [&](const NameIndex::Lexeme& token) {
    return token.range.end <= offset && token.kind != TOKEN_END;
  });
  return static_cast<std::size_t>(end - index_.tokens.begin());
}

int CheckedFile::token_kind(std::size_t token) const {
  return token < index_.tokens.size() ? index_.tokens[token].kind : int{TOKEN_END};
}

std::optional<std::size_t> CheckedFile::opener_of(std::size_t token) const {
  const int closer = token_kind(token);
  const char opener = closer == ')' ? '(' : closer == ']' ? '[' : '{';
  for (std::size_t depth = 0; token_kind(token) != TOKEN_END; --token) {
    if (token_kind(token) == closer) ++depth;
    if (token_kind(token) != opener) continue;
    if (depth <= 1) return token;
    --depth;
  }
  return std::nullopt;
}

bool CheckedFile::is_in_scope(Range scope, std::uint32_t offset) const {
  if (offset < scope.begin) return false;
  if (offset < scope.end || scope.end == index_.open_end) return true;
  // A statement that is being typed has no end yet.
  const std::size_t last = tokens_before(offset) - 1;
  return token_kind(last) != '}' && token_kind(last) != ';' && token_kind(last) != TOKEN_END &&
         token_range(last).end == scope.end;
}

const NameIndex::Scope* CheckedFile::function_at(std::uint32_t offset) const {
  const auto next = std::ranges::partition_point(
      index_.functions, [&](const NameIndex::Scope& scope) { return scope.range.begin <= offset; });
  return next != index_.functions.begin() && is_in_scope(next[-1].range, offset) ? &next[-1]
                                                                                 : nullptr;
}

}  // namespace ccs::analysis
