// Makes a snapshot's tasks ready for the machine to adopt. A task goes on only if each function on
// its stack is unchanged, with all the types that it uses. The machine trusts the depths of a
// frame's stacks, so those are checked against the code.
#pragma once

#include <utility>
#include <vector>

#include "runtime/saves/object_builder.h"
#include "vm/core/canonical_task.h"

namespace ccs::saves {

struct BuiltTasks {
  std::vector<std::pair<const SavedTask*, CanonicalTask>> ready;
  std::vector<TaskId> dropped;  // These are reported.
  std::vector<const SavedTask*>
      postponed;  // The dropped ones that only lack a name, which may return.
};

BuiltTasks build_tasks(const Snapshot& snapshot, Catalog& catalog, const Matching& matching,
                       ObjectBuilder& objects, Losses& losses);

// Makes those that are ready the engine's, each with the frames that it had left to wait.
void adopt_tasks(EngineState& state, const Snapshot& snapshot, const BuiltTasks& built);

}  // namespace ccs::saves
