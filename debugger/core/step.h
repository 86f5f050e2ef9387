// Decides where a step ends. It hears every line, and follows one script: while that waits, the
// others run past.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ccscript/debugging.h"

namespace ccs::debugger {

enum class StepKind { In, Over, Out };

class Step {
 public:
  // From a line of the innermost of `depth` frames, of which `outer_depth` are not the task's.
  Step(StepKind kind, TaskId task, std::size_t depth, std::size_t outer_depth, std::uint32_t line)
      : kind_(kind), task_(task), depth_(depth), outer_depth_(outer_depth), line_(line) {}

  // A call from the host has become a task, and has left `depth` frames on the stack.
  void note_task(TaskId task, std::size_t depth) {
    if (task_ != TaskId::None || depth >= depth_) return;
    task_ = task;
    outer_depth_ = depth;
  }

  // Before each line. A host may resume a task on top of any frames.
  void note_running(TaskId task, std::size_t outer_depth) {
    if (task == TaskId::None || task != task_) return;
    depth_ = depth_ - outer_depth_ + outer_depth;
    outer_depth_ = outer_depth;
  }

  bool ends_at(Engine& engine, std::uint32_t line, bool begins_function) {
    if (task_ != TaskId::None && engine.is_suspended(task_)) return false;
    const std::size_t depth = call_depth(engine);
    if (depth > depth_) return kind_ == StepKind::In;
    if (!begins_function) return depth < depth_ || (kind_ != StepKind::Out && line != line_);
    // The frame has returned, and its caller has begun another call on the same line.
    if (depth == 1 || kind_ == StepKind::In) return true;
    *this = Step(StepKind::Over, task_, depth - 1, outer_depth_, 0);
    return false;
  }

 private:
  StepKind kind_;
  TaskId task_;
  std::size_t depth_;
  std::size_t outer_depth_;
  std::uint32_t line_;
};

}  // namespace ccs::debugger
