// The errors of diagnostics.def, by name.
#pragma once

#include <array>
#include <string>
#include <utility>

#include "ccscript/diagnostic.h"

namespace ccs {

enum class LinkError {
#define CCS_DIAGNOSTIC(name, id) name,
#include "linker/diagnostics.def"
#undef CCS_DIAGNOSTIC
};

inline Diagnostic link_error(LinkError error, Place place, std::string message) {
  static constexpr std::array kIds = {
#define CCS_DIAGNOSTIC(name, id) id,
#include "linker/diagnostics.def"
#undef CCS_DIAGNOSTIC
  };
  return {.id = kIds[static_cast<std::size_t>(error)],
          .message = std::move(message),
          .place = std::move(place)};
}

}  // namespace ccs
