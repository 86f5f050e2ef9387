// A task is a call that may be suspended: by a bound function that takes a Caller, or because its
// time slice has run out. ScriptFunction::start begins one, and Engine::resume continues it. Any
// number can wait while other scripts run. No threads are involved.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "ccscript/diagnostic.h"

namespace ccs {

// Names a task from its first suspension to its end, even across a save. Ids are never reused.
enum class TaskId : std::uint64_t { None };

template <typename R>
struct Progress;

// How far a task has got.
template <>
struct Progress<void> {
  TaskId task = TaskId::None;  // None if it has finished.
  bool is_preempted = false;   // Its time slice ran out, so no bound function knows of it.

  bool is_finished() const { return task == TaskId::None; }
};

template <typename R>
struct Progress : Progress<void> {
  R result{};  // Valid once the task has finished.
};

// How long a task may run each time before it is preempted. 0 means no bound. A step is about one
// iteration of a loop or one call of a recursive function, and the time is checked between steps. A
// bound on steps alone gives the same slices in every run with the same EngineKind.
struct TimeSlice {
  std::uint64_t steps = 0;
  std::chrono::nanoseconds time{};
};

struct TaskInfo {
  TaskId id;
  std::string waits_in;           // The bound function. Empty if the task was preempted.
  std::vector<StackFrame> stack;  // Innermost call first.
};

namespace detail {

// A Progress before its result is converted. It is returned in two registers.
struct RawProgress {
  TaskId task;
  std::uint32_t result;
  std::uint32_t is_preempted;
};

}  // namespace detail
}  // namespace ccs
