#include "tools/cli/saving/save_guard.h"

#include <fmt/core.h>

#include <vector>

#include "support/diagnostics.h"
#include "support/losses.h"
#include "tools/cli/running/interrupt_on_signal.h"

namespace ccs::tools {

void SaveGuard::note(const Diagnostic& diagnostic) {
  if (is(diagnostic, Problem::StateDropped) || is(diagnostic, Problem::StateNotConverted) ||
      is(diagnostic, Problem::TaskDropped)) {
    // The save itself tells what is still aside by then.
    if (loss_.empty() && !is_kept_aside(diagnostic))
      loss_ = fmt::format("a reload has lost state ({})", diagnostic.message);
  } else if (is(diagnostic, Problem::IncompleteSave)) {
    if (loss_.empty()) loss_ = diagnostic.message;
  } else if (diagnostic.severity == Severity::Error) {
    was_interrupted_ = was_interrupted_ || is(diagnostic, Problem::Interrupted);
    (is_loading_ && diagnostic.stack.empty() ? has_load_error_ : has_script_error_) = true;
  }
}

std::optional<Flaw> SaveGuard::find_flaw(const ScriptHost& host) const {
  using enum Flaw::Kind;
  if (was_interrupted_ || (!watches_ && InterruptOnSignal::has_come())) {
    return Flaw{Inconsistent, "the run was interrupted"};
  }
  const std::vector<EntryInfo> entries = host.entries();
  for (const EntryInfo& entry : entries) {
    if (!entry.module || entry.state != EntryState::Failed) continue;
    return Flaw{Inconsistent, fmt::format("'{}' has stopped with an error", entry.manifest.id)};
  }
  if (has_script_error_) {
    return Flaw{watches_ ? Incomplete : Inconsistent, "a script error has cut a call short"};
  }
  // An entry that only failed to reload still has its old code, and all its state.
  for (const EntryInfo& entry : entries) {
    if (entry.state != EntryState::Failed && entry.state != EntryState::Blocked) continue;
    return Flaw{Incomplete,
                fmt::format("'{}' {}", entry.manifest.id,
                            entry.state == EntryState::Blocked ? "is blocked" : "did not load")};
  }
  if (has_load_error_ && !watches_) return Flaw{Incomplete, "not all entries have loaded"};
  if (!loss_.empty()) return Flaw{Incomplete, loss_};
  return std::nullopt;
}

}  // namespace ccs::tools
