// How a loss says that a later reload can undo it.
#pragma once

#include <algorithm>
#include <string_view>

#include "ccscript/diagnostic.h"

namespace ccs {

inline constexpr std::string_view kKeptAsideNote = "it is kept aside, in case the name returns";

inline bool is_kept_aside(const Diagnostic& loss) {
  return std::ranges::any_of(loss.notes,
                             [](const auto& note) { return note.message == kKeptAsideNote; });
}

}  // namespace ccs
