// For the parts of the runtime that resume tasks which they did not start.
#pragma once

#include <cstdint>

#include "ccscript/engine.h"

namespace ccs {

// As Engine::resume without a value, for a task of any result type. The result is 0 unless the
// task's function returns an integer.
Result<Progress<std::int32_t>> resume_any(Engine& engine, TaskId task);

}  // namespace ccs
