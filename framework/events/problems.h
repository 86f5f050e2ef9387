// Helpers for the diagnostics of the bus and of entries.
#pragma once

#include <exception>
#include <functional>
#include <string_view>
#include <utility>

#include "support/diagnostics.h"
#include "support/nearest_name.h"

namespace ccs::framework {

// Adds "did you mean", if one of the names is near enough.
template <typename Range, typename Name = std::identity>
Diagnostic suggesting(Diagnostic diagnostic, std::string_view wanted, const Range& candidates,
                      Name name_of = {}) {
  NearestName nearest(wanted);
  for (const auto& candidate : candidates) nearest.consider(std::invoke(name_of, candidate));
  if (!nearest.best().empty())
    diagnostic.notes.push_back({"did you mean '" + nearest.best() + "'?"});
  return diagnostic;
}

// Runs code of the host's, and gives what it throws.
template <typename Action>
Result<void> catching(Action&& action) {
  try {
    std::forward<Action>(action)();
    return {};
  } catch (const Error& thrown) {
    return thrown.diagnostics();
  } catch (const std::exception& thrown) {
    return diagnose(Problem::CallbackFailed, thrown.what());
  } catch (...) {
    return diagnose(Problem::CallbackFailed, "the host threw something that is no std::exception");
  }
}

}  // namespace ccs::framework
