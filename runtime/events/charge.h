// The text of an event or a message lies in the host's memory. While script holds one, it counts
// against the scripts' memory limit all the same.
#pragma once

#include <cstddef>
#include <memory>

#include "ccscript/engine.h"

namespace ccs::modules {

// It ends with its last copy, which must be before the engine's entities have all gone.
using Charge = std::shared_ptr<void>;

// Throws Error at the memory limit.
Charge charge_for(Engine& engine, std::size_t bytes);

}  // namespace ccs::modules
