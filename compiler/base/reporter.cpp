#include "compiler/base/reporter.h"

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/base/limits.h"
#include "support/diagnostic_kind.h"

namespace ccs {
namespace {

constexpr std::array kProblems = {
#define CCS_DIAGNOSTIC(name, id, severity) DiagnosticKind{id, Severity::severity},
#include "compiler/diagnostics.def"
#undef CCS_DIAGNOSTIC
};

const DiagnosticKind& describe(compiler::Problem problem) {
  return kProblems[static_cast<std::size_t>(problem)];
}

Place place_of(compiler::Location location) {
  return location.source != nullptr ? location.source->place(location.range) : Place{};
}

}  // namespace

std::span<const std::string_view> warning_ids() { return kWarningIdsOf<kProblems>; }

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
  auto [id, severity] = describe(problem);
  if (severity == Severity::Warning) {
    if (warnings_silenced_ || std::ranges::count(options_.disabled_warnings, id) > 0) {
      return Report();
    }
    if (options_.warnings_are_errors) severity = Severity::Error;
  }
  if (++(severity == Severity::Error ? error_count_ : warning_count_) > kMaxReports) {
    return Report();
  }
  entries_.push_back(
      {location.source == &source_ ? location.range.begin : 0,
       {severity, std::string(id), fmt::vformat(message, args), place_of(location)}});
  return Report(&entries_.back().diagnostic);
}

Diagnostics Reporter::take() {
  std::ranges::stable_sort(entries_, {}, &Entry::offset);
  Diagnostics diagnostics;
  for (Entry& entry : std::exchange(entries_, {})) {
    diagnostics.push_back(std::move(entry.diagnostic));
  }
  if (error_count_ > kMaxReports) {
    diagnostics.push_back(
        {.id = std::string(describe(Problem::TooManyErrors).id),
         .message = fmt::format("only the first {} errors are shown", kMaxReports),
         .place = {.file = source_.path()}});
  }
  return diagnostics;
}

}  // namespace compiler
}  // namespace ccs
