#include "compiler/base/reporter.h"

#include <algorithm>
#include <utility>

#include "compiler/base/limits.h"

namespace ccs {
namespace {

Place place_of(compiler::Location location) {
  return location.source != nullptr ? location.source->place(location.range) : Place{};
}

}  // namespace

std::span<const std::string_view> warning_ids() {
  static const std::vector<std::string_view> kIds = [] {
    std::vector<std::string_view> ids = ids_of(ProblemKind::CompilerWarning);
    for (const std::string_view id : ids_of(ProblemKind::Retired)) ids.push_back(id);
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

Report Reporter::add(Problem problem, Location location, fmt::string_view message,
                     fmt::format_args args) {
  Severity severity = severity_of(problem);
  if (severity == Severity::Warning) {
    if (warnings_silenced_ || std::ranges::count(options_.disabled_warnings, id_of(problem)) > 0) {
      return Report();
    }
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
