// A struct from a header is compiled into each module that has the header. If only some of them
// are reloaded after it has changed, the others would misread the converted objects.
#pragma once

#include "runtime/saves/catalog.h"

namespace ccs::saves {

// The catalog has the new versions. Throws Error.
void check_shared_structs(Catalog& catalog, const Replacement& replacement);

}  // namespace ccs::saves
