// The warning `changes-in-ags4`: code for AGS 3 that AGS 4 compiles too, with another meaning.
#pragma once

#include <utility>

#include "compiler/base/reporter.h"

namespace ccs::compiler {

inline bool wants_changes(const Reporter& reporter) {
  return reporter.options().dialect == Dialect::Ags4 && reporter.wants(Problem::ChangesInAgs4);
}

template <typename... Args>
Report warn_of_change(Reporter& reporter, Range range, fmt::format_string<Args...> message,
                      Args&&... args) {
  if (!wants_changes(reporter) || reporter.is_hidden_from_ags3(range.begin)) return Report();
  return reporter.report(Problem::ChangesInAgs4, range, message, std::forward<Args>(args)...);
}

}  // namespace ccs::compiler
