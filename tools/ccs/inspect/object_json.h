// Describes an object for `ccs inspect`, as save_as_json() does a save.
#pragma once

#include <cstddef>
#include <string>

#include "ccscript/script.h"

namespace ccs::tools {

// `size` is that of its file. The script need not have been verified.
std::string object_as_json(const Script& script, std::size_t size);

}  // namespace ccs::tools
