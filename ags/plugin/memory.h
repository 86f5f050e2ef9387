// Lets scripts reach the variables and fields of AGS's engine, and count their pointers to its
// objects.
#pragma once

#include "ags/plugin/bridge.h"

namespace ccs::plugin {

// For any role but Call.
void bind_access(Bridge& bridge, const bundle::External& external);

}  // namespace ccs::plugin
