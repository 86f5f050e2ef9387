// The types of structs and imports are compiled into each module that uses them. If only some of
// those are reloaded after a change, the others would misread what they get.
#pragma once

#include "runtime/saves/catalog.h"

namespace ccs::saves {

// The catalog has the new versions. Throws Error.
void check_shared_types(Catalog& catalog, const Replacement& replacement);

}  // namespace ccs::saves
