// What a restore or a reload loses of the framework's state is told as the engine's own losses are.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "ccscript/saves.h"
#include "support/diagnostics.h"

namespace ccs::framework {

using Renames = std::map<std::string, std::string>;

inline const std::string& new_name(const Renames& renames, const std::string& name) {
  const auto found = renames.find(name);
  return found != renames.end() ? found->second : name;
}

// Asks `accept`, and throws Error unless that says to go on.
inline void require_acceptance(const RestoreOptions& options, const RestoreReport& report) {
  if (options.accept ? options.accept(report) : report.losses.empty()) return;
  Diagnostics errors{diagnose(Problem::RestoreDeclined,
                              options.accept
                                  ? "the host has decided not to go on"
                                  : "nothing was changed, as some of the state would be lost")};
  errors.insert(errors.end(), report.losses.begin(), report.losses.end());
  throw Error(std::move(errors));
}

}  // namespace ccs::framework
