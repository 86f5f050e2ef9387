#include "runtime/engine/schedule.h"

#include <algorithm>

namespace ccs {

Schedule::Driver Schedule::add_driver() { return drivers_.emplace_back(Driver{++drivers_made_}); }

bool Schedule::remove_driver(Driver driver) {
  std::erase(drivers_, driver);
  for (Entry& entry : heap_)
    if (entry.driver == driver) entry.driver = Driver::Newest;
  return drivers_.empty();
}

void Schedule::add(TaskId task, std::uint32_t frames, Driver driver) {
  put_back({task, std::max(frames, 1U)}, driver);
}

void Schedule::put_back(Wait wait, Driver driver) {
  Task* waiting = tasks_.find(wait.task);
  if (waiting == nullptr) return;
  waiting->resume_token = ++tokens_made_;
  heap_.push_back({frame_ + wait.frames_left, tokens_made_, wait.task, driver});
  std::ranges::push_heap(heap_, std::greater());
}

// A task that is put off keeps its token, and so its turn among those that fall due with it.
void Schedule::advance(std::uint32_t frames, Driver driver) {
  const std::uint64_t next = frame_ + 1;
  frame_ += frames;
  const std::vector<TaskId> halted = list_halted ? list_halted() : std::vector<TaskId>();
  if (halted.empty() && drivers_.size() == 1) return;
  for (Entry& entry : heap_) {
    const Driver own = entry.driver != Driver::Newest ? entry.driver : drivers_.back();
    if ((own == driver && !std::ranges::binary_search(halted, entry.task)) || !is_current(entry)) {
      continue;
    }
    entry.due = std::max(entry.due, next) + frames;
  }
  std::ranges::make_heap(heap_, std::greater());
}

std::optional<TaskId> Schedule::take_one_that_is_due() {
  while (!heap_.empty() && heap_.front().due <= frame_) {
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
    if (!is_current(entry)) continue;
    all.push_back(
        {entry.task, static_cast<std::uint32_t>(entry.due - std::min(entry.due, frame_))});
  }
  return all;
}

bool Schedule::is_current(const Entry& entry) const {
  const Task* task = tasks_.find(entry.task);
  return task != nullptr && task->is_suspended && task->resume_token == entry.token;
}

}  // namespace ccs
