#include "ags/project/project_diagnostic.h"

#include <algorithm>
#include <array>

#include "ccscript/project.h"
#include "support/diagnostic_kind.h"

namespace ccs {
namespace {

constexpr std::array kProblems = {
#define CCS_DIAGNOSTIC(name, id, severity) DiagnosticKind{id, Severity::severity},
#include "ags/project/diagnostics.def"
#undef CCS_DIAGNOSTIC
};

}  // namespace

std::span<const std::string_view> project_warning_ids() { return kWarningIdsOf<kProblems>; }

Diagnostic project::diagnose(Problem problem, Place place, std::string message) {
  const DiagnosticKind& info = kProblems[static_cast<std::size_t>(problem)];
  return {info.severity, std::string(info.id), std::move(message), std::move(place)};
}

}  // namespace ccs
