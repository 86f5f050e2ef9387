// For the layers whose diagnostics.def gives each id a severity.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "ccscript/diagnostic.h"

namespace ccs {

struct DiagnosticKind {
  std::string_view id;
  Severity severity;
};

// `Kinds` is an array of the above.
template <const auto& Kinds>
inline constexpr auto kWarningIdsOf = [] {
  std::array<std::string_view,
             std::ranges::count(Kinds, Severity::Warning, &DiagnosticKind::severity)>
      ids{};
  std::size_t count = 0;
  for (const DiagnosticKind& kind : Kinds) {
    if (kind.severity == Severity::Warning) ids[count++] = kind.id;
  }
  return ids;
}();

}  // namespace ccs
