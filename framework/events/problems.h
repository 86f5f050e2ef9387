// Makes the diagnostics of the bus and of script modules.
#pragma once

#include <algorithm>
#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "ccscript/diagnostic.h"
#include "support/nearest_name.h"

namespace ccs::modules {

#define CCS_DIAGNOSTIC(name, id) inline constexpr const char* k##name = id;
#include "framework/events/diagnostics.def"
#undef CCS_DIAGNOSTIC

inline Diagnostic error(const char* id, std::string message, Place place = {}) {
  return {Severity::Error, id, std::move(message), std::move(place)};
}

inline Diagnostic as_warning(Diagnostic diagnostic) {
  diagnostic.severity = Severity::Warning;
  return diagnostic;
}

inline bool is_error(const Diagnostic& diagnostic) {
  return diagnostic.severity == Severity::Error;
}

inline Result<void> failure(Diagnostic diagnostic) { return Diagnostics{std::move(diagnostic)}; }

inline void append(Diagnostics& all, const Diagnostics& more) {
  all.insert(all.end(), more.begin(), more.end());
}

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
    return failure(error(kCallbackFailed, thrown.what()));
  } catch (...) {
    return failure(error(kCallbackFailed, "the host threw something that is no std::exception"));
  }
}

}  // namespace ccs::modules
