// When each waiting task is to be resumed, in frames. The engine owns this, so that saves include
// it. A Scheduler is the host's way to use it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "vm/task.h"

namespace ccs {

class Schedule {
 public:
  struct Wait {
    TaskId task;
    std::uint32_t frames_left;
  };

  explicit Schedule(TaskTable& tasks) : tasks_(tasks) {}

  // Replaces the task's earlier plan. The task is due in the next frame at the earliest.
  void add(TaskId task, std::uint32_t frames);
  // The same for one of waits(), which may be due already.
  void put_back(Wait wait);
  // Gives the frames that the task had left, or nothing if it had no plan.
  std::optional<std::uint32_t> withdraw(TaskId task);

  void advance(std::uint32_t frames) { frame_ += frames; }
  std::optional<TaskId> take_one_that_is_due();

  // In the order in which the tasks fall due.
  std::vector<Wait> waits() const;

 private:
  // An entry counts only while its task still has the same plan, so none has to be searched for.
  struct Entry {
    Task::Plan plan;
    TaskId task;

    auto operator<=>(const Entry&) const = default;
  };

  bool is_current(const Entry& entry) const;
  std::uint32_t frames_until(const Task::Plan& plan) const;

  TaskTable& tasks_;
  std::vector<Entry> heap_;
  std::uint64_t frame_ = 0;
  std::uint64_t plans_made_ = 0;
};

}  // namespace ccs
