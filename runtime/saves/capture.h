// Takes a snapshot of an engine in which no script is running.
#pragma once

#include <vector>

#include "ccscript/saves.h"
#include "runtime/engine/engine_state.h"
#include "runtime/saves/snapshot.h"

namespace ccs::saves {

// These throw Error or a Fault. Nothing may be freed meanwhile.

Snapshot capture_for_save(EngineState& state, const HostState& own);

struct LiveSnapshot {
  Snapshot snapshot;  // Its `host_objects` are all that the host holds, but for entities.
  std::vector<Address> addresses;  // By id, less 1. Null for what is not in the heap yet.
};
LiveSnapshot capture_for_reload(EngineState& state, std::vector<const Module*> modules);

}  // namespace ccs::saves
