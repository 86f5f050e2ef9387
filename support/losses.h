// The losses of a restore or a reload, for the engine and the framework alike.
#pragma once

#include <algorithm>
#include <string_view>

#include "ccscript/saves.h"
#include "support/diagnostics.h"

namespace ccs {

// How a loss says that a later reload can undo it.
inline constexpr std::string_view kKeptAsideNote = "it is kept aside, in case the name returns";

inline bool is_kept_aside(const Diagnostic& loss) {
  return std::ranges::any_of(loss.notes,
                             [](const auto& note) { return note.message == kKeptAsideNote; });
}

// Asks `accept`, and throws Error unless that says to go on.
inline void require_acceptance(const RestoreOptions& options, const RestoreReport& report) {
  if (options.accept ? options.accept(report) : report.losses.empty()) return;
  Diagnostics errors{diagnose(Problem::RestoreDeclined,
                              options.accept
                                  ? "the host has decided not to go on"
                                  : "nothing was changed, as some of the state would be lost")};
  append(errors, report.losses);
  throw Error(std::move(errors));
}

}  // namespace ccs
