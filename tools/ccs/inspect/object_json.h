// Describes an object for `ccs inspect`, as save_as_json() does a save.
#pragma once

#include <cstddef>

#include "ccscript/script.h"
#include "support/json.h"

namespace ccs::tools {

// `size` is that of its file. The script need not have been verified.
Json describe_object(const Script& script, std::size_t size);

}  // namespace ccs::tools
