// Lets scripts call the functions of AGS's engine, and of other plugins.
#pragma once

#include <span>
#include <string>

#include "ags/plugin/bridge.h"

namespace ccs::plugin {

// Does nothing if our library has the function. `plugins` are those that may supply it. Throws an
// Error if nothing does.
void bind_function(Bridge& bridge, const bundle::External& external,
                   std::span<const std::string> plugins);

}  // namespace ccs::plugin
