#include "compiler/project/project_diagnostic.h"

#include <algorithm>
#include <array>

#include "ccscript/project.h"

namespace ccs {
namespace {

struct ProblemInfo {
  std::string_view id;
  Severity severity;
};

constexpr std::array kProblems = {
#define CCS_DIAGNOSTIC(name, id, severity) ProblemInfo{id, Severity::severity},
#include "compiler/project/diagnostics.def"
#undef CCS_DIAGNOSTIC
};

constexpr auto kWarningIds = [] {
  std::array<std::string_view,
             std::ranges::count(kProblems, Severity::Warning, &ProblemInfo::severity)>
      ids;
  for (std::size_t count = 0; const ProblemInfo& problem : kProblems) {
    if (problem.severity == Severity::Warning) ids[count++] = problem.id;
  }
  return ids;
}();

}  // namespace

std::span<const std::string_view> project_warning_ids() { return kWarningIds; }

Diagnostic project::diagnose(Problem problem, Place place, std::string message) {
  const ProblemInfo& info = kProblems[static_cast<std::size_t>(problem)];
  return {info.severity, std::string(info.id), std::move(message), std::move(place)};
}

bool project::has_errors(const Diagnostics& diagnostics) {
  return std::ranges::count(diagnostics, Severity::Error, &Diagnostic::severity) > 0;
}

}  // namespace ccs
