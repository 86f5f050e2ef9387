// Says what to use in place of a name that AGS has deprecated or removed.
#pragma once

#include <string>
#include <string_view>

#include "compiler/check/unit.h"

namespace ccs::compiler {

struct Replacement {
  const Symbol* member = nullptr;  // Null if no one member does the work.
  bool is_shared = false;          // The member also takes the place of other global functions.
  std::string advice{};            // Empty if the API header offers nothing in its place.
};

// `owner` is null for a global.
Replacement replacement_for(const Unit& unit, const Type* owner, std::string_view name);

}  // namespace ccs::compiler
