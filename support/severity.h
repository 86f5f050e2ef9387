// Tells errors from the warnings that come with them.
#pragma once

#include <algorithm>

#include "ccscript/diagnostic.h"

namespace ccs {

// The first, or null.
inline const Diagnostic* find_error(const Diagnostics& diagnostics) {
  const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
  return error != diagnostics.end() ? &*error : nullptr;
}

inline bool has_errors(const Diagnostics& diagnostics) {
  return find_error(diagnostics) != nullptr;
}

}  // namespace ccs
