// Adds the waiting tasks to a snapshot. Each address in their frames becomes a place in an object
// or in a variable.
#pragma once

#include "runtime/saves/object_writer.h"

namespace ccs::saves {

// The objects that only tasks hold get their ids, but no records yet.
void write_tasks(Catalog& catalog, ObjectWriter& objects, Snapshot& snapshot);

}  // namespace ccs::saves
