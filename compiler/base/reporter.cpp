#include "compiler/base/reporter.h"

#include <algorithm>
#include <utility>

#include "compiler/base/limits.h"

namespace ccs {
namespace {

Place place_of(compiler::Location location) {
  return location.source != nullptr ? location.source->place(location.range) : Place{};
}

bool any_covers(const std::vector<compiler::Range>& ranges, std::uint32_t offset) {
  const auto later = std::ranges::upper_bound(ranges, offset, {}, &compiler::Range::begin);
  return later != ranges.begin() && offset <= later[-1].end;
}

}  // namespace

std::span<const std::string_view> warning_ids() {
  static const std::vector<std::string_view> kIds = [] {
    std::vector<std::string_view> ids = ids_of(ProblemKind::CompilerWarning);
    for (const ProblemKind kind : {ProblemKind::OptionalWarning, ProblemKind::Retired}) {
      for (const std::string_view id : ids_of(kind)) ids.push_back(id);
    }
    return ids;
  }();
  return kIds;
}

namespace compiler {

void Report::add_note(Location location, fmt::string_view message, fmt::format_args args) const {
  if (diagnostic_ == nullptr) return;
  diagnostic_->notes.push_back({fmt::vformat(message, args), place_of(location)});
}

bool Reporter::refuse(Feature feature, Range range) {
  const auto& [dialect, description] = info(feature);
  if (dialect == Dialect::Ags4) {
    report(Problem::WrongDialect, range, "{} needs AGS 4", description);
  } else {
    report(Problem::WrongDialect, range, "only AGS 3 accepts {}", description);
  }
  return false;
}

void Reporter::offer_fix(const Report& report, Range range, std::string text) {
  if (index_ == nullptr || !report) return;
  index_->fixes.push_back({entries_.back().diagnostic.id, range, std::move(text)});
}

void Reporter::suggest(const Report& report, Range written, std::string_view meant) {
  if (meant.empty()) return;
  report.hint("did you mean '{}'?", meant);
  offer_fix(report, written, std::string(meant));
}

bool Reporter::is_hidden_from_ags(std::uint32_t offset) const {
  return any_covers(hidden_from_ags_, offset);
}

bool Reporter::is_hidden_from_ags3(std::uint32_t offset) const {
  return any_covers(hidden_from_ags3_, offset);
}

bool Reporter::is_ignored_at(std::string_view id, Location location) {
  const Source& source = location.source != nullptr ? *location.source : source_;
  // A source holds the files that it includes too.
  const auto path_at = [&](std::size_t offset) -> const std::string& {
    return source.path_of(source.line_at(to_u32(offset)));
  };
  const std::string& path = path_at(location.range.begin);
  const IgnoreComments& comments = comments_.try_emplace(&source, source.text()).first->second;
  return is_disabled_in(options_, id, path) || comments.cover_line(id, location.range.begin) ||
         std::ranges::any_of(comments.for_file(id),
                             [&](std::size_t offset) { return path_at(offset) == path; });
}

Report Reporter::add(Problem problem, Location location, fmt::string_view message,
                     fmt::format_args args) {
  if (is_muted_) return Report();
  Severity severity = severity_of(problem);
  if (severity == Severity::Warning) {
    if (!wants(problem) || is_ignored_at(id_of(problem), location)) return Report();
    if (options_.warnings_are_errors) severity = Severity::Error;
  }
  if (++(severity == Severity::Error ? error_count_ : warning_count_) > kMaxReports) {
    return Report();
  }
  entries_.push_back({location.source == &source_ ? location.range.begin : 0,
                      diagnose(problem, fmt::vformat(message, args), place_of(location))});
  entries_.back().diagnostic.severity = severity;
  return Report(&entries_.back().diagnostic);
}

Diagnostics Reporter::take() {
  std::ranges::stable_sort(entries_, {}, &Entry::offset);
  Diagnostics diagnostics;
  for (Entry& entry : std::exchange(entries_, {})) {
    diagnostics.push_back(std::move(entry.diagnostic));
  }
  if (error_count_ > kMaxReports) {
    diagnostics.push_back(diagnose(Problem::TooManyErrors,
                                   fmt::format("only the first {} errors are shown", kMaxReports),
                                   {source_.path()}));
  }
  return diagnostics;
}

}  // namespace compiler
}  // namespace ccs
