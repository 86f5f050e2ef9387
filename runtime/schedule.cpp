#include "runtime/schedule.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace ccs {

void Schedule::add(TaskId task, std::uint32_t frames) { put_back({task, std::max(frames, 1U)}); }

void Schedule::put_back(Wait wait) {
  Task* waiting = tasks_.find(wait.task);
  if (waiting == nullptr) return;
  waiting->plan = {frame_ + wait.frames_left, ++plans_made_};
  heap_.push_back({waiting->plan, wait.task});
  std::ranges::push_heap(heap_, std::greater());
}

std::optional<std::uint32_t> Schedule::withdraw(TaskId task) {
  Task* waiting = tasks_.find(task);
  if (waiting == nullptr || waiting->plan.number == 0) return std::nullopt;
  return frames_until(std::exchange(waiting->plan, {}));
}

std::optional<TaskId> Schedule::take_one_that_is_due() {
  while (!heap_.empty() && heap_.front().plan.due <= frame_) {
    const Entry entry = heap_.front();
    std::ranges::pop_heap(heap_, std::greater());
    heap_.pop_back();
    if (is_current(entry)) return entry.task;
  }
  return std::nullopt;
}

std::vector<Schedule::Wait> Schedule::waits() const {
  std::vector<Entry> entries = heap_;
  std::ranges::sort(entries);
  std::vector<Wait> all;
  for (const Entry& entry : entries) {
    if (is_current(entry)) all.push_back({entry.task, frames_until(entry.plan)});
  }
  return all;
}

bool Schedule::is_current(const Entry& entry) const {
  const Task* task = tasks_.find(entry.task);
  return task != nullptr && task->is_suspended && task->plan.number == entry.plan.number;
}

std::uint32_t Schedule::frames_until(const Task::Plan& plan) const {
  return static_cast<std::uint32_t>(plan.due - std::min(plan.due, frame_));
}

}  // namespace ccs
