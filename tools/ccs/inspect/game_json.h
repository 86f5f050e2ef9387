// Describes a compiled game or room for `ccs inspect`.
#pragma once

#include <string>

#include "support/json.h"
#include "tools/cli/console.h"

namespace ccs::tools {

// Reports warnings, and throws a Failure if the game cannot be read.
Json describe_game(const std::string& path, Console& console);

}  // namespace ccs::tools
