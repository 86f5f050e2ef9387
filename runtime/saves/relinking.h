// Keeps objects usable that outlive their module, also if it has changed by the time that it is
// linked again.
#pragma once

#include <span>

#include "runtime/engine/engine_state.h"
#include "runtime/saves/unlinked_types.h"

namespace ccs::saves {

// Unlinks the modules, and remembers their types. Gives the errors if it cannot.
Diagnostics unlink_and_keep_types(EngineState& state, std::span<const Module* const> modules);

// For a restore, with the types that the save has brought.
void remember_unlinked_types(EngineState& state, const UnlinkedRtti& types);

// For the modules that have just been linked: converts the objects that earlier versions of their
// types have left, as a reload does. Gives the losses. Throws Error, and has then changed nothing.
Diagnostics convert_objects_for(EngineState& state, std::span<const Module* const> modules);

}  // namespace ccs::saves
